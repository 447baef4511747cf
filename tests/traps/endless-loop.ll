; Without mustprogress a loop with no effects may run forever (here from any odd start), even
; below a mustprogress caller. So the call stays, though it touches no memory.
; forbid: @(spin|caller)\(.*\bwillreturn\b
; forbid: ^define .*@spin\(.*\bmustprogress\b
; require: @caller\([^}]*(call .*@spin|\bbr )
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @spin(i32 %start) noinline {
entry:
  br label %loop
loop:
  %i = phi i32 [ %start, %entry ], [ %next, %loop ]
  %next = add i32 %i, 2
  %done = icmp eq i32 %next, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @caller(i32 %start, ptr %finished) mustprogress {
  call void @spin(i32 %start)
  store i1 true, ptr %finished
  ret void
}
