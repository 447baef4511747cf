; run: attributor-light
declare void @unknown()
declare void @ends() willreturn
declare i1 @pure() memory(none) nounwind
declare i1 @pure_and_ends() memory(none) nounwind willreturn
declare i1 @vote() convergent memory(none) nounwind willreturn
declare i32 @setjmp(ptr) returns_twice willreturn
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define void @leaf() { ret void }                                        ; want: willreturn, mustprogress
define void @calls_ending() { call void @ends() ret void }              ; want: willreturn
define void @marked_call() { call void @unknown() willreturn ret void } ; want: willreturn
define void @calls_unknown() { call void @unknown() ret void }          ; want: !willreturn, !mustprogress
define void @jumps_back(ptr %p) { call i32 @setjmp(ptr %p) ret void }   ; want: !willreturn
define void @volatile_load(ptr %p) { load volatile i8, ptr %p ret void }            ; want: willreturn
define void @volatile_store(ptr %p) { store volatile i8 0, ptr %p ret void }        ; want: !willreturn
define void @volatile_fill(ptr %p) {                                    ; want: !willreturn
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 true)
  ret void
}

; A caller's `mustprogress` does not bind its callee. LLVM deduces `willreturn` here, and is wrong.
define i1 @callee_may_spin() mustprogress { %r = call i1 @pure() ret i1 %r }        ; want: !willreturn

; A cycle never justifies that something happens.
define void @ping(i1 %c) { br i1 %c, label %a, label %b a: call void @pong(i1 %c) ret void b: ret void } ; want: !willreturn
define void @pong(i1 %c) { call void @ping(i1 %c) ret void }            ; want: !willreturn
define void @calls_cycle(i1 %c) { call void @ping(i1 %c) ret void }     ; want: !willreturn

define void @silent_recursion(i1 %c) mustprogress {                     ; want: willreturn
  br i1 %c, label %recur, label %leave
recur:
  call void @silent_recursion(i1 %c)
  ret void
leave:
  ret void
}

define void @half_bound(i1 %c) mustprogress { call void @unbound(i1 %c) ret void }  ; want: !willreturn
define void @unbound(i1 %c) { br i1 %c, label %a, label %b a: call void @half_bound(i1 %c) ret void b: ret void }

define void @counts() {                                                 ; want: willreturn
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 10
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @steps_over_its_bound() {                                   ; want: !willreturn
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 2
  %done = icmp eq i32 %next, 9
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @irreducible(i1 %c, i1 %d) {                                ; want: !willreturn
  br i1 %c, label %a, label %b
a:
  br label %b
b:
  br i1 %d, label %a, label %exit
exit:
  ret void
}

define void @polls() {                                                  ; want: !willreturn
  br label %loop
loop:
  %done = call i1 @pure_and_ends()
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @polls_and_must_progress() mustprogress {                   ; want: willreturn
  br label %loop
loop:
  %done = call i1 @pure_and_ends()
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @loop_must_progress() {                                     ; want: willreturn
  br label %loop
loop:
  %done = call i1 @pure_and_ends()
  br i1 %done, label %exit, label %loop, !llvm.loop !0
exit:
  ret void
}

; A plain store is no progress, but one that is atomic is, and so may be whatever a declaration writes.
define void @clears(ptr %first) mustprogress {                          ; want: willreturn
entry:
  br label %loop
loop:
  %node = phi ptr [ %first, %entry ], [ %next, %loop ]
  %next = load ptr, ptr %node
  store ptr null, ptr %node
  %done = icmp eq ptr %next, null
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @beats(ptr %p) mustprogress {                               ; want: !willreturn
  br label %loop
loop:
  store atomic i8 0, ptr %p monotonic, align 1
  br label %loop
}

define void @prints() mustprogress {                                    ; want: !willreturn
  br label %loop
loop:
  call void @ends() nosync memory(inaccessiblemem: write)
  br label %loop
}

; To synchronize is progress, with or without memory.
define void @votes() convergent mustprogress {                          ; want: !willreturn
  br label %loop
loop:
  %done = call i1 @vote()
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @waits_for_thread(ptr %flag) mustprogress {                 ; want: !willreturn
  br label %loop
loop:
  %value = load atomic i8, ptr %flag monotonic, align 1
  %done = trunc i8 %value to i1
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @waits_for_device(ptr %flag) mustprogress {                 ; want: !willreturn
  br label %loop
loop:
  %done = load volatile i1, ptr %flag
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
