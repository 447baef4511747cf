; A call with `!callees` may lead to a store.
; run: attributor
@g = internal global i32 0
@t = internal constant [4 x ptr] [ptr @a, ptr @b, ptr @c, ptr @d]
define internal void @a() { store i32 1, ptr @g  ret void }
define internal void @b() { store i32 2, ptr @g  ret void }
define internal void @c() { store i32 3, ptr @g  ret void }
define internal void @d() { store i32 4, ptr @g  ret void }
define i32 @main(i32 %n) {
  %p = getelementptr inbounds ptr, ptr @t, i32 %n
  %f = load ptr, ptr %p
  store i32 9, ptr @g
  call void %f()
  %v = load i32, ptr @g  ; has: load i32, ptr @g
  ret i32 %v
}
