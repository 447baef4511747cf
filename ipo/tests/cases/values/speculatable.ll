; The call may be moved above its test.
; run: facts
define internal i32 @f(i32 %x) speculatable memory(none) nounwind willreturn noinline {  ; want: !%x range, !%x noundef
  %r = mul i32 %x, %x
  ret i32 %r
}
define i32 @g(i32 noundef %x) {
e:
  %c = icmp ult i32 %x, 10
  br i1 %c, label %a, label %b
a: %r = call i32 @f(i32 %x)
 br label %b
b: %v = phi i32 [0, %e], [%r, %a]
 ret i32 %v
}
