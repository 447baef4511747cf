; run: openmp-opt<deny=deduplicate>
; run: openmp-opt-postlink<allow=merge-regions,forward-icvs>

define i32 @twice() {
  %a = call i32 @omp_get_level()
  %b = call i32 @omp_get_level()                ; has: %b = call
  %sum = add i32 %a, %b
  ret i32 %sum
}

declare i32 @omp_get_level()

!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp", i32 51}
