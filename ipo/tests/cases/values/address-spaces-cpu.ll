; run: attributor
target triple = "x86_64-unknown-linux-gnu"

define i32 @stays(ptr addrspace(1) %collected) {
  %p = addrspacecast ptr addrspace(1) %collected to ptr
  %v = load i32, ptr %p                                          ; has: load i32, ptr %p
  ret i32 %v
}
