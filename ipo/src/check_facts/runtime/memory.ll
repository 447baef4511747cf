; Reads, writes and frees.
;
; Three small caches remember, for 8-byte words, the last read, the last write and the last pointer stored. An entry
; that is lost to a collision or to the horizon can only hide a false fact.

; The word's address, the time, the tag that was used or stored, and the bytes touched or the pointer stored.
%cell = type { i64, i64, i64, i64 }
@reads = thread_local global [256 x %cell] zeroinitializer
@writes = thread_local global [256 x %cell] zeroinitializer
@pointers = thread_local global [256 x %cell] zeroinitializer

@noalias = constant [8 x i8] c"noalias\00"
@nofree = constant [7 x i8] c"nofree\00"
@saw.read = constant [16 x i8] c"memory was read\00"
@saw.write = constant [19 x i8] c"memory was written\00"
@saw.free = constant [17 x i8] c"memory was freed\00"
@saw.alias = constant [40 x i8] c"another pointer reached the same memory\00"
@saw.early = constant [48 x i8] c"a byte's first access was not an ordinary write\00"

declare i64 @llvm.umin.i64(i64, i64)
declare i64 @llvm.usub.sat.i64(i64, i64)

define ptr @cell_of(ptr %cache, i64 %address) alwaysinline {
  %word = lshr i64 %address, 3
  %high = lshr i64 %address, 11
  %mixed = xor i64 %word, %high
  %index = and i64 %mixed, 255
  %cell = getelementptr %cell, ptr %cache, i64 %index
  ret ptr %cell
}

define i64 @get(ptr %cell, i64 %index) alwaysinline {
  %at = getelementptr i64, ptr %cell, i64 %index
  %value = load i64, ptr %at
  ret i64 %value
}

define void @record(ptr %cell, i64 %word, i64 %tag, i64 %payload) alwaysinline {
  %now = load i64, ptr @clock
  %time.at = getelementptr i64, ptr %cell, i64 1
  %tag.at = getelementptr i64, ptr %cell, i64 2
  %payload.at = getelementptr i64, ptr %cell, i64 3
  store i64 %word, ptr %cell
  store i64 %now, ptr %time.at
  store i64 %tag, ptr %tag.at
  store i64 %payload, ptr %payload.at
  ret void
}

define i1 @is_current(ptr %cell, i64 %word) alwaysinline {
  %key = load i64, ptr %cell
  %time = call i64 @get(ptr %cell, i64 1)
  %horizon = load i64, ptr @horizon
  %same = icmp eq i64 %key, %word
  %recent = icmp uge i64 %time, %horizon
  %current = and i1 %same, %recent
  ret i1 %current
}

; A bit for each of the 64 bytes from %window that lies before %limit.
define i64 @bytes_before(i64 %window, i64 %limit) alwaysinline {
  %count = call i64 @llvm.usub.sat.i64(i64 %limit, i64 %window)
  %all = icmp uge i64 %count, 64
  %rest = shl i64 -1, %count
  %some = xor i64 %rest, -1
  %bytes = select i1 %all, i64 -1, i64 %some
  ret i64 %bytes
}

define i64 @bytes_between(i64 %window, i64 %start, i64 %end) alwaysinline {
  %before.start = call i64 @bytes_before(i64 %window, i64 %start)
  %before.end = call i64 @bytes_before(i64 %window, i64 %end)
  %bytes = xor i64 %before.start, %before.end
  ret i64 %bytes
}

; The reporting watchers that have the rule %based and are in a tag, or have the rule %outside and are outsiders to it.
define i64 @forbidding(i64 %tag, i64 %based, i64 %outside) alwaysinline {
  %based.mask = call i64 @watchers_with(i64 %based)
  %outside.mask = call i64 @watchers_with(i64 %outside)
  %outsiders = call i64 @outsiders(i64 %tag)
  %within = and i64 %based.mask, %tag
  %without = and i64 %outside.mask, %outsiders
  %either = or i64 %within, %without
  %reporting = call i64 @reporting()
  %forbidding = and i64 %either, %reporting
  ret i64 %forbidding
}

