; The callees seen in stores are not all of them once the slot escapes: memcpy installs another.
; prints: 1 2
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@format = private constant [7 x i8] c"%d %d\0A\00"
declare i32 @printf(ptr, ...)
@one = internal constant i32 1
@two = internal constant i32 2
@handler = internal global ptr @first
@spare = global ptr @second
declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) nocallback nofree nounwind willreturn memory(argmem: readwrite)

define internal ptr @first() {
  ret ptr @one
}

define internal ptr @second() {
  ret ptr @two
}

define internal i32 @run() noinline {
  %callee = load ptr, ptr @handler
  %p = call ptr %callee()
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @main() norecurse {
  %a = call i32 @run()
  call void @llvm.memcpy.p0.p0.i64(ptr @handler, ptr @spare, i64 8, i1 false)
  %b = call i32 @run()
  call i32 (ptr, ...) @printf(ptr @format, i32 %a, i32 %b)
  ret i32 0
}
