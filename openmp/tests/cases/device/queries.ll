; run: openmp-opt<allow=internalize,fold-queries,kernel-info>

target triple = "nvptx64-nvidia-cuda"

%Configuration = type { i8, i8, i8, i32, i32, i32, i32 }
%Environment = type { %Configuration }

; It runs at two levels.
define internal void @both(ptr %p) {    ; has: omp_get_level
  %omp_get_level = call i32 @omp_get_level()
  store i32 %omp_get_level, ptr %p
  ret void
}

; Other modules may call this, but the kernel calls a copy.
define void @exported(ptr %p) {    ; has: omp_get_level
  %omp_get_level = call i32 @omp_get_level()
  store i32 %omp_get_level, ptr %p
  ret void
}

define weak void @replaceable() {
  ret void
}

define internal void @region(ptr %tid, ptr %bound) {    ; has: store i32 1, ; has: call i32 @omp_get_thread_num
  %p = load ptr, ptr %bound
  call void @both(ptr %p)
  %omp_get_level = call i32 @omp_get_level()
  store i32 %omp_get_level, ptr %p
  %omp_get_thread_num = call i32 @omp_get_thread_num()
  store i32 %omp_get_thread_num, ptr %p
  ret void
}

define internal void @outer(ptr %tid, ptr %bound) {
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @inner, ptr null, ptr null, i64 0, i32 0)
  ret void
}

define internal void @inner(ptr %tid, ptr %bound) {
  ret void
}

; No region nests.
@flat.env = constant %Environment { %Configuration { i8 1, i8 1, i8 1, i32 1, i32 128, i32 0, i32 0 } }    ; has: { i8 1, i8 0,

define ptx_kernel void @flat(ptr %p) {    ; has: store i32 0, ; has: store i8 0, ; has: @exported.internalized
  %id = call i32 @__kmpc_target_init(ptr @flat.env, ptr null)
  %is_user = icmp eq i32 %id, -1
  br i1 %is_user, label %user, label %exit
user:
  call void @both(ptr %p)
  call void @exported(ptr %p)
  %omp_get_thread_num = call i32 @omp_get_thread_num()
  store i32 %omp_get_thread_num, ptr %p
  %kmpc_is_spmd_exec_mode = call i8 @__kmpc_is_spmd_exec_mode()
  store i8 %kmpc_is_spmd_exec_mode, ptr %p
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr null, i64 0, i32 0)
  call void @__kmpc_target_deinit()
  br label %exit
exit:
  ret void
}

; One does, and a launch may use fewer threads than the limit.
@nests.env = constant %Environment { %Configuration { i8 0, i8 1, i8 2, i32 1, i32 128, i32 0, i32 0 } }    ; has: { i8 0, i8 1,

define ptx_kernel void @nests(ptr %p) {    ; has: call i32 @__kmpc_get_hardware_num_threads_in_block ; has: store i8 1,
  %id = call i32 @__kmpc_target_init(ptr @nests.env, ptr null)
  %is_user = icmp eq i32 %id, -1
  br i1 %is_user, label %user, label %exit
user:
  %kmpc_get_hardware_num_threads_in_block = call i32 @__kmpc_get_hardware_num_threads_in_block()
  store i32 %kmpc_get_hardware_num_threads_in_block, ptr %p
  %kmpc_is_spmd_exec_mode = call i8 @__kmpc_is_spmd_exec_mode()
  store i8 %kmpc_is_spmd_exec_mode, ptr %p
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @outer, ptr null, ptr null, i64 0, i32 0)
  call void @__kmpc_target_deinit()
  br label %exit
exit:
  ret void
}

; Both bounds agree. The weak function may be replaced with one that nests.
@exact.env = constant %Environment { %Configuration { i8 0, i8 1, i8 2, i32 64, i32 64, i32 0, i32 0 } }    ; has: { i8 0, i8 1,

define ptx_kernel void @exact(ptr %p) {    ; has: store i32 64, ; has: call void @replaceable()
  %id = call i32 @__kmpc_target_init(ptr @exact.env, ptr null)
  %is_user = icmp eq i32 %id, -1
  br i1 %is_user, label %user, label %exit
user:
  %kmpc_get_hardware_num_threads_in_block = call i32 @__kmpc_get_hardware_num_threads_in_block()
  store i32 %kmpc_get_hardware_num_threads_in_block, ptr %p
  call void @replaceable()
  call void @__kmpc_target_deinit()
  br label %exit
exit:
  ret void
}

declare i32 @__kmpc_target_init(ptr, ptr)
declare void @__kmpc_target_deinit()
declare void @__kmpc_parallel_60(ptr, i32, i32, i32, i32, ptr, ptr, ptr, i64, i32)
declare i32 @omp_get_level()
declare i32 @omp_get_thread_num()
declare i8 @__kmpc_is_spmd_exec_mode()
declare i32 @__kmpc_get_hardware_num_threads_in_block()

!llvm.module.flags = !{!0, !1}
!0 = !{i32 7, !"openmp", i32 51}
!1 = !{i32 7, !"openmp-device", i32 51}
