; run: openmp-opt
; run: openmp-opt-postlink

; Without the module flag, the name may be anyone's.
declare i32 @omp_get_level()                    ; want: !nounwind
