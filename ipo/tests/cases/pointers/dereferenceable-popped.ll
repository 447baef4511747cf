; `llvm.stackrestore` ends a slot.
; run: facts
declare void @use(ptr)
define void @f(i64 %n) {
entry:
 br label %b
b:
  %s = call ptr @llvm.stacksave()
  %a = alloca i8, i64 %n
  store i32 0, ptr %a
  call void @llvm.stackrestore(ptr %s)
  call void @use(ptr %a)  ; lacks: dereferenceable
  ret void
}
