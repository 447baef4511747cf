; LLVM copies the attribute to the calls that it inlines, which may come after the free.
; run: attributor
target triple = "x86_64-unknown-linux-gnu"
declare void @free(ptr)
declare ptr @memchr(ptr, i32, i64)
declare noalias ptr @malloc(i64)
@flag = global i1 true
@cell = global ptr null
define internal i32 @g(ptr %p, i1 %gone) noinline {
j:
  br i1 %gone, label %e, label %use
use:
  %b = load i32, ptr %p
  br label %e
e:
  %r = phi i32 [0, %j], [%b, %use]
  ret i32 %r
}
define i32 @f(ptr %p, i1 %drop, i1 %gone) {
  br i1 %drop, label %fr, label %j
fr:
  call void @free(ptr %p)
  br label %j
j:
  %r = call i32 @g(ptr %p, i1 %gone)
  ret i32 %r
}
define i32 @main() {
  %m = call ptr @malloc(i64 100000000)
  store volatile ptr %m, ptr @cell
  %p = load volatile ptr, ptr @cell
  %a = load volatile i1, ptr @flag
  %b = load volatile i1, ptr @flag
  store i32 1, ptr %p
  %r = call i32 @f(ptr %p, i1 %a, i1 %b)  ; lacks: dereferenceable(4) %p
  ret i32 %r
}
