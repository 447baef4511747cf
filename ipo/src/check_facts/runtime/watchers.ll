; Watchers. Each stands for one claim while its call is active, and owns one bit of every tag and of every mask here.
;
; They form a stack, and take bits in turn. When the bits run out, the oldest watcher loses its own.

; Its claim, when it started, and for `initializes` an address and the bytes from there that are still to be written.
%watcher = type { ptr, i64, i64, i64 }
@watchers = thread_local global [64 x %watcher] zeroinitializer
@watcher_count = thread_local global i64 0
@live = thread_local global i64 0
; Live watchers that report nothing for now.
@muted = thread_local global i64 0

; The watchers that have each rule, in the order of the rules' bits.
@rules = thread_local global [16 x i64] zeroinitializer

; Ticks when a watcher starts and when the horizon moves.
@clock = thread_local global i64 0
; What was recorded before this time may have been changed unseen.
@horizon = thread_local global i64 0
; What was freed just before the horizon.
@last_freed = thread_local global i64 0

@saw.unwritten = constant [27 x i8] c"a byte was not initialized\00"

declare i64 @llvm.cttz.i64(i64, i1)

define i64 @bit_of(i64 %index) alwaysinline {
  %turn = urem i64 %index, WATCHER_BITS
  %bit = shl i64 FIRST_WATCHER, %turn
  ret i64 %bit
}

; The watcher of the lowest of some bits.
define ptr @watcher_of(i64 %bits) alwaysinline {
  %number = call i64 @llvm.cttz.i64(i64 %bits, i1 true)
  %watcher = getelementptr %watcher, ptr @watchers, i64 %number
  ret ptr %watcher
}

define i64 @watchers_with(i64 %rule) alwaysinline {
  %at = call ptr @mask_of(i64 %rule)
  %mask = load i64, ptr %at
  ret i64 %mask
}

define ptr @mask_of(i64 %rule) alwaysinline {
  %number = call i64 @llvm.cttz.i64(i64 %rule, i1 true)
  %at = getelementptr i64, ptr @rules, i64 %number
  ret ptr %at
}

define void @add(ptr %mask, i64 %bits) alwaysinline {
  %old = load i64, ptr %mask
  %new = or i64 %old, %bits
  store i64 %new, ptr %mask
  ret void
}

define void @remove(ptr %mask, i64 %bits) alwaysinline {
  %old = load i64, ptr %mask
  %others = xor i64 %bits, -1
  %new = and i64 %old, %others
  store i64 %new, ptr %mask
  ret void
}

define i64 @reporting() alwaysinline {
  %live = load i64, ptr @live
  %muted = load i64, ptr @muted
  %heard = xor i64 %muted, -1
  %reporting = and i64 %live, %heard
  ret i64 %reporting
}

define i64 @tick() alwaysinline {
  %old = load i64, ptr @clock
  %new = add i64 %old, 1
  store i64 %new, ptr @clock
  ret i64 %new
}

; Starts a watcher of the pointers in the slots whose bits are in %watched.
define ptr @watch(i64 %watched, i64 %rules, ptr %claim) noinline {
entry:
  %live = load i64, ptr @live
  %was.idle = icmp eq i64 %live, 0
  br i1 %was.idle, label %wake, label %start
wake:
  ; Nothing is recorded while no watcher is live.
  call void @move_horizon()
  br label %start
start:
  %index = load i64, ptr @watcher_count
  %above = add i64 %index, 1
  store i64 %above, ptr @watcher_count
  %bit = call i64 @bit_of(i64 %index)
  call void @add(ptr @live, i64 %bit)
  call void @remove(ptr @muted, i64 %bit)
  %watcher = call ptr @watcher_of(i64 %bit)
  store ptr %claim, ptr %watcher
  %now = call i64 @tick()
  %start.at = getelementptr %watcher, ptr %watcher, i64 0, i32 1
  store i64 %now, ptr %start.at
  call void @assign(ptr @rules, i64 %rules, i64 %bit)
  call void @assign(ptr @slots, i64 %watched, i64 %bit)
  ret ptr %watcher
}

