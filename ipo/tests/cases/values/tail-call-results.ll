; LLVM folds a result that has one value left, and then cannot compile the `musttail` call.
; run: attributor
target triple = "x86_64-unknown-linux-gnu"
declare void @ext()
define float @g(float %x) noinline {  ; want: !ret nofpclass
  call void @ext()
  ret float 0.0
}
define float @f(float %x) noinline {  ; want: !ret nofpclass
  %r = musttail call float @g(float %x)
  ret float %r
}
