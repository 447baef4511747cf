; run: openmp-opt<allow=barriers>

target triple = "nvptx64-nvidia-cuda"

%Configuration = type { i8, i8, i8, i32, i32, i32, i32 }
%Environment = type { %Configuration }

; Nothing comes before the first ones, or after the last.
define ptx_kernel void @ends(ptr %p, i1 %c) {    ; lacks: sync_block ; lacks: fence
  fence seq_cst
  call void @ompx_sync_block_acq_rel()
  store i32 1, ptr %p
  call void @ompx_sync_block_acq_rel()
  fence seq_cst
  ret void
}

; One of the two stays.
define ptx_kernel void @between(ptr %p, i1 %c) {    ; has: sync_block
  store i32 1, ptr %p
  call void @ompx_sync_block_acq_rel()
  call void @ompx_sync_block_acq_rel()
  %v = load i32, ptr %p
  ret void
}

; The fence orders two accesses.
define ptx_kernel void @fenced(ptr %p, i1 %c) {    ; has: fence
  store i32 1, ptr %p
  fence seq_cst
  %v = load i32, ptr %p
  ret void
}

; No other thread sees a slot.
define ptx_kernel void @slot(ptr %p, i1 %c) {    ; lacks: sync_block
  %slot = alloca i32
  store i32 1, ptr %slot
  call void @ompx_sync_block_acq_rel()
  %v = load i32, ptr %p
  ret void
}

; Some thread may write.
define ptx_kernel void @one_path(ptr %p, i1 %c) {    ; has: sync_block
  br i1 %c, label %write, label %join
write:
  store i32 1, ptr %p
  br label %join
join:
  call void @ompx_sync_block_acq_rel()
  %v = load i32, ptr %p
  ret void
}

; Its callers are not known.
define void @helper() {    ; has: sync_block
  call void @ompx_sync_block_acq_rel()
  ret void
}

define internal void @last(ptr %tid, ptr %bound, ptr %p) {    ; lacks: __kmpc_barrier
  store i32 1, ptr %p
  call void @__kmpc_barrier(ptr null, i32 0)
  ret void
}

define internal void @middle(ptr %tid, ptr %bound, ptr %p) {    ; has: __kmpc_barrier
  store i32 1, ptr %p
  call void @__kmpc_barrier(ptr null, i32 0)
  %v = load i32, ptr %p
  ret void
}

; A region ends with a barrier of its team.
@regions.env = constant %Environment { %Configuration { i8 1, i8 1, i8 1, i32 1, i32 128, i32 0, i32 0 } }

define ptx_kernel void @regions(ptr %p) {
  %id = call i32 @__kmpc_target_init(ptr @regions.env, ptr null)
  %is_user = icmp eq i32 %id, -1
  br i1 %is_user, label %user, label %exit
user:
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @last, ptr null, ptr null, i64 0, i32 0)
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @middle, ptr null, ptr null, i64 0, i32 0)
  call void @__kmpc_target_deinit()
  br label %exit
exit:
  ret void
}

declare i32 @__kmpc_target_init(ptr, ptr)
declare void @__kmpc_target_deinit()
declare void @__kmpc_parallel_60(ptr, i32, i32, i32, i32, ptr, ptr, ptr, i64, i32)
declare void @__kmpc_barrier(ptr, i32)
declare void @ompx_sync_block_acq_rel()

!llvm.module.flags = !{!0, !1}
!0 = !{i32 7, !"openmp", i32 51}
!1 = !{i32 7, !"openmp-device", i32 51}
