; run: attributor
; An allocator pair that the module defines (as after LTO), with a size header before each block.
@pool = global [256 x i8] zeroinitializer, align 16
@live = global i64 0
@top = global i64 16
declare i32 @getpid()
define noalias align 16 ptr @my_alloc(i64 %n) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="my" {
  store i64 %n, ptr @pool
  %l = load i64, ptr @live
  %s = add i64 %l, 1
  store i64 %s, ptr @live
  %o = load i64, ptr @top
  %q = getelementptr i8, ptr @pool, i64 %o
  ret ptr %q
}
define void @my_free(ptr allocptr %p) allockind("free") "alloc-family"="my" {
  %h = getelementptr i8, ptr %p, i64 -16
  store i64 -1, ptr %h
  %l = load i64, ptr @live
  %s = sub i64 %l, 1
  store i64 %s, ptr @live
  ret void
}
define i32 @main(i32 %c) {
  %p = call ptr @my_alloc(i64 4)
  store i32 %c, ptr %p
  call i32 @getpid()
  call void @my_free(ptr %p)  ; lacks: @my_free ; lacks: @my_alloc
  %l = load i64, ptr @live
  %bad = icmp ne i64 %l, 0
  %r = zext i1 %bad to i32
  ret i32 %r
}
