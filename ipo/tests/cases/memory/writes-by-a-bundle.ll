; An unknown operand bundle may write any memory.
; run: attributor
@h = internal global i32 0
declare void @pure() memory(none) nounwind willreturn nosync nocallback
define i32 @f() {
  store i32 1, ptr @h
  call void @pure() ["unknown"()]
  %v = load i32, ptr @h  ; has: load i32, ptr @h
  ret i32 %v
}