; Sets %bit in those of 16 masks whose own bits are in %chosen, and clears it in the others.
define void @assign(ptr %masks, i64 %chosen, i64 %bit) alwaysinline {
  %old = load <16 x i64>, ptr %masks, align 8
  %first = insertelement <16 x i64> poison, i64 %bit, i64 0
  %bits = shufflevector <16 x i64> %first, <16 x i64> poison, <16 x i32> zeroinitializer
  %short = trunc i64 %chosen to i16
  %lanes = bitcast i16 %short to <16 x i1>
  %unwanted = select <16 x i1> %lanes, <16 x i64> zeroinitializer, <16 x i64> %bits
  %set = or <16 x i64> %old, %bits
  %new = xor <16 x i64> %set, %unwanted
  store <16 x i64> %new, ptr %masks, align 8
  ret void
}

; Has a watcher expect a write to those of the 64 bytes at %offset whose bits are in %bytes.
define void @expect_writes(ptr %watcher, ptr %pointer, i64 %offset, i64 %bytes) noinline {
  %base = ptrtoint ptr %pointer to i64
  %address = add i64 %base, %offset
  %address.at = getelementptr %watcher, ptr %watcher, i64 0, i32 2
  %pending.at = getelementptr %watcher, ptr %watcher, i64 0, i32 3
  store i64 %address, ptr %address.at
  store i64 %bytes, ptr %pending.at
  ret void
}

; Drops the activations and the watchers above %level.
define void @abandon(i64 %level) noinline {
entry:
  %high = lshr i64 %level, 32
  %depth = and i64 %high, u0x7FFFFFFF
  store i64 %depth, ptr @depth
  %kept = and i64 %level, u0xFFFFFFFF
  %count = load i64, ptr @watcher_count
  store i64 %kept, ptr @watcher_count
  br label %test
test:
  %index = phi i64 [ %kept, %entry ], [ %next, %drop ]
  %more = icmp ult i64 %index, %count
  br i1 %more, label %drop, label %done
drop:
  %bit = call i64 @bit_of(i64 %index)
  call void @remove(ptr @live, i64 %bit)
  %next = add i64 %index, 1
  br label %test
done:
  ret void
}

; Like `abandon`, after a return, by which all that was to be initialized must be.
define void @finish(i64 %level) noinline {
  %before = call i64 @reporting()
  call void @abandon(i64 %level)
  %live = load i64, ptr @live
  %dead = xor i64 %live, -1
  %ended = and i64 %before, %dead
  %waiting = call i64 @watchers_with(i64 INITIALIZES)
  %broken = and i64 %ended, %waiting
  call void @blame(i64 %broken, ptr null, ptr @saw.unwritten)
  ret void
}

; Stops the program, if there are any %broken watchers.
define void @blame(i64 %broken, ptr %instead, ptr %saw) alwaysinline {
  %any = icmp ne i64 %broken, 0
  br i1 %any, label %fail, label %done
fail:
  %watcher = call ptr @watcher_of(i64 %broken)
  %claim = load ptr, ptr %watcher
  call void @fail(ptr %claim, ptr %instead, ptr %saw)
  unreachable
done:
  ret void
}

; Those of some watchers that had started by %time.
define i64 @started_by(i64 %watchers, i64 %time) {
entry:
  br label %test
test:
  %rest = phi i64 [ %watchers, %entry ], [ %later, %each ]
  %found = phi i64 [ 0, %entry ], [ %more, %each ]
  %any = icmp ne i64 %rest, 0
  br i1 %any, label %each, label %done
each:
  %watcher = call ptr @watcher_of(i64 %rest)
  %start.at = getelementptr %watcher, ptr %watcher, i64 0, i32 1
  %start = load i64, ptr %start.at
  %below = sub i64 %rest, 1
  %later = and i64 %rest, %below
  %bit = xor i64 %rest, %later
  %started = icmp ule i64 %start, %time
  %own = select i1 %started, i64 %bit, i64 0
  %more = or i64 %found, %own
  br label %test
done:
  ret i64 %found
}

; Silences the watchers while an allocator runs, whose memory is its own affair. `unmute` takes the result.
define i64 @mute() noinline {
  %muted = load i64, ptr @muted
  store i64 -1, ptr @muted
  ret i64 %muted
}

define void @unmute(i64 %muted, ptr %freed) noinline {
  store i64 %muted, ptr @muted
  call void @move_horizon()
  %address = ptrtoint ptr %freed to i64
  store i64 %address, ptr @last_freed
  ret void
}

define void @move_horizon() noinline {
  %now = call i64 @tick()
  store i64 %now, ptr @horizon
  store i64 0, ptr @last_freed
  ret void
}
