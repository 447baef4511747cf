; A callback that named the variable would break what its broker states.
; run: attributor
@G = global i32 1
define internal i32 @broker(ptr %f, ptr noalias %p) noinline !callback !0 {
 store i32 1, ptr %p
 call void %f(ptr %p)
 %v = load i32, ptr %p
 ret i32 %v }
@H = global i32 1
define internal void @cb(ptr %p) { store i32 0, ptr %p  ; lacks: @G
 ret void }
define internal void @cb2(ptr %p) { store i32 0, ptr %p
 ret void }
define i32 @main() {
 %v = call i32 @broker(ptr @cb, ptr @G)
 %w = call i32 @broker(ptr @cb2, ptr @H)
 %r = or i32 %v, %w
 ret i32 %r }
!0 = !{!1}
!1 = !{i64 0, i64 1, i1 false}
