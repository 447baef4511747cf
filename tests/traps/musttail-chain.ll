; A musttail call keeps its caller's signature, feeds the ret and uses no stack, even when an
; argument is dead and the result is a known constant.
; prints: 3
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@format = private constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)
@rounds = global i32 5000000

define internal i32 @tick(i32 %dead, i32 %n) noinline {
  %zero = icmp eq i32 %n, 0
  br i1 %zero, label %done, label %again
again:
  %less = sub i32 %n, 1
  %r = musttail call i32 @tock(i32 0, i32 %less)
  ret i32 %r
done:
  ret i32 3
}

define i32 @tock(i32 %dead, i32 %n) noinline {
  store volatile i32 %n, ptr @rounds
  %r = musttail call i32 @tick(i32 1, i32 %n)
  ret i32 %r
}

define i32 @main() norecurse {
  %n = load volatile i32, ptr @rounds
  %v = call i32 @tick(i32 2, i32 %n)
  call i32 (ptr, ...) @printf(ptr @format, i32 %v)
  ret i32 0
}
