; In recursion one alloca names several live objects: the store through %outer hits the caller's
; instance, not this frame's, and the two addresses differ.
; prints: 7
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@format = private constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)
@root = internal global i32 0

define internal i32 @descend(ptr %outer, i1 %deeper) noinline {
  %mine = alloca i32
  store i32 1, ptr %mine
  store i32 6, ptr %outer
  br i1 %deeper, label %down, label %bottom
down:
  %inner = call i32 @descend(ptr %mine, i1 false)
  %written = load i32, ptr %mine
  %sum = add i32 %inner, %written
  ret i32 %sum
bottom:
  %same = icmp eq ptr %outer, %mine
  %kept = load i32, ptr %mine
  %r = select i1 %same, i32 100, i32 %kept
  ret i32 %r
}

define i32 @main() norecurse {
  %v = call i32 @descend(ptr @root, i1 true)
  call i32 (ptr, ...) @printf(ptr @format, i32 %v)
  ret i32 0
}
