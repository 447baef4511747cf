; Iterations that share a slot are not parallel.
; run: attributor
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
declare noalias ptr @malloc(i64)
declare void @free(ptr)
@in = global [8 x i32] [i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8]
@out = global [8 x i32] zeroinitializer
define void @f(i64 %j, i64 %k, i64 %n) noinline {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %t = call ptr @malloc(i64 16), !llvm.access.group !0  ; has: @malloc
  %src = getelementptr inbounds i32, ptr @in, i64 %i
  %x = load i32, ptr %src, !llvm.access.group !0
  %tj = getelementptr inbounds i32, ptr %t, i64 %j
  store i32 %x, ptr %tj, !llvm.access.group !0
  %tk = getelementptr inbounds i32, ptr %t, i64 %k
  %y = load i32, ptr %tk, !llvm.access.group !0
  %dst = getelementptr inbounds i32, ptr @out, i64 %i
  store i32 %y, ptr %dst, !llvm.access.group !0
  call void @free(ptr %t), !llvm.access.group !0
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !1
exit:
  ret void
}
define i32 @main() {
  call void @f(i64 1, i64 1, i64 8)
  %r = load i32, ptr @out
  ret i32 %r
}
!0 = distinct !{}
!1 = distinct !{!1, !2, !3, !4}
!2 = !{!"llvm.loop.parallel_accesses", !0}
!3 = !{!"llvm.loop.vectorize.enable", i1 true}
!4 = !{!"llvm.loop.vectorize.width", i32 4}
