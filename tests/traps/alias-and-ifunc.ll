; An alias or an ifunc is one more way in: the direct uses of a symbol are not all of its uses.
; prints: 6 15 -1 -7 2
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@format = private constant [16 x i8] c"%d %d %d %d %d\0A\00"
declare i32 @printf(ptr, ...)
@cell = internal global i32 1
@view = internal alias i32, ptr @cell
@thrice = alias i32 (i32), ptr @triple
@picked = internal ifunc i32 (i32), ptr @resolve

define internal i32 @triple(i32 %x) noinline {
  %r = mul i32 %x, 3
  ret i32 %r
}

define internal i32 @negate(i32 %x) noinline {
  %r = sub i32 0, %x
  ret i32 %r
}

define internal ptr @resolve() {
  ret ptr @negate
}

define i32 @main() norecurse {
  %a = call i32 @triple(i32 2)
  %b = call i32 @thrice(i32 5)
  %c = call i32 @negate(i32 1)
  %d = call i32 @picked(i32 7)
  store i32 2, ptr @view
  %e = load i32, ptr @cell
  call i32 (ptr, ...) @printf(ptr @format, i32 %a, i32 %b, i32 %c, i32 %d, i32 %e)
  ret i32 0
}
