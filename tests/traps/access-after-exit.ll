; A load says nothing about the argument on entry when a call before it may never come back.
; prints: 0
; forbid: ^define .*@checked_read\(.*\b(nonnull|dereferenceable)\b
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@format = private constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)
declare void @exit(i32) noreturn nounwind

define void @leave_if_null(ptr %p) noinline nounwind {
  %null = icmp eq ptr %p, null
  br i1 %null, label %leave, label %stay
leave:
  %zero = add i32 0, 0
  call i32 (ptr, ...) @printf(ptr @format, i32 %zero)
  call void @exit(i32 0)
  unreachable
stay:
  ret void
}

define i32 @checked_read(ptr %p) noinline {
  call void @leave_if_null(ptr %p)
  %v = load i32, ptr %p, align 4
  ret i32 %v
}

define i32 @main() norecurse {
  %v = call i32 @checked_read(ptr null)
  call i32 (ptr, ...) @printf(ptr @format, i32 %v)
  ret i32 0
}
