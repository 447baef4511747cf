; A recursion that is stated to end may still be deep.
; run: attributor
declare noalias ptr @malloc(i64) nounwind willreturn allockind("alloc,uninitialized") allocsize(0) "alloc-family"="malloc"
declare void @free(ptr allocptr captures(none)) nounwind willreturn allockind("free") "alloc-family"="malloc"
define weak void @use(ptr captures(none) %p) nofree { ret void }
define i32 @f(i32 %n) willreturn noinline {
 %z = icmp eq i32 %n, 0
 br i1 %z, label %d, label %g
d: ret i32 0
g: %p = call ptr @malloc(i64 128)  ; has: @malloc
 call void @use(ptr %p)
 %m = sub i32 %n, 1
 %r = call i32 @f(i32 %m)
 call void @free(ptr %p)
 ret i32 %r }
define i32 @main() { %r = call i32 @f(i32 100000)
 ret i32 %r }
