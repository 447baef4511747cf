; An unknown bundle lets its operands escape and may touch any memory, whatever the callee does.
; forbid: ^define .*@hand_over\(.*\b(captures\(none|readnone|readonly|memory\((none|read\)))
; forbid: ret i32 1\b
; require: store i32 1,[^}]*"runtime"\(ptr %
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @quiet() nounwind memory(none)

define void @hand_over(ptr %p) {
  call void @quiet() [ "runtime"(ptr %p) ]
  ret void
}

define i32 @local() {
  %slot = alloca i32
  store i32 1, ptr %slot
  call void @quiet() [ "runtime"(ptr %slot) ]
  %v = load i32, ptr %slot
  ret i32 %v
}