; A quick superset of the watchers to which an access matters.
define i64 @concerned(i64 %tag, i64 %based, i64 %outside) alwaysinline {
  %based.mask = call i64 @watchers_with(i64 %based)
  %outside.mask = call i64 @watchers_with(i64 %outside)
  %exclusive = call i64 @watchers_with(i64 NO_ALIAS)
  %waiting = call i64 @watchers_with(i64 INITIALIZES)
  %unbased = xor i64 %tag, -1
  %within = and i64 %based.mask, %tag
  %without = and i64 %outside.mask, %unbased
  %either = or i64 %within, %without
  %history = or i64 %exclusive, %waiting
  %concerned = or i64 %either, %history
  ret i64 %concerned
}

define void @read(ptr %pointer, i64 %tag, i64 %size) noinline {
entry:
  %live = load i64, ptr @live
  %concerned = call i64 @concerned(i64 %tag, i64 NO_READ, i64 NO_OTHER_READ)
  %watching = call i1 @has(i64 %concerned, i64 %live)
  br i1 %watching, label %watched, label %done
watched:
  %empty = icmp eq i64 %size, 0
  br i1 %empty, label %done, label %rules
rules:
  %address = ptrtoint ptr %pointer to i64
  %forbidding = call i64 @forbidding(i64 %tag, i64 NO_READ, i64 NO_OTHER_READ)
  %allowed = icmp eq i64 %forbidding, 0
  br i1 %allowed, label %history, label %exceptions
exceptions:
  ; `memory(...)` does not count reads of constants, and what may be written may be read back.
  %constant = call i1 @has(i64 %tag, i64 CONSTANT)
  %whole = call i64 @watchers_with(i64 WHOLE_CALL)
  %uncounted = select i1 %constant, i64 %whole, i64 0
  %cell = call ptr @cell_of(ptr @writes, i64 %address)
  %written.at = call i64 @get(ptr %cell, i64 1)
  %horizon = load i64, ptr @horizon
  %written = call i64 @started_by(i64 %forbidding, i64 %written.at)
  %clobbered = call i64 @started_by(i64 %forbidding, i64 %horizon)
  %maybe.written = or i64 %written, %clobbered
  %no.write = call i64 @forbidding(i64 %tag, i64 NO_WRITE, i64 NO_OTHER_WRITE)
  %may.write = xor i64 %no.write, -1
  %read.back = and i64 %maybe.written, %may.write
  %excused = or i64 %uncounted, %read.back
  %unexcused = xor i64 %excused, -1
  %broken = and i64 %forbidding, %unexcused
  call void @blame(i64 %broken, ptr null, ptr @saw.read)
  br label %history
history:
  %waiting = call i64 @watchers_with(i64 INITIALIZES)
  %waiting.live = and i64 %waiting, %live
  %reached = and i64 %waiting.live, %tag
  %initializing = icmp ne i64 %reached, 0
  br i1 %initializing, label %early, label %aliases
early:
  call void @reach(i64 %reached, i64 %address, i64 %size, i1 false)
  br label %aliases
aliases:
  %exclusive = call i64 @watchers_with(i64 NO_ALIAS)
  %any.exclusive = call i1 @has(i64 %live, i64 %exclusive)
  br i1 %any.exclusive, label %remember, label %done
remember:
  call void @touch(i64 %address, i64 %tag, i64 %size, i1 false)
  br label %done
done:
  ret void
}

; A write that is not %ordinary is volatile or atomic.
define void @write(ptr %pointer, i64 %tag, i64 %size, i1 %ordinary) noinline {
entry:
  %live = load i64, ptr @live
  %idle = icmp eq i64 %live, 0
  br i1 %idle, label %done, label %watched
watched:
  %address = ptrtoint ptr %pointer to i64
  %concerned = call i64 @concerned(i64 %tag, i64 NO_WRITE, i64 NO_OTHER_WRITE)
  %reads.back = call i64 @watchers_with(i64 READS_BACK)
  %either = or i64 %concerned, %reads.back
  %watching = and i64 %either, %live
  %offset = and i64 %address, 7
  %last = add i64 %offset, %size
  %spill = call i64 @llvm.usub.sat.i64(i64 %last, i64 8)
  %reasons = or i64 %watching, %spill
  %is.plain = icmp eq i64 %reasons, 0
  br i1 %is.plain, label %plain, label %inspect
plain:
  %stored = call ptr @cell_of(ptr @pointers, i64 %address)
  store i64 0, ptr %stored
  br label %done
inspect:
  %empty = icmp eq i64 %size, 0
  br i1 %empty, label %done, label %rules
rules:
  %broken = call i64 @forbidding(i64 %tag, i64 NO_WRITE, i64 NO_OTHER_WRITE)
  call void @blame(i64 %broken, ptr null, ptr @saw.write)
  %waiting = call i64 @watchers_with(i64 INITIALIZES)
  %waiting.live = and i64 %waiting, %live
  %initializing = icmp ne i64 %waiting.live, 0
  br i1 %initializing, label %initialize, label %remember
initialize:
  %doubts = call i64 @doubts(i64 %tag)
  %maybe.based = or i64 %tag, %doubts
  %based = select i1 %ordinary, i64 %maybe.based, i64 %tag
  %reached = and i64 %waiting.live, %based
  call void @reach(i64 %reached, i64 %address, i64 %size, i1 %ordinary)
  br label %remember
remember:
  call void @touch(i64 %address, i64 %tag, i64 %size, i1 true)
  br label %done
done:
  ret void
}

