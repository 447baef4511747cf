; A fresh object is not noalias when it is passed twice, nor when its maker keeps a copy.
; prints: 2 4
; forbid: ^define [^@]*noalias[^@]*@make\(
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@format = private constant [7 x i8] c"%d %d\0A\00"
declare i32 @printf(ptr, ...)
@kept = global ptr null
declare noalias ptr @malloc(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="malloc"

define internal i32 @write_both(ptr %a, ptr %b) noinline {
  store i32 1, ptr %a
  store i32 2, ptr %b
  %v = load i32, ptr %a
  ret i32 %v
}

define ptr @make() noinline {
  %p = call ptr @malloc(i64 4)
  store ptr %p, ptr @kept
  ret ptr %p
}

define i32 @main() norecurse {
  %slot = alloca i32
  %a = call i32 @write_both(ptr %slot, ptr %slot)
  %p = call ptr @make()
  %copy = load ptr, ptr @kept
  store i32 3, ptr %p
  store i32 4, ptr %copy
  %b = load i32, ptr %p
  call i32 (ptr, ...) @printf(ptr @format, i32 %a, i32 %b)
  ret i32 0
}
