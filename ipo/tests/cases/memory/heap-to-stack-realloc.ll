; A `realloc` that fails leaves the block to be freed.
; run: attributor
declare noalias ptr @malloc(i64) nounwind willreturn allockind("alloc,uninitialized") allocsize(0) "alloc-family"="malloc"
declare noalias ptr @realloc(ptr allocptr captures(none), i64) nounwind willreturn allockind("realloc") allocsize(1) "alloc-family"="malloc"
declare void @free(ptr allocptr captures(none)) nounwind willreturn allockind("free") "alloc-family"="malloc"
@huge = global i64 9223372036854775000
@out = global ptr null
define i32 @main() {
  %p = call ptr @malloc(i64 16)  ; has: @malloc
  %n = load i64, ptr @huge
  %q = call ptr @realloc(ptr %p, i64 %n)
  store ptr %q, ptr @out
  call void @free(ptr %p)
  ret i32 0
}
