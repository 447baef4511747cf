; "Returns if its callee returns" holds around a cycle that never returns: any odd number spins.
; forbid: ^define .*@(ping|pong)\(.*\b(willreturn|mustprogress|noreturn)\b
; require: ^define .*@ping\([^}]*\b(call|phi|br label)\b
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @ping(i32 %n) {
  %zero = icmp eq i32 %n, 0
  br i1 %zero, label %done, label %again
again:
  %r = call i32 @pong(i32 %n)
  ret i32 %r
done:
  ret i32 1
}

define i32 @pong(i32 %n) {
  %less = sub i32 %n, 2
  %r = call i32 @ping(i32 %less)
  ret i32 %r
}
