; Values reach loads through callees and around a loop, and blocks that move to the stack are zeroed in each iteration.
; prints: 4950 100 99
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@format = private constant [10 x i8] c"%d %d %d\0A\00"
@calls = internal global i32 0
@last = internal global i32 0
declare i32 @printf(ptr, ...)
declare noalias ptr @calloc(i64, i64)
declare void @free(ptr)

define internal void @add(ptr initializes((4, 8)) %cell, i32 %amount) noinline {
  %unread = getelementptr i8, ptr %cell, i64 4
  store i32 %amount, ptr %unread
  %old = load i32, ptr %cell
  %new = add i32 %old, %amount
  store i32 %new, ptr %cell
  %calls = load i32, ptr @calls
  %more = add i32 %calls, 1
  store i32 %more, ptr @calls
  store i32 %amount, ptr @last
  ret void
}

define i32 @main() {
entry:
  store i32 -1, ptr @last
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %cell = call ptr @calloc(i64 2, i64 4)
  tail call void @add(ptr %cell, i32 %i)
  %held = load i32, ptr %cell
  call void @free(ptr %cell)
  %total = add i32 %sum, %held
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 100
  br i1 %again, label %loop, label %exit
exit:
  %calls = load i32, ptr @calls
  %last = load i32, ptr @last
  call i32 (ptr, ...) @printf(ptr @format, i32 %total, i32 %calls, i32 %last)
  ret i32 0
}