; Tells `initializes` watchers of an access. One that is satisfied loses the rule.
define void @reach(i64 %watchers, i64 %address, i64 %size, i1 %initializes) {
entry:
  %end = add i64 %address, %size
  br label %test
test:
  %rest = phi i64 [ %watchers, %entry ], [ %later, %mark ], [ %later, %inspect ]
  %any = icmp ne i64 %rest, 0
  br i1 %any, label %each, label %done
each:
  %below = sub i64 %rest, 1
  %later = and i64 %rest, %below
  %bit = xor i64 %rest, %later
  %watcher = call ptr @watcher_of(i64 %bit)
  %window = call i64 @get(ptr %watcher, i64 2)
  %pending.at = getelementptr %watcher, ptr %watcher, i64 0, i32 3
  %pending = load i64, ptr %pending.at
  %bytes = call i64 @bytes_between(i64 %window, i64 %address, i64 %end)
  %hit = and i64 %pending, %bytes
  br i1 %initializes, label %mark, label %inspect
mark:
  %left = xor i64 %pending, %hit
  store i64 %left, ptr %pending.at
  %complete = icmp eq i64 %left, 0
  %satisfied = select i1 %complete, i64 %bit, i64 0
  %waiting = call ptr @mask_of(i64 INITIALIZES)
  call void @remove(ptr %waiting, i64 %satisfied)
  br label %test
inspect:
  %early = icmp ne i64 %hit, 0
  %reporting = call i64 @reporting()
  %heard = and i64 %bit, %reporting
  %broken = select i1 %early, i64 %heard, i64 0
  call void @blame(i64 %broken, ptr null, ptr @saw.early)
  br label %test
done:
  ret void
}

; Compares an access with the earlier ones to its first 128 bytes, and records it.
define void @touch(i64 %address, i64 %tag, i64 %size, i1 %is.write) {
entry:
  %followed = call i64 @llvm.umin.i64(i64 %size, i64 128)
  %end = add i64 %address, %followed
  %first = and i64 %address, -8
  %cache = select i1 %is.write, ptr @writes, ptr @reads
  br label %each
each:
  %word = phi i64 [ %first, %entry ], [ %next, %remember ]
  %window = call i64 @bytes_between(i64 %word, i64 %address, i64 %end)
  %bytes = and i64 %window, 255
  %write = call ptr @cell_of(ptr @writes, i64 %word)
  call void @compare(ptr %write, i64 %word, i64 %bytes, i64 %tag)
  br i1 %is.write, label %overwrite, label %remember
overwrite:
  %read = call ptr @cell_of(ptr @reads, i64 %word)
  call void @compare(ptr %read, i64 %word, i64 %bytes, i64 %tag)
  %stored = call ptr @cell_of(ptr @pointers, i64 %word)
  store i64 0, ptr %stored
  br label %remember
remember:
  %cell = call ptr @cell_of(ptr %cache, i64 %word)
  call void @record(ptr %cell, i64 %word, i64 %tag, i64 %bytes)
  %next = add i64 %word, 8
  %more = icmp ult i64 %next, %end
  br i1 %more, label %each, label %rest
rest:
  %clipped = icmp ne i64 %followed, %size
  %unseen = and i1 %clipped, %is.write
  br i1 %unseen, label %forget, label %done
forget:
  call void @move_horizon()
  br label %done
done:
  ret void
}

