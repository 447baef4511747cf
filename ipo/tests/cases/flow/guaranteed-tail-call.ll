; A `tailcc` call must stay in tail position.
; run: attributor
define tailcc i32 @even(i64 %n) noinline {
  %z = icmp eq i64 %n, 0
  br i1 %z, label %d, label %g
d: ret i32 0
g: %m = sub i64 %n, 1
  store volatile i64 %m, ptr @s
  %r = tail call tailcc i32 @odd(i64 %m)  ; has: ret i32 %r
  ret i32 %r
}
define tailcc i32 @odd(i64 %n) noinline {
  %r = tail call tailcc i32 @even(i64 %n)
  ret i32 %r
}
@s = global i64 0
define i32 @main() {
  %r = call tailcc i32 @even(i64 10000000)
  ret i32 %r
}
