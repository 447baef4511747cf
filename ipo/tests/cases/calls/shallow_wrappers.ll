; run: attributor-light<shallow-wrappers>
; has: define internal i32 @replaceable.body(
; has: readonly
; lacks: @variadic.body
; lacks: @exact.body

define weak i32 @replaceable(ptr %p) {  ; has: define weak ; has: tail call i32 @replaceable.body( ; want: !nounwind
  %v = load i32, ptr %p
  ret i32 %v
}

define weak void @by_value(ptr byval(i32) %p) {  ; has: call void @by_value.body(ptr byval(i32) ; lacks: tail
  ret void
}

define weak void @variadic(...) { ret void }

define i32 @exact(ptr %p) {  ; has: call i32 @replaceable( ; want: !nounwind
  %v = call i32 @replaceable(ptr %p)
  ret i32 %v
}
