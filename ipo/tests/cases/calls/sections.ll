; A linker gives out the bounds of a section that is named like an identifier.
; run: internalize,attributor
define void @hook() section "hooks" { ret void }                    ; want: !gone

define internal void @local_hook() section "hooks" { ret void }     ; want: !gone

define void @cold() section ".text.unlikely" { ret void }           ; want: gone

define i32 @main() { ret i32 0 }
