; A `tailcc` call must stay in tail position.
; run: attributor
@s = global i64 0
define internal tailcc i64 @stop(i64 %n) noinline { ret i64 %n }
define internal tailcc i64 @go(i64 %n) noinline {
  %z = icmp eq i64 %n, 1
  %f = select i1 %z, ptr @stop, ptr @go
  %m = sub i64 %n, 1
  %r = tail call tailcc i64 %f(i64 %m)  ; lacks: phi
  ret i64 %r
}
define i32 @main() {
  %r = call tailcc i64 @go(i64 10000000)
  %t = trunc i64 %r to i32
  ret i32 %t
}
