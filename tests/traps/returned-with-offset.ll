; A pointer that passes through a stack slot and a return is the same object at a new offset.
; prints: 1 9
; forbid: ^define .*@next_field\(.*(captures\(none\)|\breturned\b)
; forbid: ^define [^@]*noalias[^@]*@next_field\(
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@format = private constant [7 x i8] c"%d %d\0A\00"
declare i32 @printf(ptr, ...)

define ptr @next_field(ptr %p) noinline {
  %spill = alloca ptr
  store ptr %p, ptr %spill
  %back = load ptr, ptr %spill
  %q = getelementptr i8, ptr %back, i64 4
  ret ptr %q
}

define i32 @main() norecurse {
  %pair = alloca [2 x i32]
  %second = getelementptr i8, ptr %pair, i64 4
  store i32 1, ptr %pair
  store i32 2, ptr %second
  %q = call ptr @next_field(ptr %pair)
  store i32 9, ptr %q
  %a = load i32, ptr %pair
  %b = load i32, ptr %second
  call i32 (ptr, ...) @printf(ptr @format, i32 %a, i32 %b)
  ret i32 0
}
