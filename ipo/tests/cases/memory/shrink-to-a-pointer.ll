; A pointer into the slot must not become one past its end.
; run: attributor
define internal i32 @same(ptr %p, ptr %q) noinline {
  %c = icmp eq ptr %p, %q
  %r = zext i1 %c to i32
  ret i32 %r
}
define i32 @main(i32 %n) {
  %b = alloca i32, align 4
  %a = alloca [4 x i32], align 4  ; lacks: %a = alloca [4 x i8]
  store volatile i32 0, ptr %b
  store i32 %n, ptr %a
  %p = getelementptr inbounds i32, ptr %a, i64 1
  %r = call i32 @same(ptr %p, ptr %b)
  %v = load atomic i32, ptr %a monotonic, align 4
  ret i32 %r
}
