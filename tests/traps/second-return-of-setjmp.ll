; setjmp returns again after the store, along an edge that the control-flow graph does not show.
; prints: 2
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@format = private constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)
@stage = internal global i32 0
@context = internal global [64 x i64] zeroinitializer, align 16
declare i32 @_setjmp(ptr) returns_twice nounwind
declare void @longjmp(ptr, i32) noreturn nounwind

define i32 @main() {
  store i32 1, ptr @stage
  %jumped = call i32 @_setjmp(ptr @context) returns_twice
  %first = icmp eq i32 %jumped, 0
  br i1 %first, label %jump, label %landed
jump:
  store i32 2, ptr @stage
  call void @longjmp(ptr @context, i32 1)
  unreachable
landed:
  %v = load i32, ptr @stage
  call i32 (ptr, ...) @printf(ptr @format, i32 %v)
  ret i32 0
}
