; The pointer comes back after the free.
; run: attributor
target triple = "x86_64-unknown-linux-gnu"
declare void @free(ptr)
declare noalias ptr @malloc(i64)
@flag = global i1 true
@flag2 = global i1 true
define i32 @f(ptr %p, i1 %drop, i1 %gone) noinline {  ; want: !%p dereferenceable
  %i = ptrtoint ptr %p to i64
  store i32 1, ptr %p
  br i1 %drop, label %fr, label %j
fr:
  call void @free(ptr %p)
  br label %j
j:
  br i1 %gone, label %e, label %use
use:
  %q = inttoptr i64 %i to ptr
  %b = load i32, ptr %q
  br label %e
e:
  %r = phi i32 [0, %j], [%b, %use]
  ret i32 %r
}
define i32 @main() {
  %p = call ptr @malloc(i64 100000000)
  %a = load volatile i1, ptr @flag
  %b = load volatile i1, ptr @flag2
  %r = call i32 @f(ptr %p, i1 %a, i1 %b)
  ret i32 %r
}
