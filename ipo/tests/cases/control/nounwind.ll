; run: attributor-light
declare void @unknown()

define void @spin() { call void @spin() ret void }          ; want: nounwind, !willreturn, memory(none), !gone
define weak void @replaceable() { ret void }                ; want: !nounwind, !memory
define i32 @get(ptr %p) {  ; want: memory(argmem: read), %p readonly, !ret noundef, %p captures(none), !%p align 8
  %v = load i32, ptr %p    ; has: load i32, ptr %p ; has: nounwind
  ret i32 %v               ; lacks: store
}
