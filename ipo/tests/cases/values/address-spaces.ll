; run: attributor
target datalayout = "A5"
target triple = "amdgcn-amd-amdhsa"

@shared = addrspace(3) global [4 x i32] poison

define internal void @only_shared(ptr %p, i32 %x) {
  store i32 %x, ptr %p                                           ; has: store i32 %x, ptr addrspace(3)
  store volatile i32 %x, ptr %p                                  ; has: store volatile i32 %x, ptr %p
  ret void
}

define internal void @shared_or_global(ptr %p, i32 %x) {
  store i32 %x, ptr %p                                           ; has: ptr %p, align 4, !noalias.addrspace
  ret void
}

define internal void @atomic_on_the_stack(ptr %p, i32 %x) {
  %old = atomicrmw add ptr %p, i32 %x monotonic                  ; has: atomicrmw add ptr %p
  ret void
}

define internal void @unknown(ptr %p, i32 %x) {
  store i32 %x, ptr %p                                           ; lacks: addrspace
  ret void
}

define void @caller(ptr addrspace(1) %global, ptr addrspace(5) %stack, ptr %flat, i32 %x) {
  %in_shared = getelementptr i32, ptr addrspacecast (ptr addrspace(3) @shared to ptr), i32 %x
  %in_global = addrspacecast ptr addrspace(1) %global to ptr
  %in_stack = addrspacecast ptr addrspace(5) %stack to ptr
  call void @only_shared(ptr %in_shared, i32 %x)
  call void @shared_or_global(ptr %in_shared, i32 %x)
  call void @shared_or_global(ptr %in_global, i32 %x)
  call void @atomic_on_the_stack(ptr %in_stack, i32 %x)
  call void @unknown(ptr %in_shared, i32 %x)
  call void @unknown(ptr %flat, i32 %x)
  ret void
}
