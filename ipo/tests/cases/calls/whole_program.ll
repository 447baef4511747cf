; An odr body proves facts once it is the only one, and so does a copy of it.
; run: internalize,attributor
; run: attributor<deep-wrappers>

define linkonce_odr i32 @seven() {
  ret i32 7
}

define i32 @main() {  ; has: ret i32 7 ; want: nounwind
  %r = call i32 @seven()
  ret i32 %r
}
