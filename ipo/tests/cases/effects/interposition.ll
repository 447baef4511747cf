; With semantic interposition, the dynamic linker may replace what is not `dso_local`.
; run: attributor-light
; run: attributor
define i32 @exported() { ret i32 1 }                            ; want: !nounwind
define dso_local i32 @local() { ret i32 1 }                     ; want: nounwind
define dso_local i32 @caller() { %r = call i32 @exported() ret i32 %r }   ; want: !nounwind ; has: ret i32 %r

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"SemanticInterposition", i32 1}
