; With `dereferenceable` on the parameter, LLVM loads from the page before it tests whether that is gone.
; forbid: define .*@release\(.*dereferenceable
; prints: 0
target triple = "x86_64-unknown-linux-gnu"
@format = private constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)
declare ptr @mmap(ptr, i64, i32, i32, i32, i64)
declare i32 @munmap(ptr, i64)
define i32 @release(ptr %p) noinline {
entry:
  %n = load i32, ptr %p
  %rc = call i32 @munmap(ptr %p, i64 4096)
  %failed = icmp ne i32 %rc, 0
  br i1 %failed, label %again, label %done
again:
  %m = load i32, ptr %p
  br label %done
done:
  %r = phi i32 [ 0, %entry ], [ %m, %again ]
  %s = add i32 %r, %n
  ret i32 %s
}
define i32 @main() {
  %p = call ptr @mmap(ptr null, i64 4096, i32 3, i32 34, i32 -1, i64 0)
  %r = call i32 @release(ptr %p)
  call i32 (ptr, ...) @printf(ptr @format, i32 %r)
  ret i32 0
}
