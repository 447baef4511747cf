; The callee's %a is not the caller's %a: a recursive call's result is translated through its operands.
; prints: 20 10
; forbid: ^define .*@alternate\(.*\breturned\b
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@format = private constant [7 x i8] c"%d %d\0A\00"
declare i32 @printf(ptr, ...)

define i32 @alternate(i32 %a, i32 %b, i32 %turns) noinline {
  %done = icmp eq i32 %turns, 0
  br i1 %done, label %stop, label %swap
swap:
  %less = sub i32 %turns, 1
  %r = call i32 @alternate(i32 %b, i32 %a, i32 %less)
  ret i32 %r
stop:
  ret i32 %a
}

define i32 @main() norecurse {
  %odd = call i32 @alternate(i32 10, i32 20, i32 3)
  %even = call i32 @alternate(i32 10, i32 20, i32 2)
  call i32 (ptr, ...) @printf(ptr @format, i32 %odd, i32 %even)
  ret i32 0
}
