; Volatile accesses stay, one for one. They may synchronize, they reveal the address,
; and they do not show that it is ordinary memory.
; forbid: ^define .*@poll\(.*\b(nosync|dereferenceable|captures\(none)\b
; forbid: ^define .*@kick\(.*\bwillreturn\b
; require: @poll\([^}]*load volatile[^}]*load volatile
; require: store volatile i32 1, ptr @latch
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@latch = internal global i32 1

define void @poll(ptr %port) {
  %a = load volatile i32, ptr %port
  %b = load volatile i32, ptr %port
  ret void
}

define void @kick(ptr %port) {
  store volatile i32 1, ptr @latch
  store volatile i32 0, ptr %port
  ret void
}
