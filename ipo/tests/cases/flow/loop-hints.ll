; The hints of a loop that is gone must not pass to the loop around it.
; run: attributor
define internal void @f(i1 %c, i1 %d) noinline {
e: br i1 %d, label %outer, label %out
outer: br label %inner
inner: br i1 %c, label %inner, label %latch, !llvm.loop !0  ; lacks: llvm.loop
latch: br label %outer
out: br label %latch
}
define i32 @main(i32 %n) { %d = icmp eq i32 %n, 1
 call void @f(i1 false, i1 %d)
 ret i32 0 }
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
