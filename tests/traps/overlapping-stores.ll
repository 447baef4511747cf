; A load is made of bytes: narrower, unaligned and memset writes each replace only some of them.
; prints: 16843009 -65279 67108863
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@format = private constant [10 x i8] c"%d %d %d\0A\00"
declare i32 @printf(ptr, ...)
declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) nocallback nofree nounwind willreturn memory(argmem: write)

define internal void @patch(ptr %p) noinline {
  %middle = getelementptr i8, ptr %p, i64 6
  store i32 -1, ptr %middle, align 2
  %tail = getelementptr i8, ptr %p, i64 10
  store i16 1023, ptr %tail, align 2
  ret void
}

define i32 @main() norecurse {
  %words = alloca [3 x i32], align 4
  call void @llvm.memset.p0.i64(ptr %words, i8 1, i64 12, i1 false)
  %second = getelementptr i8, ptr %words, i64 4
  %third = getelementptr i8, ptr %words, i64 8
  store i32 0, ptr %third
  call void @patch(ptr %words)
  %a = load i32, ptr %words
  %b = load i32, ptr %second
  %c = load i32, ptr %third
  call i32 (ptr, ...) @printf(ptr @format, i32 %a, i32 %b, i32 %c)
  ret i32 0
}
