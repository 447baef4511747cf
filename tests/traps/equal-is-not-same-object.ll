; Equal addresses need not be the same object: %p may point into a neighbor that starts where
; @array ends, so the store must keep using %p.
; forbid: store .*@array
; require: store i8 1, ptr %
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@array = global [4 x i8] zeroinitializer

define internal void @set(ptr %p) noinline {
  store i8 1, ptr %p
  ret void
}

define void @set_if_adjacent(ptr %p) {
  %adjacent = icmp eq ptr %p, getelementptr (i8, ptr @array, i64 4)
  br i1 %adjacent, label %yes, label %no
yes:
  call void @set(ptr %p)
  ret void
no:
  ret void
}
