; A pointer phi takes a new offset each time round, so its store reaches every element.
; prints: 6
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@format = private constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)

define internal void @fill(ptr %base, i32 %count) noinline {
entry:
  br label %loop
loop:
  %p = phi ptr [ %base, %entry ], [ %next, %loop ]
  %left = phi i32 [ %count, %entry ], [ %less, %loop ]
  store i32 6, ptr %p
  %next = getelementptr i32, ptr %p, i64 1
  %less = sub i32 %left, 1
  %done = icmp eq i32 %less, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define i32 @main() norecurse {
  %array = alloca [4 x i32]
  %last = getelementptr i32, ptr %array, i64 3
  store i32 1, ptr %last
  call void @fill(ptr %array, i32 4)
  %v = load i32, ptr %last
  call i32 (ptr, ...) @printf(ptr @format, i32 %v)
  ret i32 0
}
