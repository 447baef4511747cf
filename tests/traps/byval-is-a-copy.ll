; A byval callee works on a copy: its store neither changes nor initializes the caller's object,
; and the parameter is not the address that was passed.
; prints: 3 8
; forbid: ^define .*@relay\(.*\b(initializes|writeonly|readnone)\b
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@format = private constant [7 x i8] c"%d %d\0A\00"
declare i32 @printf(ptr, ...)
@pair = internal global [2 x i32] [i32 3, i32 5]

define internal i32 @scribble(ptr byval([2 x i32]) align 4 %copy) noinline {
  store i32 3, ptr %copy
  %second = getelementptr i32, ptr %copy, i64 1
  %a = load i32, ptr %copy
  %b = load i32, ptr %second
  store i32 99, ptr %copy
  %sum = add i32 %a, %b
  ret i32 %sum
}

define i32 @relay(ptr %p) noinline {
  %r = call i32 @scribble(ptr byval([2 x i32]) align 4 %p)
  ret i32 %r
}

define i32 @main() norecurse {
  %sum = call i32 @relay(ptr @pair)
  %kept = load i32, ptr @pair
  call i32 (ptr, ...) @printf(ptr @format, i32 %kept, i32 %sum)
  ret i32 0
}
