; A variadic operand is a second way to the slot.
; run: attributor
target triple = "x86_64-unknown-linux-gnu"
define internal i32 @f(ptr %p, ...) noinline {
  %ap = alloca [24 x i8], align 16
  call void @llvm.va_start.p0(ptr %ap)
  %q = va_arg ptr %ap, ptr
  store i32 1, ptr %p
  store i32 0, ptr %q
  %v = load i32, ptr %p  ; has: load i32, ptr %p
  call void @llvm.va_end.p0(ptr %ap)
  ret i32 %v
}
define i32 @main() {
  %s = alloca i32
  %r = call i32 (ptr, ...) @f(ptr %s, ptr captures(none) %s)
  ret i32 %r
}
