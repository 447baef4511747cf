; With `byref`, alignment is part of the calling convention.
; run: attributor
declare void @g(ptr byref(i32))
define void @f(ptr byref(i32) %p) {
  store i32 0, ptr %p, align 16
  musttail call void @g(ptr byref(i32) %p)  ; lacks: byref(i32) align
  ret void
}
