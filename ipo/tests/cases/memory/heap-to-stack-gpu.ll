; run: attributor
target datalayout = "A5"
target triple = "amdgcn-amd-amdhsa"

declare noalias ptr @malloc(i64)
declare void @borrow(ptr captures(none)) nofree nosync
declare void @may_share(ptr captures(none)) nofree

define void @own_thread() {
  %p = call ptr @malloc(i64 4)            ; has: addrspace(5) ; lacks: @malloc
  call void @borrow(ptr %p)
  ret void
}

define void @other_threads() {
  %p = call ptr @malloc(i64 4)            ; has: @malloc
  call void @may_share(ptr %p)
  ret void
}
