; run: flow
declare void @first()
declare void @second()
declare void @exit() noreturn
declare void @quiet() nounwind
declare i32 @personality(...)
declare i32 @__C_specific_handler(...)

define void @constant_branch() {                ; has: @first ; lacks: @second ; lacks: br i1
  %c = icmp ult i32 1, 2
  br i1 %c, label %yes, label %no
yes:
  call void @first()
  ret void
no:
  call void @second()
  ret void
}

define void @open_branch(i1 %c) {               ; has: @first ; has: @second
  br i1 %c, label %yes, label %no
yes:
  call void @first()
  ret void
no:
  call void @second()
  ret void
}

define i32 @constant_switch() {                 ; has: ret i32 20 ; lacks: switch i8
entry:
  switch i8 2, label %join [ i8 1, label %other i8 2, label %taken i8 3, label %taken ]
taken:
  br label %join
other:
  br label %join
join:
  %r = phi i32 [ 0, %entry ], [ 10, %other ], [ 20, %taken ]
  ret i32 %r
}

define i32 @default_case() {                    ; has: ret i32 0
  switch i8 9, label %default [ i8 1, label %one ]
one:
  ret i32 1                                     ; lacks: ret i32 1
default:
  ret i32 0
}

define void @leaves() { call void @exit() ret void }                            ; has: unreachable
define void @after_exit() { call void @leaves() call void @first() ret void }   ; lacks: @first ; has: @leaves
define weak void @may_leave() { call void @exit() unreachable }
define void @after_weak() { call void @may_leave() call void @first() ret void }        ; has: @first
define void @must_tail() { musttail call void @exit() ret void }                ; has: ret void

define void @never_unwinds() personality ptr @personality {     ; has: call void @quiet ; lacks: landingpad
  invoke void @quiet() to label %done unwind label %pad
pad:
  landingpad { ptr, i32 } cleanup
  call void @first()
  br label %done
done:
  ret void
}

; `noreturn` does not imply `nounwind`, and the normal successor has another way in.
define i32 @never_returns(i1 %c) personality ptr @personality { ; has: invoke void @exit ; has: @first ; has: ret i32 2
entry:
  br i1 %c, label %try, label %done
try:
  invoke void @exit() to label %done unwind label %pad
pad:
  landingpad { ptr, i32 } catch ptr null
  call void @first()
  br label %done
done:
  %r = phi i32 [ 2, %entry ], [ 1, %try ], [ 2, %pad ]
  ret i32 %r
}

define void @does_neither() personality ptr @personality {      ; has: call void @exit ; lacks: @first ; lacks: ret void
  invoke void @exit() nounwind to label %done unwind label %pad
pad:
  landingpad { ptr, i32 } cleanup
  br label %done
done:
  call void @first()
  ret void
}

define void @catches_faults() personality ptr @__C_specific_handler {           ; has: invoke void @quiet ; has: @first
  invoke void @quiet() to label %done unwind label %pad
pad:
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %catch = catchpad within %switch [ptr null]
  catchret from %catch to label %caught
caught:
  call void @first()
  ret void
done:
  ret void
}

define void @assembly_jumps() {                 ; has: @first ; has: @second
  callbr void asm "", "!i"() to label %a [label %b]
a:
  call void @first()
  ret void
b:
  call void @second()
  ret void
}

@targets = global ptr blockaddress(@computed_jump, %far)
define void @computed_jump() {                  ; has: @first
  %to = load ptr, ptr @targets
  indirectbr ptr %to, [label %far]
far:
  call void @first()
  ret void
}

@dead_target = global ptr blockaddress(@addressed_dead_block, %never)
define void @addressed_dead_block() {           ; lacks: @first
  ret void
never:
  call void @first()
  ret void
}

; A fact that leaned on a dead block falls when the block wakes up.
define i32 @wakes_late(i1 %again) {             ; has: @first ; lacks: ret i32 0
entry:
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %latch ]
  %is_first = icmp eq i32 %round, 0
  br i1 %is_first, label %latch, label %late
late:
  call void @first()
  br label %latch
latch:
  %next = add i32 %round, 1
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %round
}

define i32 @never_wakes(i1 %again) {            ; lacks: @first ; has: ret i32 0
entry:
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %latch ]
  %is_first = icmp eq i32 %round, 0
  br i1 %is_first, label %latch, label %late
late:
  call void @first()
  br label %latch
latch:
  %next = phi i32 [ %round, %loop ], [ 1, %late ]
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %round
}

define void @untouched() noinline optnone {     ; has: br i1 true ; has: @second
  br i1 true, label %yes, label %no
yes:
  ret void
no:
  call void @second()
  ret void
}
