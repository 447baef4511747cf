; Under null_pointer_is_valid, and outside address space 0, an access does not rule out null.
; forbid: ^define .*\bnonnull\b
; forbid: \bunreachable\b
; require: store i32 3, ptr null
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @low_memory(ptr %p) null_pointer_is_valid {
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @other_space(ptr addrspace(5) %p) {
  %v = load i32, ptr addrspace(5) %p
  ret i32 %v
}

define void @write_zero_page() null_pointer_is_valid {
  store i32 3, ptr null
  ret void
}
