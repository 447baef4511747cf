; A function handed to qsort has callers beyond the direct one, and qsort writes this module's
; private state through it.
; prints: 1 1
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@format = private constant [7 x i8] c"%d %d\0A\00"
declare i32 @printf(ptr, ...)
@items = internal global [2 x i32] [i32 2, i32 1]
@zero = internal constant i32 0
@compared = internal global i32 0
declare void @qsort(ptr, i64, i64, ptr)

define internal i32 @compare(ptr %a, ptr %b) noinline {
  store i32 1, ptr @compared
  %x = load i32, ptr %a
  %y = load i32, ptr %b
  %order = sub i32 %x, %y
  ret i32 %order
}

define i32 @main() norecurse {
  call i32 @compare(ptr @zero, ptr @zero)
  store i32 0, ptr @compared
  call void @qsort(ptr @items, i64 2, i64 4, ptr @compare)
  %called = load i32, ptr @compared
  %least = load i32, ptr @items
  call i32 (ptr, ...) @printf(ptr @format, i32 %called, i32 %least)
  ret i32 0
}
