; A call through an alias may lead to a store.
; run: attributor
@g = internal global i32 0
@set.alias = alias void (i32), ptr @set
define void @set(i32 %v) {
  store i32 %v, ptr @g
  ret void
}
define void @mid(i32 %v) {
  call void @set.alias(i32 %v)
  ret void
}
define i32 @main(i32 %n) {
  store i32 9, ptr @g
  call void @mid(i32 %n)
  %v = load i32, ptr @g  ; has: load i32, ptr @g
  ret i32 %v
}
