; A callback that named the variable would break what its broker states.
; run: attributor
@G = global i32 0
define internal void @in(ptr %p) noinline { store i32 5, ptr %p
 ret void }
define internal void @mid(ptr noalias %p, ptr dead_on_return %q) memory(argmem: readwrite) noinline { call void @in(ptr noalias %p) memory(argmem: write)
 ret void }
declare !callback !0 void @broker(ptr, ptr noalias) memory(argmem: readwrite)
define internal void @cb(ptr %p) memory(argmem: write) { store i32 6, ptr %p  ; has: ptr %p
 ret void }
define void @top(ptr %q) { call void @mid(ptr @G, ptr %q)
 call void @broker(ptr @cb, ptr noalias @G)
 ret void }
!0 = !{!1}
!1 = !{i64 0, i64 1, i1 false}
