; A load through an argument cannot move to the caller when the callee first writes that memory
; by another route, even in a block that loops.
; prints: 30
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@format = private constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)
@route = global ptr null

define internal i32 @read_late(ptr readonly captures(none) %p) noinline {
entry:
  %other = load ptr, ptr @route
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 10
  store i32 %next, ptr %other
  %more = icmp ult i32 %next, 30
  br i1 %more, label %loop, label %exit
exit:
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @main() norecurse {
  %slot = alloca i32
  store i32 1, ptr %slot
  store ptr %slot, ptr @route
  %v = call i32 @read_late(ptr %slot)
  call i32 (ptr, ...) @printf(ptr @format, i32 %v)
  ret i32 0
}
