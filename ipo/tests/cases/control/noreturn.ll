; run: attributor-light
declare void @unknown()
declare void @exit() noreturn
declare i32 @personality(...)

define void @returns() { ret void }                                     ; want: !noreturn
define void @exits() { call void @exit() ret void }                     ; want: noreturn, !willreturn
define void @relays() { call void @exits() ret void }                   ; want: noreturn
define void @marked_call() { call void @unknown() noreturn ret void }   ; want: noreturn
define void @calls_unknown() { call void @unknown() ret void }          ; want: !noreturn
define void @spins() { br label %again again: br label %again }         ; want: noreturn, !willreturn
define void @recurs() { call void @recurs() ret void }                  ; want: noreturn, !willreturn
define weak void @replaceable() { call void @exit() unreachable }       ; want: !noreturn
define void @calls_replaceable() { call void @replaceable() ret void }  ; want: !noreturn

; The assembly returns unseen.
define void @naked() naked { call void asm sideeffect "ret", ""() unreachable }   ; want: !noreturn, !nounwind
define void @calls_naked() { call void @naked() ret void }              ; want: !noreturn

define void @recurs_sometimes(i1 %again) {                              ; want: !noreturn
  br i1 %again, label %recur, label %leave
recur:
  call void @recurs_sometimes(i1 false)
  ret void
leave:
  ret void
}

define void @returns_from_handler() personality ptr @personality {      ; want: !noreturn
  invoke void @exit() to label %never unwind label %pad
never:
  unreachable
pad:
  landingpad { ptr, i32 } catch ptr null
  ret void
}

define void @assembly_jumps() {                                         ; want: !noreturn
  callbr void asm "", "!i"() to label %never [label %out]
never:
  unreachable
out:
  ret void
}
