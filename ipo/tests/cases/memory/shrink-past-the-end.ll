; The address after the first index must stay in bounds.
; run: attributor
@x = global i32 0
define i32 @f(i32 %n) {
  %a = alloca [10 x i32]  ; has: [10 x i32], align
  %p = getelementptr inbounds [10 x i32], ptr %a, i64 1, i64 -10
  store atomic i32 %n, ptr %p monotonic, align 4
  %v = load atomic i32, ptr %p monotonic, align 4
  ret i32 %v
}
