; run: openmp-opt
; has: call i32 @__kmpc_master(
; has: call void @__kmpc_barrier(

define i32 @three(ptr %p) {                     ; has: ptr @works.merged ; lacks: ptr @works, ; lacks: lifetime
  %slot = alloca i32
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr null, i32 1, ptr @works, ptr %p)
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr null, i32 1, ptr @works, ptr %p)
  %v = load i32, ptr %p
  %next = add i32 %v, 1                         ; has: %next = load i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  store i32 %next, ptr %slot
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr null, i32 1, ptr @works, ptr %slot)
  call void @llvm.lifetime.end.p0(ptr %slot)
  ret i32 %next
}

define void @call_between(ptr %p) {
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr null, i32 1, ptr @works, ptr %p)    ; lacks: merged
  call void @unknown()
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr null, i32 1, ptr @works, ptr %p)
  ret void
}

define void @query_between(ptr %p) {
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr null, i32 1, ptr @works, ptr %p)    ; lacks: merged
  call i32 @omp_get_level()
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr null, i32 1, ptr @works, ptr %p)
  ret void
}

define void @volatile_between(ptr %p) {
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr null, i32 1, ptr @works, ptr %p)    ; lacks: merged
  store volatile i32 0, ptr %p
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr null, i32 1, ptr @works, ptr %p)
  ret void
}

define void @clause(ptr %p) {
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr null, i32 1, ptr @works, ptr %p)    ; lacks: merged
  call void @__kmpc_push_num_threads(ptr null, i32 0, i32 2)
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr null, i32 1, ptr @works, ptr %p)
  ret void
}

define void @sets_a_control_variable(ptr %p) {
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr null, i32 1, ptr @sets, ptr %p)    ; lacks: merged
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr null, i32 1, ptr @works, ptr %p)
  ret void
}

define void @may_set_one(ptr %p) {
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr null, i32 1, ptr @calls_unknown, ptr %p)    ; lacks: merged
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr null, i32 1, ptr @works, ptr %p)
  ret void
}

define void @is_cancelled(ptr %p) {
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr null, i32 1, ptr @works, ptr %p)    ; lacks: merged
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr null, i32 1, ptr @cancels, ptr %p)
  ret void
}

define internal void @works(ptr %id, ptr %bound, ptr %p) {
  atomicrmw add ptr %p, i32 1 monotonic
  ret void
}

define internal void @sets(ptr %id, ptr %bound, ptr %p) {
  call void @omp_set_num_threads(i32 2)
  ret void
}

define internal void @calls_unknown(ptr %id, ptr %bound, ptr %p) {
  call void @unknown()
  ret void
}

define internal void @cancels(ptr %id, ptr %bound, ptr %p) {
  call i32 @__kmpc_cancel(ptr null, i32 0, i32 1)
  ret void
}

declare void @unknown()
declare i32 @omp_get_level()
declare void @omp_set_num_threads(i32)
declare i32 @__kmpc_cancel(ptr, i32, i32)
declare void @__kmpc_push_num_threads(ptr, i32, i32)
declare !callback !1 void @__kmpc_fork_call(ptr, i32, ptr, ...)

!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp", i32 51}
!1 = !{!2}
!2 = !{i64 2, i64 -1, i64 -1, i1 true}
