; A stack slot that replaces calloc must be zeroed and aligned as calloc's memory is, and a call
; that receives it can no longer be marked tail.
; forbid: alloca .*align [1248]$
; forbid: = alloca [^}]*tail call .*@use_vectors
; require: (call .*@calloc|call .*@llvm\.memset|store .*(zeroinitializer| 0,))[^}]*@use_vectors
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare noalias ptr @calloc(i64, i64) nounwind willreturn allockind("alloc,zeroed") allocsize(0, 1) "alloc-family"="malloc"
declare void @free(ptr allocptr captures(none)) nounwind willreturn allockind("free") "alloc-family"="malloc"
declare void @use_vectors(ptr captures(none) nofree) nofree nosync nounwind willreturn

define void @scratch() {
  %buffer = call ptr @calloc(i64 2, i64 16)
  tail call void @use_vectors(ptr %buffer)
  call void @free(ptr %buffer)
  ret void
}
