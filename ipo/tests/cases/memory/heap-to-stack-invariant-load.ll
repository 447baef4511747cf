; A `memset` would write what an invariant load reads.
; run: attributor
declare noalias ptr @calloc(i64, i64) nounwind willreturn allockind("alloc,zeroed") allocsize(0,1) "alloc-family"="malloc"
declare void @free(ptr allocptr captures(none)) nounwind willreturn allockind("free") "alloc-family"="malloc"
define i32 @get(ptr %p, i64 %i) { %q = getelementptr i32, ptr %p, i64 %i
 %v = load i32, ptr %q, !invariant.load !{}
 ret i32 %v }
define void @dirty() noinline { %a = alloca [128 x i8]
 call void @llvm.memset.p0.i64(ptr %a, i8 7, i64 128, i1 true)
 ret void }
define i32 @f(i64 %i) noinline { %p = call ptr @calloc(i64 16, i64 4)  ; has: @calloc
 %v = call i32 @get(ptr %p, i64 %i)
 call void @free(ptr %p)
 ret i32 %v }
define i32 @main(i32 %n) { call void @dirty()
 %i = zext i32 %n to i64
 %v = call i32 @f(i64 %i)
 ret i32 %v }
