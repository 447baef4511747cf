; An initializer is not the value at the start of main: constructors run first, in order of
; priority, and an externally_initialized global is set from outside.
; prints: 25
; require: load i32, ptr @patched
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@format = private constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)
@state = internal global i32 1
@patched = internal externally_initialized global i32 0
@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 300, ptr @late, ptr null }, { i32, ptr, ptr } { i32 200, ptr @early, ptr null }]

define internal void @early() {
  store i32 5, ptr @state
  ret void
}

define internal void @late() {
  %v = load i32, ptr @state
  %square = mul i32 %v, %v
  store i32 %square, ptr @state
  ret void
}

define i32 @read_patched() {
  %v = load i32, ptr @patched
  ret i32 %v
}

define i32 @main() norecurse {
  %v = load i32, ptr @state
  call i32 (ptr, ...) @printf(ptr @format, i32 %v)
  ret i32 0
}
