; Where pointers come from, and where track of them is lost.

; The tag of a new object. One of under 64 KiB also gets the low bits of its end.
define i64 @object(ptr %pointer, i64 %size, i64 %flags) noinline {
  %address = ptrtoint ptr %pointer to i64
  %end = add i64 %address, %size
  %high = shl i64 %end, 48
  %bounds = or i64 %high, SIZED
  %small = icmp ult i64 %size, 65536
  %known = select i1 %small, i64 %bounds, i64 0
  %tag = or i64 %flags, %known
  ret i64 %tag
}

define i1 @has(i64 %bits, i64 %any.of) alwaysinline {
  %common = and i64 %bits, %any.of
  %has = icmp ne i64 %common, 0
  ret i1 %has
}

; The watchers that a pointer may be based on though its tag does not say so.
define i64 @doubts(i64 %tag) alwaysinline {
  %lost = call i1 @has(i64 %tag, i64 LOST)
  %escaped = call i64 @watchers_with(i64 ESCAPED)
  %doubts = select i1 %lost, i64 %escaped, i64 0
  ret i64 %doubts
}

; The watchers for which a pointer is surely to memory that is older than the call and is no argument's.
define i64 @outsiders(i64 %tag) alwaysinline {
  %leaked = call i64 @watchers_with(i64 LEAKED)
  %sealed = xor i64 %leaked, -1
  %loaded = call i1 @has(i64 %tag, i64 LOADED)
  %if.loaded = select i1 %loaded, i64 %sealed, i64 0
  %global = call i1 @has(i64 %tag, i64 GLOBAL)
  %older = select i1 %global, i64 -1, i64 %if.loaded
  %doubts = call i64 @doubts(i64 %tag)
  %based = or i64 %tag, %doubts
  %unbased = xor i64 %based, -1
  %outsiders = and i64 %older, %unbased
  ret i64 %outsiders
}

; A pointer goes where its tag may not follow.
define void @escape(i64 %tag) noinline {
  %escaped = call ptr @mask_of(i64 ESCAPED)
  call void @add(ptr %escaped, i64 %tag)
  %old = call i1 @has(i64 %tag, i64 GLOBAL_OR_LOADED)
  %constant = call i1 @has(i64 %tag, i64 CONSTANT)
  %new = xor i1 %old, true
  %exempt = or i1 %new, %constant
  %unbased = xor i64 %tag, -1
  %leaks = select i1 %exempt, i64 %unbased, i64 0
  %leaked = call ptr @mask_of(i64 LEAKED)
  call void @add(ptr %leaked, i64 %leaks)
  ret void
}

; Foreign code may write through the pointers whose tags are joined in %tags, and through any that has escaped.
define void @clobber(i64 %tags, i1 %may.allocate) noinline {
  %escaped = call i64 @watchers_with(i64 ESCAPED)
  %reached = or i64 %tags, %escaped
  %waiting = call ptr @mask_of(i64 INITIALIZES)
  call void @remove(ptr %waiting, i64 %reached)
  %leaks = sext i1 %may.allocate to i64
  %leaked = call ptr @mask_of(i64 LEAKED)
  call void @add(ptr %leaked, i64 %leaks)
  call void @move_horizon()
  ret void
}

; Foreign code may have done anything with any pointer.
define void @lose_track() noinline {
  %escaped = call ptr @mask_of(i64 ESCAPED)
  store i64 -1, ptr %escaped
  call void @clobber(i64 -1, i1 true)
  ret void
}
