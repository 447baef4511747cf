; Two allocations from one call are live at once, a million times over: one shared stack slot
; mixes them up, and an alloca in the loop overflows the stack.
; prints: 999998
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@format = private constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)
declare noalias ptr @malloc(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="malloc"
declare void @free(ptr allocptr captures(none)) allockind("free") "alloc-family"="malloc"

define i32 @main() norecurse {
entry:
  %seed = call ptr @malloc(i64 64)
  store i32 0, ptr %seed
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = phi ptr [ %seed, %entry ], [ %new, %loop ]
  %new = call ptr @malloc(i64 64)
  store i32 %i, ptr %new
  %previous = load i32, ptr %old
  call void @free(ptr %old)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 1000000
  br i1 %more, label %loop, label %exit
exit:
  call void @free(ptr %new)
  call i32 (ptr, ...) @printf(ptr @format, i32 %previous)
  ret i32 0
}
