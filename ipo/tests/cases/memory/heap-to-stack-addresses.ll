; Blocks that are live together have different addresses.
; run: attributor
declare noalias ptr @malloc(i64) nounwind willreturn allockind("alloc,uninitialized") allocsize(0) "alloc-family"="malloc"
define weak i64 @id(ptr captures(ret: address) %p) nofree { %a = ptrtoaddr ptr %p to i64
 ret i64 %a }
define i32 @main() {
e: br label %l
l: %i = phi i32 [0, %e], [1, %l]
 %prev = phi i64 [0, %e], [%a, %l]
 %p = call ptr @malloc(i64 8)  ; has: @malloc
 %a = call i64 @id(ptr %p)
 %c = icmp eq i32 %i, 0
 br i1 %c, label %l, label %x
x: %s = icmp eq i64 %a, %prev
 %r = zext i1 %s to i32
 ret i32 %r }
