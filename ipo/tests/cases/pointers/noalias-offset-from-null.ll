; An offset from null may be any address. LLVM deduces `noalias` here, and is wrong.
; run: attributor-light
@g = internal global i32 0
define ptr @at(i64 %n) noinline {  ; want: !ret noalias
  %p = getelementptr i8, ptr null, i64 %n
  ret ptr %p
}
define i32 @main() {
  %n = ptrtoint ptr @g to i64
  %p = call ptr @at(i64 %n)
  %c = icmp ne ptr %p, @g
  %r = zext i1 %c to i32
  ret i32 %r
}
