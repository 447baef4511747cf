; A callee that keeps no copy may still hand the pointer back to code that names the variable.
; run: attributor
@g = internal global i32 0
@seen = global i32 0
define weak void @apply(ptr captures(none) %p, ptr %f) {
  call void %f(ptr %p)
  ret void
}
define internal void @cb(ptr %p) {
  store i32 1, ptr @g
  store i32 2, ptr %p
  %v = load i32, ptr @g  ; has: load i32, ptr @g
  store i32 %v, ptr @seen
  ret void
}
define i32 @main() {
  call void @apply(ptr @g, ptr @cb)
  %r = load i32, ptr @seen
  ret i32 %r
}
