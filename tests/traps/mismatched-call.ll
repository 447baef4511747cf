; A call's type may differ from its callee's, which the C convention tolerates here. Such a call
; still counts as a call site, and its operands need not line up with the parameters.
; prints: 2 21 1
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@format = private constant [10 x i8] c"%d %d %d\0A\00"
declare i32 @printf(ptr, ...)
@anchor = global i64 0, align 8

define internal i32 @successor(i32 %x) noinline {
  %r = add i32 %x, 1
  ret i32 %r
}

define internal ptr @address() noinline {
  ret ptr @anchor
}

define i32 @main() norecurse {
  %a = call i32 @successor(i32 1)
  %b = call i32 @successor(i32 20, ptr @anchor)
  %bits = call i64 @address()
  %expected = ptrtoint ptr @anchor to i64
  %same = icmp eq i64 %bits, %expected
  %c = zext i1 %same to i32
  call i32 (ptr, ...) @printf(ptr @format, i32 %a, i32 %b, i32 %c)
  ret i32 0
}
