; run: openmp-opt<allow=spmd>

target triple = "nvptx64-nvidia-cuda"

%Configuration = type { i8, i8, i8, i32, i32, i32, i32 }
%Environment = type { %Configuration }

define internal void @region(ptr %tid, ptr %bound) {
  ret void
}

define internal void @waits(ptr %tid, ptr %bound) {
  call void @__kmpc_barrier(ptr null, i32 0)
  ret void
}

; The callee may start a region.
@unseen.env = constant %Environment { %Configuration { i8 1, i8 1, i8 1, i32 1, i32 128, i32 0, i32 0 } }    ; has: i8 1, i32

define ptx_kernel void @unseen(ptr %p) {
  %id = call i32 @__kmpc_target_init(ptr @unseen.env, ptr null)
  %is_user = icmp eq i32 %id, -1
  br i1 %is_user, label %user, label %exit
user:
  call void @unknown()
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr null, i64 0, i32 0)
  call void @__kmpc_target_deinit()
  br label %exit
exit:
  ret void
}

; The call would update one thread's copy of the slot.
@lends.env = constant %Environment { %Configuration { i8 1, i8 1, i8 1, i32 1, i32 128, i32 0, i32 0 } }    ; has: i8 1, i32

define ptx_kernel void @lends(ptr %p) {
  %slot = alloca i32
  %id = call i32 @__kmpc_target_init(ptr @lends.env, ptr null)
  %is_user = icmp eq i32 %id, -1
  br i1 %is_user, label %user, label %exit
user:
  call void @tally(ptr %slot)
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr null, i64 0, i32 0)
  call void @__kmpc_target_deinit()
  br label %exit
exit:
  ret void
}

; A later write through the stored pointer would be taken for one to shared memory.
@leaks.env = constant %Environment { %Configuration { i8 1, i8 1, i8 1, i32 1, i32 128, i32 0, i32 0 } }    ; has: i8 1, i32

define ptx_kernel void @leaks(ptr %p) {
  %slot = alloca i32
  %id = call i32 @__kmpc_target_init(ptr @leaks.env, ptr null)
  %is_user = icmp eq i32 %id, -1
  br i1 %is_user, label %user, label %exit
user:
  store ptr %slot, ptr %p
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr null, i64 0, i32 0)
  call void @__kmpc_target_deinit()
  br label %exit
exit:
  ret void
}

; The store needs a guard in one case, and must have none in the other.
@mixed.env = constant %Environment { %Configuration { i8 1, i8 1, i8 1, i32 1, i32 128, i32 0, i32 0 } }    ; has: i8 1, i32

define ptx_kernel void @mixed(ptr %p) {
  %slot = alloca i32
  %id = call i32 @__kmpc_target_init(ptr @mixed.env, ptr null)
  %is_user = icmp eq i32 %id, -1
  br i1 %is_user, label %user, label %exit
user:
  %c = load i1, ptr %p
  %q = select i1 %c, ptr %slot, ptr %p
  store i32 1, ptr %q
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr null, i64 0, i32 0)
  call void @__kmpc_target_deinit()
  br label %exit
exit:
  ret void
}

; The barrier would wait for threads that are not in the team.
@part.env = constant %Environment { %Configuration { i8 1, i8 1, i8 1, i32 1, i32 128, i32 0, i32 0 } }    ; has: i8 1, i32

define ptx_kernel void @part(ptr %p) {
  %id = call i32 @__kmpc_target_init(ptr @part.env, ptr null)
  %is_user = icmp eq i32 %id, -1
  br i1 %is_user, label %user, label %exit
user:
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 32, i32 -1, ptr @waits, ptr null, ptr null, i64 0, i32 0)
  call void @__kmpc_target_deinit()
  br label %exit
exit:
  ret void
}

define ptx_kernel void @stub(ptr %p) {
  call void @shared(ptr %p)
  ret void
}

define void @other(ptr %p) {
  call void @shared(ptr %p)
  ret void
}

; Not only its stub calls it.
@shared.env = constant %Environment { %Configuration { i8 1, i8 1, i8 1, i32 1, i32 128, i32 0, i32 0 } }    ; has: i8 1, i32

define internal void @shared(ptr %p) {
  %id = call i32 @__kmpc_target_init(ptr @shared.env, ptr null)
  %is_user = icmp eq i32 %id, -1
  br i1 %is_user, label %user, label %exit
user:
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr null, i64 0, i32 0)
  call void @__kmpc_target_deinit()
  br label %exit
exit:
  ret void
}

; After a false `if` the runtime starts no team, so one thread would wait for the block.
@after_if.env = constant %Environment { %Configuration { i8 1, i8 1, i8 1, i32 1, i32 128, i32 0, i32 0 } }    ; has: i8 1, i32

define ptx_kernel void @after_if(ptr %p) {
  %id = call i32 @__kmpc_target_init(ptr @after_if.env, ptr null)
  %is_user = icmp eq i32 %id, -1
  br i1 %is_user, label %user, label %exit
user:
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 0, i32 -1, i32 -1, ptr @region, ptr null, ptr null, i64 0, i32 0)
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @waits, ptr null, ptr null, i64 0, i32 0)
  call void @__kmpc_target_deinit()
  br label %exit
exit:
  ret void
}

; Here all of them are.
@whole.env = constant %Environment { %Configuration { i8 1, i8 1, i8 1, i32 1, i32 128, i32 0, i32 0 } }    ; has: i8 3, i32

define ptx_kernel void @whole(ptr %p) {
  %id = call i32 @__kmpc_target_init(ptr @whole.env, ptr null)
  %is_user = icmp eq i32 %id, -1
  br i1 %is_user, label %user, label %exit
user:
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 128, i32 -1, ptr @waits, ptr null, ptr null, i64 0, i32 0)
  call void @__kmpc_target_deinit()
  br label %exit
exit:
  ret void
}

declare i32 @__kmpc_target_init(ptr, ptr)
declare void @__kmpc_target_deinit()
declare void @__kmpc_parallel_60(ptr, i32, i32, i32, i32, ptr, ptr, ptr, i64, i32)
declare void @__kmpc_barrier(ptr, i32)
declare void @unknown()
declare void @tally(ptr captures(none)) "llvm.assume"="omp_no_openmp"

!llvm.module.flags = !{!0, !1}
!0 = !{i32 7, !"openmp", i32 51}
!1 = !{i32 7, !"openmp-device", i32 51}
