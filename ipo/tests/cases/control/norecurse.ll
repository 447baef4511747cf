; run: attributor-light
declare void @unknown()
declare void @stays_out() nocallback
declare void @on_no_cycle() norecurse
declare !callback !0 void @broker(ptr)
@table = global ptr @taken
@other_name = alias void (), ptr @aliased

define void @leaf() { ret void }                                        ; want: norecurse
define void @calls_leaf() { call void @leaf() ret void }                ; want: norecurse
define void @itself() { call void @itself() ret void }                  ; want: !norecurse
define void @ping() { call void @pong() ret void }                      ; want: !norecurse
define void @pong() { call void @ping() ret void }                      ; want: !norecurse
define void @above_cycle() { call void @ping() ret void }               ; want: norecurse
define void @calls_unknown() { call void @unknown() ret void }          ; want: !norecurse
define void @no_callback() { call void @stays_out() ret void }          ; want: norecurse
define void @calls_stated() { call void @on_no_cycle() ret void }       ; want: norecurse
define void @indirect(ptr %f) { call void %f() ret void }               ; want: !norecurse
define void @assembly() { call void asm "", ""() ret void }             ; want: !norecurse
define void @wrong_type() { call void @wrong_type(i32 0) ret void }     ; want: !norecurse
define weak void @replaceable() { ret void }                            ; want: !norecurse
define void @calls_replaceable() { call void @replaceable() ret void }  ; want: !norecurse

; Unknown code can call only what escapes.
define internal void @hidden() { call void @unknown() ret void }        ; want: norecurse
define internal void @taken() { call void @unknown() ret void }         ; want: !norecurse
define internal void @aliased() { call void @unknown() ret void }       ; want: !norecurse
define internal void @brokered() { call void @unknown() ret void }      ; want: !norecurse
define internal void @below_open() { call void @unknown() ret void }    ; want: !norecurse
define void @open() { call void @below_open() ret void }                ; want: !norecurse
define void @main() norecurse {
  call void @hidden()
  call void @taken()
  call void @aliased()
  call void @broker(ptr @brokered)
  ret void
}

!0 = !{!1}
!1 = !{i64 0, i1 false}
