; initializes needs a plain write on every returning path, before any read of those bytes.
; forbid: ^define .*\binitializes\(
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @inspect(ptr)
declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) nocallback nofree nounwind willreturn memory(argmem: write)

define void @sometimes(ptr %p, i1 %c) {
  br i1 %c, label %write, label %exit
write:
  store i32 0, ptr %p
  br label %exit
exit:
  ret void
}

define void @callee_reads_first(ptr %p) {
  call void @inspect(ptr %p)
  store i32 0, ptr %p
  ret void
}

define void @length_may_be_zero(ptr %p, i64 %n) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %n, i1 false)
  ret void
}

define void @volatile_write(ptr %p) {
  store volatile i32 0, ptr %p
  ret void
}
