; run: openmp-opt
; run: openmp-opt-cgscc<allow=runtime-attributes>

declare i32 @omp_get_level()                    ; want: nounwind, willreturn, memory(inaccessiblemem: read)

declare void @omp_set_num_threads(i32)          ; want: nosync, memory(inaccessiblemem: readwrite)

declare void @__kmpc_barrier(ptr, i32)          ; want: convergent, nounwind, !nosync

; These have the names of runtime functions, and other types.
declare i64 @omp_get_thread_num()               ; want: !nounwind

declare i32 @omp_get_num_threads(...)           ; want: !nounwind

declare void @__kmpc_end_master(ptr)            ; want: !nounwind

!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp", i32 51}
