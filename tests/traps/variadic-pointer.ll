; A pointer passed in the variadic part matches no parameter, yet the callee writes through it.
; prints: 42
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@format = private constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)
declare void @llvm.va_end.p0(ptr) nocallback nofree nosync nounwind willreturn
declare void @llvm.va_start.p0(ptr) nocallback nofree nosync nounwind willreturn

define internal void @fill(i32 %dead, ...) noinline {
  %list = alloca { i32, i32, ptr, ptr }, align 16
  call void @llvm.va_start.p0(ptr %list)
  %target = va_arg ptr %list, ptr
  %value = va_arg ptr %list, i32
  store i32 %value, ptr %target
  call void @llvm.va_end.p0(ptr %list)
  ret void
}

define i32 @main() norecurse {
  %slot = alloca i32
  store i32 1, ptr %slot
  call void (i32, ...) @fill(i32 0, ptr %slot, i32 42)
  %v = load i32, ptr %slot
  call i32 (ptr, ...) @printf(ptr @format, i32 %v)
  ret i32 0
}
