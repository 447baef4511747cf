; Two distinct objects hold the same pointer, so a write through one is seen through the other.
; prints: 13
; forbid: load i32.*!invariant\.load
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@format = private constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)
declare noalias ptr @malloc(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="malloc"

define internal void @deposit(ptr %handle, i32 %amount) {
  %cell = load ptr, ptr %handle
  %old = load i32, ptr %cell
  %new = add i32 %old, %amount
  store i32 %new, ptr %cell
  ret void
}
define internal i32 @balance(ptr %handle) {
  %cell = load ptr, ptr %handle
  %v = load i32, ptr %cell
  ret i32 %v
}
define internal i32 @settle(ptr %reader, ptr %writer) {
  call void @deposit(ptr %writer, i32 3)
  %v = call i32 @balance(ptr %reader)
  ret i32 %v
}
define i32 @main() norecurse {
  %cell = call ptr @malloc(i64 4)
  %reader = call ptr @malloc(i64 8)
  %writer = call ptr @malloc(i64 8)
  store i32 10, ptr %cell
  store ptr %cell, ptr %reader
  store ptr %cell, ptr %writer
  %v = call i32 @settle(ptr %reader, ptr %writer)
  call i32 (ptr, ...) @printf(ptr @format, i32 %v)
  ret i32 0
}
