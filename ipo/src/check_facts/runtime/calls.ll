; The stack of activations, and the passing of tags from caller to callee.
;
; A level is the number of activations times 2^32, plus the number of watchers. Each function keeps its own in a
; register, so after an exception or a `longjmp` it can drop whatever was left above it.

; The function that is being called, until checked code is entered. So it is set while foreign code runs.
@callee = thread_local global ptr null
; The checked function that returned last, and the tag of its result.
@returner = thread_local global ptr null
@result = thread_local global i64 0
; The tags of the arguments of the latest call.
@slots = thread_local global [SLOTS x i64] zeroinitializer

@depth = thread_local global i64 0
; For each depth: the function, and the depth and the claim of the nearest `norecurse` one at or below it.
%frame = type { ptr, i64, ptr }
@frames = thread_local global [256 x %frame] zeroinitializer
; By a hash of a function: the depth at which it was last entered, or zero.
@entered_at = thread_local global [256 x i8] zeroinitializer

@saw.cycle = constant [26 x i8] c"it is in a cycle of calls\00"

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define i64 @level() noinline {
  %depth = load i64, ptr @depth
  %high = shl i64 %depth, 32
  %count = load i64, ptr @watcher_count
  %level = or i64 %high, %count
  ret i64 %level
}

; Starts a call. Further slots are set afterwards, so a signal handler that runs in between only cancels the call.
define void @pass(ptr %callee, i64 %first, i64 %second, i64 %third) noinline {
  store ptr %callee, ptr @callee
  store i64 %first, ptr @slots
  store i64 %second, ptr getelementptr (i64, ptr @slots, i64 1)
  store i64 %third, ptr getelementptr (i64, ptr @slots, i64 2)
  ret void
}

define void @set_slot(i64 %index, i64 %tag) noinline {
  %at = getelementptr i64, ptr @slots, i64 %index
  store i64 %tag, ptr %at
  ret void
}

define i64 @slot(i64 %index) noinline {
  %at = getelementptr i64, ptr @slots, i64 %index
  %tag = load i64, ptr %at
  ret i64 %tag
}

; Pushes an activation, with its `norecurse` claim or null. Gives the caller's level, negative if that is foreign.
define i64 @enter(ptr %self, ptr %norecurse) noinline {
entry:
  %level = call i64 @level()
  %expected = load ptr, ptr @callee
  store ptr null, ptr @callee
  %is.expected = icmp eq ptr %expected, %self
  br i1 %is.expected, label %push, label %surprise
surprise:
  br label %fill
fill:
  %index = phi i64 [ 0, %surprise ], [ %next, %fill ]
  call void @set_slot(i64 %index, i64 LOST)
  %next = add i64 %index, 1
  %more = icmp ult i64 %next, SLOTS
  br i1 %more, label %fill, label %filled
filled:
  %marked = or i64 %level, u0x8000000000000000
  %unasked = icmp eq ptr %expected, null
  br i1 %unasked, label %interrupt, label %callback
interrupt:
  ; A new thread, a signal handler or another stack: the facts below do not bind it.
  call void @forget()
  br label %push
callback:
  call void @lose_track()
  br label %push
push:
  %outer = phi i64 [ %level, %entry ], [ %marked, %interrupt ], [ %marked, %callback ]
  %below = load i64, ptr @depth
  %depth = add i64 %below, 1
  store i64 %depth, ptr @depth
  %fits = icmp ult i64 %depth, 256
  br i1 %fits, label %record, label %done
record:
  %below.depth.at = getelementptr %frame, ptr @frames, i64 %below, i32 1
  %below.claim.at = getelementptr %frame, ptr @frames, i64 %below, i32 2
  %below.depth = load i64, ptr %below.depth.at
  %below.claim = load ptr, ptr %below.claim.at
  %claims = icmp ne ptr %norecurse, null
  %guard.depth = select i1 %claims, i64 %depth, i64 %below.depth
  %guard.claim = select i1 %claims, ptr %norecurse, ptr %below.claim
  %function.at = getelementptr %frame, ptr @frames, i64 %depth, i32 0
  %depth.at = getelementptr %frame, ptr @frames, i64 %depth, i32 1
  %claim.at = getelementptr %frame, ptr @frames, i64 %depth, i32 2
  store ptr %self, ptr %function.at
  store i64 %guard.depth, ptr %depth.at
  store ptr %guard.claim, ptr %claim.at
  %address = ptrtoint ptr %self to i64
  %spread = mul i64 %address, u0x9E3779B97F4A7C15
  %hash = lshr i64 %spread, 56
  %last.at = getelementptr i8, ptr @entered_at, i64 %hash
  %last.byte = load i8, ptr %last.at
  %depth.byte = trunc i64 %depth to i8
  store i8 %depth.byte, ptr %last.at
  ; A cycle closes if this function is active already, and it holds every activation from that one up.
  %last = zext i8 %last.byte to i64
  %last.function.at = getelementptr %frame, ptr @frames, i64 %last, i32 0
  %last.function = load ptr, ptr %last.function.at
  %same = icmp eq ptr %last.function, %self
  %guarded = icmp ule i64 %last, %below.depth
  %broken = and i1 %same, %guarded
  br i1 %broken, label %fail, label %done
fail:
  call void @fail(ptr %below.claim, ptr null, ptr @saw.cycle)
  unreachable
done:
  ret i64 %outer
}

; Returns to the level that `enter` gave.
define void @leave(i64 %outer, ptr %self, i64 %result) noinline {
  call void @finish(i64 %outer)
  store i64 %result, ptr @result
  ; Foreign code that called back goes on running, and may call again.
  %to.foreign = icmp slt i64 %outer, 0
  %returner = select i1 %to.foreign, ptr null, ptr %self
  %callee = select i1 %to.foreign, ptr @callee, ptr null
  store ptr %returner, ptr @returner
  store ptr %callee, ptr @callee
  ret void
}

; The tag of the result of a call, which was made at %level.
define i64 @result_of(ptr %callee, i64 %level) noinline {
  %returner = load ptr, ptr @returner
  store ptr null, ptr @returner
  %checked = icmp eq ptr %returner, %callee
  br i1 %checked, label %known, label %foreign
known:
  %result = load i64, ptr @result
  ret i64 %result
foreign:
  call void @recover(i64 %level)
  ret i64 LOST
}

; Resumes at %level after a call to a declared function, which may have called back.
define void @come_back(i64 %level) noinline {
  store ptr null, ptr @callee
  call void @abandon(i64 %level)
  call void @move_horizon()
  ret void
}

; Resumes at %level after code of which nothing is known: an indirect call, an exception or a `longjmp`.
define void @recover(i64 %level) noinline {
  call void @come_back(i64 %level)
  call void @lose_track()
  ret void
}

; Stops checking all that is active.
define void @forget() noinline {
  store i64 -1, ptr @muted
  call void @llvm.memset.p0.i64(ptr @entered_at, i8 0, i64 256, i1 false)
  ret void
}
