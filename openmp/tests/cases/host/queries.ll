; run: openmp-opt
; run: openmp-opt-cgscc

define i32 @twice() {
  %a = call i32 @omp_get_level()
  call void @unknown()
  %b = call i32 @omp_get_level()                ; lacks: %b
  %sum = add i32 %a, %b                         ; has: add i32 %a, %a
  ret i32 %sum
}

define i32 @in_both_arms(i1 %c) {
  br i1 %c, label %left, label %right
left:
  %a = call i32 @omp_get_thread_num()
  br label %done
right:
  %b = call i32 @omp_get_thread_num()
  br label %done
done:
  %r = phi i32 [ %a, %left ], [ %b, %right ]    ; lacks: %b
  ret i32 %r
}

define i32 @local_idents(i1 %c) {
  br i1 %c, label %left, label %right
left:
  %ident = alloca i32
  %a = call i32 @__kmpc_global_thread_num(ptr %ident)
  %b = call i32 @__kmpc_global_thread_num(ptr null)
  ret i32 %b                                    ; has: ret i32 %a
right:
  %d = call i32 @__kmpc_global_thread_num(ptr null)
  ret i32 %d                                    ; has: ret i32 %d
}

define i32 @arguments(i32 %level) {
  %a = call i32 @omp_get_team_size(i32 %level)
  %b = call i32 @omp_get_team_size(i32 0)       ; has: %b = call
  %c = call i32 @omp_get_team_size(i32 %level)  ; lacks: %c
  %ab = add i32 %a, %b
  %sum = add i32 %ab, %c
  ret i32 %sum
}

define i32 @enters_a_region() {
  %id = call i32 @__kmpc_global_thread_num(ptr null)
  %a = call i32 @omp_get_level()
  call void @__kmpc_serialized_parallel(ptr null, i32 %id)
  %b = call i32 @omp_get_level()                ; has: %b = call
  %again = call i32 @__kmpc_global_thread_num(ptr null)     ; lacks: %again
  call void @__kmpc_end_serialized_parallel(ptr null, i32 %again)
  %sum = add i32 %a, %b
  ret i32 %sum
}

define i32 @may_change() {
  %a = call i32 @omp_get_max_threads()
  call void @unknown()
  %b = call i32 @omp_get_max_threads()          ; has: %b = call
  %sum = add i32 %a, %b
  ret i32 %sum
}

define i32 @not_optimized() noinline optnone {
  %a = call i32 @omp_get_level()
  %b = call i32 @omp_get_level()                ; has: %b = call
  ret i32 %b
}

define internal i32 @is_passed_the_id(i32 %id) {
  %own = call i32 @__kmpc_global_thread_num(ptr null)
  ret i32 %own                                  ; has: ret i32 %id
}

define internal i32 @is_also_passed_zero(i32 %id) {
  %own = call i32 @__kmpc_global_thread_num(ptr null)
  ret i32 %own                                  ; has: ret i32 %own
}

define i32 @has_other_callers(i32 %id) {
  %own = call i32 @__kmpc_global_thread_num(ptr null)
  ret i32 %own                                  ; has: ret i32 %own
}

define void @passes_the_id() {
  %id = call i32 @__kmpc_global_thread_num(ptr null)
  call i32 @is_passed_the_id(i32 %id)
  call i32 @is_also_passed_zero(i32 %id)
  call i32 @is_also_passed_zero(i32 0)
  call i32 @has_other_callers(i32 %id)
  ret void
}

declare void @unknown()
declare i32 @omp_get_level()
declare i32 @omp_get_thread_num()
declare i32 @omp_get_max_threads()
declare i32 @omp_get_team_size(i32)
declare i32 @__kmpc_global_thread_num(ptr)
declare void @__kmpc_serialized_parallel(ptr, i32)
declare void @__kmpc_end_serialized_parallel(ptr, i32)

!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp", i32 51}
