; A parameter is `noalias` if no caller has a second route to its object.
; run: facts
@kept = global ptr null
@variable = global i32 0
declare noalias ptr @malloc(i64)
declare !callback !0 void @spawn(ptr, ptr)

define internal void @alone(ptr %p) { store i32 0, ptr %p ret void }                    ; want: %p noalias
define internal void @relayed(ptr %p) { call void @alone(ptr %p) ret void }             ; want: %p noalias
define internal void @kept_later(ptr %p) { store i32 0, ptr %p ret void }               ; want: %p noalias
define internal void @kept_before(ptr %p) { store i32 0, ptr %p ret void }              ; want: !%p noalias
define internal void @kept_last_round(ptr %p) { store i32 0, ptr %p ret void }          ; want: !%p noalias
define internal void @global(ptr %p) { store i32 0, ptr %p ret void }                   ; want: !%p noalias
define internal void @foreign(ptr %p) { store i32 0, ptr %p ret void }                  ; want: !%p noalias
define internal void @in_thread(ptr %p) { store i32 0, ptr %p ret void }                ; want: !%p noalias
define internal void @twice(ptr %p, ptr %q) { store i32 0, ptr %p load i32, ptr %q ret void }   ; want: !%p noalias, !%q noalias
define internal void @twice_read(ptr %p, ptr %q) { load i32, ptr %p load i32, ptr %q ret void } ; want: %p noalias, %q noalias
define internal void @twice_by_phi(ptr %p, ptr %q) { store i32 0, ptr %p load i32, ptr %q ret void }    ; want: !%p noalias
define internal void @held(ptr %p, ptr %holder) {                                       ; want: !%p noalias
  %q = load ptr, ptr %holder
  store i32 0, ptr %p
  load i32, ptr %q
  ret void
}

define void @caller(ptr %given, i1 %c) {
  %a = alloca i32
  %b = alloca i32
  %d = alloca i32
  %holder = alloca ptr
  %heap = call ptr @malloc(i64 4)
  call void @alone(ptr %a)
  call void @relayed(ptr %heap)
  call void @twice(ptr %a, ptr %a)
  call void @twice_read(ptr %a, ptr %a)
  %either = select i1 %c, ptr %a, ptr %given
  call void @twice_by_phi(ptr %a, ptr %either)
  call void @kept_later(ptr %a)
  store ptr %a, ptr @kept
  call void @kept_before(ptr %a)
  call void @global(ptr @variable)
  call void @foreign(ptr %given)
  store ptr %d, ptr %holder
  call void @held(ptr %d, ptr %holder)
  call void @spawn(ptr @in_thread, ptr %heap)
  br label %loop
loop:
  call void @kept_last_round(ptr %b)
  store ptr %b, ptr @kept
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

!0 = !{!1}
!1 = !{i64 0, i64 1, i1 false}
