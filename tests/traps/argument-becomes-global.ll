; Replacing a pointer argument with the global it always is turns argument memory into other
; memory, so the old memory attribute must be widened.
; prints: 2
; forbid: ^define .*@increment\(.*memory\((none|argmem: \w+)\)[^}]*store .*, ptr @counter
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@format = private constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)
@counter = global i32 0

define internal void @increment(ptr %p) noinline nounwind memory(argmem: readwrite) {
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  ret void
}

define i32 @main() norecurse {
  store i32 1, ptr @counter
  call void @increment(ptr @counter) memory(argmem: readwrite)
  %v = load i32, ptr @counter
  call i32 (ptr, ...) @printf(ptr @format, i32 %v)
  ret i32 0
}
