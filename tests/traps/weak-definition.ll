; The linker may swap a weak body or initializer for any other, so neither proves a thing.
; forbid: @(hook|caller)\(.*\b(nounwind|willreturn|nosync|nofree|norecurse|memory|readnone|readonly|captures)\b
; forbid: @(caller|read_limit)\([^}]*ret i32 \d
; forbid: call .*@hook\(.*\b(poison|undef)\b
; require: call .*@hook\(
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@limit = weak constant i32 8

define weak i32 @hook(ptr %p) {
  ret i32 1
}

define i32 @caller(ptr %p) {
  %r = call i32 @hook(ptr %p)
  ret i32 %r
}

define i32 @read_limit() {
  %v = load i32, ptr @limit
  ret i32 %v
}
