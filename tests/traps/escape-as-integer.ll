; A pointer turned into an integer has escaped: it comes back and is written through.
; prints: 7
; forbid: ^define .*@stash\(.*captures\((none|address(_is_null)?)\)
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@format = private constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)
@bits = global i64 0

define void @stash(ptr %p) noinline {
  %n = ptrtoint ptr %p to i64
  %hidden = xor i64 %n, -1
  store i64 %hidden, ptr @bits
  ret void
}

define internal void @poke() noinline {
  %hidden = load i64, ptr @bits
  %n = xor i64 %hidden, -1
  %p = inttoptr i64 %n to ptr
  store i32 7, ptr %p
  ret void
}

define i32 @main() norecurse {
  %slot = alloca i32
  store i32 1, ptr %slot
  call void @stash(ptr %slot)
  call void @poke()
  %v = load i32, ptr %slot
  call i32 (ptr, ...) @printf(ptr @format, i32 %v)
  ret i32 0
}
