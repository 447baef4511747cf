; Comparing a pointer or taking ptrtoaddr captures its address, and ptrtoaddr yields an integer,
; not a pointer to follow.
; prints: 4
; forbid: ^define .*@(same|low_bits)\(.*captures\((none|address_is_null)\)
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@format = private constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)
@known = global i32 0

define i1 @same(ptr %p) {
  %eq = icmp eq ptr %p, @known
  ret i1 %eq
}

define i32 @low_bits(ptr %p) noinline {
  %address = ptrtoaddr ptr %p to i64
  %low = and i64 %address, 7
  %r = trunc i64 %low to i32
  ret i32 %r
}

define i32 @main() norecurse {
  %pair = alloca [2 x i32], align 8
  %second = getelementptr i8, ptr %pair, i64 4
  %bits = call i32 @low_bits(ptr %second)
  store i32 %bits, ptr %second
  %v = load i32, ptr %second
  call i32 (ptr, ...) @printf(ptr @format, i32 %v)
  ret i32 0
}
