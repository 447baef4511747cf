; Without noundef, a broken align or nonnull at a call only hands poison to the callee.
; The caller's own pointer may still be odd or null.
; forbid: ^define .*@mark\(.*\balign ([2-9]|1\d)
; forbid: store i8 .*align ([2-9]|1\d)
; forbid: ^define .*@is_null\(.*\b(nonnull|dereferenceable\()
; forbid: ret i1 false
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @ignore(ptr) nounwind willreturn

define void @mark(ptr %p) {
  call void @ignore(ptr align 32 %p)
  store i8 77, ptr %p, align 1
  ret void
}

define i1 @is_null(ptr %p) {
  call void @ignore(ptr nonnull %p)
  %null = icmp eq ptr %p, null
  ret i1 %null
}
