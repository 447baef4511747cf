; Null may be an address to a callee, or in another address space.
; run: attributor
define void @poke(ptr %p) noinline null_pointer_is_valid {
  store i32 1, ptr %p
  ret void
}
define void @caller() {  ; want: !memory(none)
  call void @poke(ptr null)
  ret void
}
define void @cast() {  ; want: !memory(none)
  %p = addrspacecast ptr null to ptr addrspace(1)
  store i32 1, ptr addrspace(1) %p
  ret void
}
define void @top() {
  call void @caller()
  call void @cast()
  ret void
}
