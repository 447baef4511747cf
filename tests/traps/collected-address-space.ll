; A collector may move an object and update only pointers in its non-integral address space, so
; an access must not go back to the cast's source. Nor does a volatile access change space.
; require: @after_collection\([^}]*load i64, ptr addrspace\(10\)
; require: store volatile i32 1, ptr %
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128-ni:10"
target triple = "x86_64-unknown-linux-gnu"

declare void @collect()

define i64 @after_collection(ptr %raw) gc "statepoint-example" {
  %tracked = addrspacecast ptr %raw to ptr addrspace(10)
  call void @collect()
  %v = load i64, ptr addrspace(10) %tracked
  ret i64 %v
}

define void @device_write(ptr addrspace(1) %device) {
  %flat = addrspacecast ptr addrspace(1) %device to ptr
  store volatile i32 1, ptr %flat
  ret void
}
