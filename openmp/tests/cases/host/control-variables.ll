; run: openmp-opt<deny=delete-regions>

define i32 @read_back() {
  call void @omp_set_num_threads(i32 3)
  %n = call i32 @omp_get_max_threads()
  ret i32 %n                                    ; has: ret i32 3
}

define i32 @after_unknown_code() {
  call void @omp_set_num_threads(i32 3)
  call void @unknown()
  %n = call i32 @omp_get_max_threads()
  ret i32 %n                                    ; has: ret i32 %n
}

define i32 @after_a_promise() {
  call void @omp_set_num_threads(i32 3)
  call void @promises()
  %n = call i32 @omp_get_max_threads()
  ret i32 %n                                    ; has: ret i32 3
}

define i32 @after_a_region() {
  call void @omp_set_num_threads(i32 3)
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr null, i32 0, ptr @region)
  %n = call i32 @omp_get_max_threads()
  ret i32 %n                                    ; has: ret i32 3
}

define i32 @after_a_callee() {
  call void @omp_set_num_threads(i32 3)
  call void @sets_five()
  %n = call i32 @omp_get_max_threads()
  ret i32 %n                                    ; has: ret i32 5
}

define i32 @after_a_weak_callee() {
  call void @omp_set_num_threads(i32 3)
  call void @replaceable()
  %n = call i32 @omp_get_max_threads()
  ret i32 %n                                    ; has: ret i32 %n
}

define i32 @in_a_serialized_region() {
  call void @omp_set_num_threads(i32 3)
  call void @__kmpc_serialized_parallel(ptr null, i32 0)
  %n = call i32 @omp_get_max_threads()
  ret i32 %n                                    ; has: ret i32 %n
}

; The runtime clamps a count that is not positive.
define i32 @negative() {
  call void @omp_set_num_threads(i32 -1)
  %n = call i32 @omp_get_max_threads()
  ret i32 %n                                    ; has: ret i32 %n
}

define i32 @variable(i32 %count) {
  call void @omp_set_num_threads(i32 %count)
  %n = call i32 @omp_get_max_threads()
  ret i32 %n                                    ; has: ret i32 %n
}

define i32 @set_in_a_loop(i1 %c) {
entry:
  call void @omp_set_num_threads(i32 3)
  br label %loop
loop:
  %n = call i32 @omp_get_max_threads()
  call void @sets_five()
  br i1 %c, label %loop, label %done
done:
  ret i32 %n                                    ; has: ret i32 %n
}

define i32 @after_a_throw() personality ptr @unknown {
  invoke void @sets_five() to label %done unwind label %caught
caught:
  %pad = landingpad { ptr, i32 } catch ptr null
  %n = call i32 @omp_get_max_threads()
  ret i32 %n                                    ; has: ret i32 %n
done:
  ret i32 0
}

define internal i32 @callers_agree() {
  %n = call i32 @omp_get_max_threads()
  ret i32 %n                                    ; has: ret i32 2
}

define internal i32 @callers_differ() {
  %n = call i32 @omp_get_max_threads()
  ret i32 %n                                    ; has: ret i32 %n
}

define void @caller() {
  call void @omp_set_num_threads(i32 2)
  call i32 @callers_agree()
  call i32 @callers_differ()
  call i32 @callers_agree()
  call void @sets_five()
  call i32 @callers_differ()
  ret void
}

define internal void @region(ptr %id, ptr %bound) {
  %n = call i32 @omp_get_max_threads()          ; has: %n = call
  call void @omp_set_num_threads(i32 %n)
  ret void
}

define void @sets_five() {
  call void @unknown()
  call void @omp_set_num_threads(i32 5)
  ret void
}

define weak void @replaceable() {
  ret void
}

declare void @unknown()
declare void @promises() "llvm.assume"="omp_no_openmp"
declare void @omp_set_num_threads(i32)
declare i32 @omp_get_max_threads()
declare void @__kmpc_serialized_parallel(ptr, i32)
declare !callback !1 void @__kmpc_fork_call(ptr, i32, ptr, ...)

!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp", i32 51}
!1 = !{!2}
!2 = !{i64 2, i64 -1, i64 -1, i1 true}
