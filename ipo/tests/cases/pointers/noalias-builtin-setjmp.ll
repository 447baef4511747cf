; After the second return, a copy has been kept.
; run: facts
target triple = "x86_64-unknown-linux-gnu"
@g = global ptr null
@buf = global [5 x ptr] zeroinitializer
define internal i32 @f(ptr %p) noinline {  ; want: !%p noalias
e: store i32 1, ptr %p
  %q = load ptr, ptr @g
  %c = icmp eq ptr %q, null
  br i1 %c, label %x, label %w
w: store i32 2, ptr %q
  br label %x
x: %v = load i32, ptr %p
  ret i32 %v
}
declare void @jump(i32)
define void @m() {
  %a = alloca i32
  %s = call i32 @llvm.eh.sjlj.setjmp(ptr @buf)
  %v = call i32 @f(ptr %a)
  store ptr %a, ptr @g
  call void @jump(i32 %v)
  ret void
}
