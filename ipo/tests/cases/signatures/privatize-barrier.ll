; Another thread may write the slot while the callee waits at a barrier.
; run: attributor
declare void @keep(ptr)
declare void @barrier() convergent memory(none) nounwind

define internal i32 @waits(ptr %p) convergent {                  ; want: !%p gone
  call void @barrier()
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @caller() convergent {
  %slot = alloca i32
  call void @keep(ptr %slot)
  %v = call i32 @waits(ptr %slot)
  ret i32 %v
}
