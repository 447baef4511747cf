; Where null is an address, two null pointers alias.
; run: facts
define internal i32 @f(ptr %p, ptr %q) null_pointer_is_valid noinline {  ; want: !%p noalias, !%q noalias
  store i32 1, ptr %p
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @m() {
  %a = alloca i32
  %b = alloca i32
  %x = call i32 @f(ptr %a, ptr %b)
  %y = call i32 @f(ptr null, ptr null)
  %z = add i32 %x, %y
  ret i32 %z
}
define internal void @w(ptr %p) null_pointer_is_valid noinline {
  store i32 1, ptr %p
  ret void
}
define void @n() { call void @w(ptr null)
 ret void }