; Two accesses to one byte within a call must both be based on its `noalias` argument, or neither.
define void @compare(ptr %cell, i64 %word, i64 %bytes, i64 %tag) alwaysinline {
entry:
  %key = load i64, ptr %cell
  %same = icmp eq i64 %key, %word
  br i1 %same, label %tags, label %done
tags:
  %earlier = call i64 @get(ptr %cell, i64 2)
  %differ = xor i64 %earlier, %tag
  %exclusive = call i64 @watchers_with(i64 NO_ALIAS)
  %reporting = call i64 @reporting()
  %watching = and i64 %exclusive, %reporting
  %suspects = and i64 %differ, %watching
  %suspect = icmp ne i64 %suspects, 0
  br i1 %suspect, label %details, label %done
details:
  %current = call i1 @is_current(ptr %cell, i64 %word)
  %earlier.bytes = call i64 @get(ptr %cell, i64 3)
  %overlap = call i1 @has(i64 %earlier.bytes, i64 %bytes)
  %conflict = and i1 %current, %overlap
  br i1 %conflict, label %times, label %done
times:
  %both = or i64 %earlier, %tag
  %doubts = call i64 @doubts(i64 %both)
  %sure = xor i64 %doubts, -1
  %candidates = and i64 %suspects, %sure
  %time = call i64 @get(ptr %cell, i64 1)
  %broken = call i64 @started_by(i64 %candidates, i64 %time)
  call void @blame(i64 %broken, ptr @noalias, ptr @saw.alias)
  br label %done
done:
  ret void
}

; An ordinary store of a pointer.
define void @write_pointer(ptr %pointer, i64 %tag, ptr %value, i64 %value.tag) noinline {
entry:
  %live = load i64, ptr @live
  %idle = icmp eq i64 %live, 0
  br i1 %idle, label %done, label %watched
watched:
  call void @write(ptr %pointer, i64 %tag, i64 8, i1 true)
  call void @escape(i64 %value.tag)
  %address = ptrtoint ptr %pointer to i64
  %defined = freeze ptr %value
  %number = ptrtoint ptr %defined to i64
  %cell = call ptr @cell_of(ptr @pointers, i64 %address)
  %unaligned = call i1 @has(i64 %address, i64 7)
  %key = select i1 %unaligned, i64 0, i64 %address
  call void @record(ptr %cell, i64 %key, i64 %value.tag, i64 %number)
  br label %done
done:
  ret void
}

; An ordinary load that gave the pointer %value. Gives that pointer's tag.
define i64 @read_pointer(ptr %pointer, i64 %tag, ptr %value) noinline {
entry:
  ; What constant memory points to may be constant too.
  %constant = and i64 %tag, CONSTANT
  %unknown = or i64 %constant, LOST_AND_LOADED
  %live = load i64, ptr @live
  %idle = icmp eq i64 %live, 0
  br i1 %idle, label %lost, label %watched
watched:
  call void @read(ptr %pointer, i64 %tag, i64 8)
  %address = ptrtoint ptr %pointer to i64
  %cell = call ptr @cell_of(ptr @pointers, i64 %address)
  %current = call i1 @is_current(ptr %cell, i64 %address)
  br i1 %current, label %recorded, label %lost
recorded:
  %defined = freeze ptr %value
  %number = ptrtoint ptr %defined to i64
  %stored = call i64 @get(ptr %cell, i64 3)
  %same = icmp eq i64 %stored, %number
  br i1 %same, label %found, label %lost
found:
  ; A bit may have passed to another watcher since the store.
  %old = call i64 @get(ptr %cell, i64 2)
  %time = call i64 @get(ptr %cell, i64 1)
  %bits = and i64 %old, %live
  %based = call i64 @started_by(i64 %bits, i64 %time)
  %origin = and i64 %old, NOT_WATCHERS
  %kept = or i64 %origin, %based
  %loaded = or i64 %kept, LOADED
  ret i64 %loaded
lost:
  ret i64 %unknown
}

; Comes before a call that frees %pointer.
define void @free(ptr %pointer, i64 %tag) noinline {
  %null = icmp eq ptr %pointer, null
  br i1 %null, label %done, label %object
object:
  %freeing = call i64 @forbidding(i64 %tag, i64 NO_FREE, i64 NO_OTHER_FREE)
  call void @blame(i64 %freeing, ptr @nofree, ptr @saw.free)
  %writing = call i64 @forbidding(i64 %tag, i64 NO_WRITE, i64 NO_OTHER_WRITE)
  call void @blame(i64 %writing, ptr null, ptr @saw.free)
  br label %done
done:
  ret void
}
