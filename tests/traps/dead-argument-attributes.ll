; Attributes go with a dead argument: they may not slide onto the next one, nor stay on the
; poison that replaces it.
; prints: 1 8
; forbid: call .*@ignores\(.*\bnoundef\b[^,\n]*\b(poison|undef)\b
; forbid: ^define .*@ignores\([^,\n]*noundef[\s\S]*call .*@ignores\([^,\n]*\b(poison|undef)\b
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@format = private constant [7 x i8] c"%d %d\0A\00"
declare i32 @printf(ptr, ...)
@word = global i64 0
@nothing = global ptr null

define internal i32 @is_null(ptr nonnull dereferenceable(8) %dead, ptr %p) noinline {
  %null = icmp eq ptr %p, null
  %r = zext i1 %null to i32
  ret i32 %r
}

define i32 @ignores(i32 noundef %dead, i32 %x) noinline {
  %r = add i32 %x, 7
  ret i32 %r
}

define i32 @main() norecurse {
  %p = load volatile ptr, ptr @nothing
  %a = call i32 @is_null(ptr nonnull dereferenceable(8) @word, ptr %p)
  %b = call i32 @ignores(i32 noundef 5, i32 %a)
  call i32 (ptr, ...) @printf(ptr @format, i32 %a, i32 %b)
  ret i32 0
}
