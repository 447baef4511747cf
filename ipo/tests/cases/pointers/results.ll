; run: attributor-light
@kept = global ptr null
declare noalias ptr @malloc(i64)
declare ptr @unknown()
declare void @fills(ptr captures(none))
declare void @keeps(ptr)

define ptr @fresh() { %p = call ptr @malloc(i64 4) ret ptr %p }                         ; want: ret noalias
define ptr @relays() { %p = call ptr @fresh() ret ptr %p }                              ; want: ret noalias
define ptr @filled() { %p = call ptr @fresh() call void @fills(ptr %p) ret ptr %p }     ; want: ret noalias
define ptr @shared() { %p = call ptr @fresh() call void @keeps(ptr %p) ret ptr %p }     ; want: !ret noalias
define ptr @remembered() { %p = call ptr @fresh() store ptr %p, ptr @kept ret ptr %p }  ; want: !ret noalias
define ptr @own_address() { %p = call ptr @malloc(i64 8) store ptr %p, ptr %p ret ptr %p }      ; want: !ret noalias
define ptr @foreign() { %p = call ptr @unknown() ret ptr %p }                           ; want: !ret noalias
define ptr @global() { ret ptr @kept }                                                  ; want: !ret noalias
define ptr @address_zero() null_pointer_is_valid { ret ptr null }                       ; want: !ret noalias
define ptr @fresh_or_null(i1 %c) {                                                      ; want: ret noalias
  %p = call ptr @malloc(i64 8)
  %field = getelementptr inbounds i8, ptr %p, i64 4
  %r = select i1 %c, ptr %field, ptr null
  ret ptr %r
}

define ptr @fresh_or_given(i1 %c, ptr noalias %q) {                                     ; want: !ret noalias, !%q returned
  %p = call ptr @malloc(i64 8)
  %r = select i1 %c, ptr %p, ptr %q
  ret ptr %r
}

define i32 @second(i32 %a, i32 %b) { ret i32 %b }                                       ; want: !%a returned, %b returned
define i32 @first(i32 %a, i32 %b) { %r = call i32 @second(i32 %b, i32 %a) ret i32 %r }  ; want: %a returned, !%b returned
define i32 @either(i1 %c, i32 %a, i32 %b) { %r = select i1 %c, i32 %a, i32 %b ret i32 %r }      ; want: !%a returned, !%b returned
define i32 @frozen(i32 %a) { %r = freeze i32 %a ret i32 %r }                            ; want: !%a returned
define ptr @same_place(ptr %p) { %r = getelementptr i8, ptr %p, i64 0 ret ptr %r }      ; want: %p returned
define ptr @next_place(ptr %p) { %r = getelementptr i8, ptr %p, i64 1 ret ptr %r }      ; want: !%p returned
define ptr @own_copy(ptr byval(i32) %p) { ret ptr %p }                                  ; want: !%p returned

define i32 @keeps_order(i1 %c, i32 %a, i32 %b) {                                        ; want: %a returned
  br i1 %c, label %recur, label %leave
recur:
  %r = call i32 @keeps_order(i1 false, i32 %a, i32 %b)
  ret i32 %r
leave:
  ret i32 %a
}

define i32 @swaps_order(i1 %c, i32 %a, i32 %b) {                                        ; want: !%a returned, !%b returned
  br i1 %c, label %recur, label %leave
recur:
  %r = call i32 @swaps_order(i1 false, i32 %b, i32 %a)
  ret i32 %r
leave:
  ret i32 %a
}
