; A pointer that was readable is not dereferenceable after free, and an argument is not nofree
; when a copy of it is freed.
; forbid: ^define [^@]*dereferenceable[^@]*@consume\(
; forbid: call .*@log_address\(.*dereferenceable
; forbid: ^define .*@(consume|free_copy)\(.*\bnofree\b
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@last = global i64 0
@pending = global ptr null
declare void @free(ptr allocptr captures(none)) nounwind willreturn allockind("free") "alloc-family"="malloc"
declare void @log_address(ptr)
declare void @remember(ptr) nofree nosync nounwind willreturn

define ptr @consume(ptr %p) {
  %v = load i64, ptr %p
  store i64 %v, ptr @last
  call void @free(ptr %p)
  call void @log_address(ptr %p)
  ret ptr %p
}

define void @free_copy(ptr %p) {
  call void @remember(ptr %p)
  %copy = load ptr, ptr @pending
  call void @free(ptr %copy)
  ret void
}
