; A convergent call may talk to other threads without touching memory: its callers stay
; convergent and are not nosync.
; forbid: ^define .*\bnosync\b
; require: ^define .*@wrapper\(.*\bconvergent\b
; require: ^define .*@indirect\(.*\bconvergent\b
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare i32 @exchange(i32) convergent nounwind willreturn memory(none)

define i32 @wrapper(i32 %x) convergent {
  %r = call i32 @exchange(i32 %x)
  ret i32 %r
}

define i32 @indirect(ptr %callee) convergent {
  %r = call i32 %callee(i32 0) convergent memory(none)
  ret i32 %r
}
