; run: attributor-cgscc
; run: attributor-light-cgscc

@g = global i32 0

define internal ptr @callee(ptr %p, i32 %unused) {  ; has: define internal ; has: ret ptr %p
  ret ptr %p                                        ; want: nounwind, !%p nonnull, !%unused gone
}

define internal void @uncalled() { ret void }  ; want: !gone

define linkonce_odr void @inline() { ret void }  ; has: linkonce_odr ; want: !nounwind

define ptr @caller() {  ; want: nounwind, ret nonnull
  %r = call ptr @callee(ptr @g, i32 1)
  ret ptr %r
}
