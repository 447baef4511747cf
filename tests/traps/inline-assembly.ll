; Inline assembly is a call to unknown code: it writes through its operands, and callbr may
; leave by any of its labels.
; prints: 12
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@format = private constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)

define internal void @set(ptr %p) noinline {
  call void asm sideeffect "movl $$12, ($0)", "r,~{memory}"(ptr %p)
  ret void
}

define internal i32 @jumps(i32 %x) noinline {
  callbr void asm sideeffect "jmp ${0:l}", "!i"() to label %straight [label %taken]
straight:
  ret i32 0
taken:
  ret i32 %x
}

define i32 @main() norecurse {
  %slot = alloca i32
  store i32 1, ptr %slot
  call void @set(ptr %slot)
  %loaded = load i32, ptr %slot
  %v = call i32 @jumps(i32 %loaded)
  call i32 (ptr, ...) @printf(ptr @format, i32 %v)
  ret i32 0
}
