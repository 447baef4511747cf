; The offsets add up to zero.
; run: attributor
target datalayout = "e-p:16:16"
define i8 @f(ptr %p) {  ; want: !%p initializes, %p dereferenceable(1)
  %a = getelementptr i8, ptr %p, i16 30000
  %b = getelementptr i8, ptr %a, i16 30000
  %c = getelementptr i8, ptr %b, i16 5536
  %v = load i8, ptr %c
  store i8 1, ptr %p
  ret i8 %v
}
