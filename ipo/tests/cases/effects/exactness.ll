; Only a body that is sure to be the one that runs proves anything.
; run: attributor-light
; run: attributor
define ptr @exact(ptr %p) { ret ptr %p }                       ; want: nounwind, memory(none), %p returned, %p readnone
define weak ptr @weak(ptr %p) { ret ptr %p }                   ; want: !nounwind, !memory, !%p returned, !%p captures
define linkonce ptr @linkonce(ptr %p) { ret ptr %p }           ; want: !nounwind, !memory, !%p returned, !%p readonly
define weak_odr ptr @weak_odr(ptr %p) { ret ptr %p }           ; want: !willreturn, !memory, !%p returned, !nosync
define linkonce_odr ptr @linkonce_odr(ptr %p) { ret ptr %p }   ; want: !nofree, !memory, !%p returned, !norecurse
define available_externally ptr @copy(ptr %p) { ret ptr %p }
define ptr @untouched(ptr %p) noinline optnone { ret ptr %p }  ; want: !nounwind, !memory, !%p returned
define ptr @coroutine(ptr %p) presplitcoroutine { ret ptr %p } ; want: !nounwind, !memory, !%p returned
define ptr @no_builtin(ptr %p) nobuiltin { ret ptr %p }        ; want: !memory, !%p returned
define weak ptr @promises(ptr %p) nounwind { ret ptr %p }

@fixed_name = alias ptr (ptr), ptr @exact
@weak_name = weak alias ptr (ptr), ptr @exact
@chosen = ifunc ptr (ptr), ptr @resolver
define ptr @resolver() { ret ptr @exact }

define void @via_exact(ptr %p) { call ptr @exact(ptr %p) ret void }           ; want: nounwind, %p captures(none)
define void @via_alias(ptr %p) { call ptr @fixed_name(ptr %p) ret void }      ; want: nounwind, %p captures(none)
define void @via_weak(ptr %p) { call ptr @weak(ptr %p) ret void }             ; want: !nounwind, !%p captures
define void @via_linkonce(ptr %p) { call ptr @linkonce(ptr %p) ret void }     ; want: !nounwind, !%p captures
define void @via_odr(ptr %p) { call ptr @linkonce_odr(ptr %p) ret void }      ; want: !memory, !%p captures
define void @via_copy(ptr %p) { call ptr @copy(ptr %p) ret void }             ; want: !memory, !%p captures
define void @via_weak_alias(ptr %p) { call ptr @weak_name(ptr %p) ret void }  ; want: !nounwind, !%p captures
define void @via_ifunc(ptr %p) { call ptr @chosen(ptr %p) ret void }          ; want: !nounwind, !%p captures
define void @via_promise(ptr %p) { call ptr @promises(ptr %p) ret void }      ; want: nounwind, !%p captures

; The operands of a call of another type do not line up with the parameters.
define void @keeps_second(ptr %a, ptr %b) { store ptr %b, ptr @kept ret void }
define void @mismatched(ptr %p) { call void @keeps_second(ptr %p, i32 0, i32 0) ret void }    ; want: !%p captures
@kept = global ptr null
