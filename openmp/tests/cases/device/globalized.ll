; run: openmp-opt

target triple = "nvptx64-nvidia-cuda"

%Configuration = type { i8, i8, i8, i32, i32, i32, i32 }
%Environment = type { %Configuration }

define internal void @reads(ptr %tid, ptr %bound, ptr %v) {
  %x = load i32, ptr %v
  ret void
}

define internal void @writes(ptr %tid, ptr %bound, ptr %v) {
  store i32 2, ptr %v
  ret void
}

; The callee keeps no copy.
define void @lent() {    ; has: alloca ; lacks: alloc_shared
  %v = call ptr @__kmpc_alloc_shared(i64 4)
  call void @lend(ptr %v)
  call void @__kmpc_free_shared(ptr %v, i64 4)
  ret void
}

; It may keep one, and any thread may run this.
define void @kept() {    ; has: alloc_shared
  %v = call ptr @__kmpc_alloc_shared(i64 4)
  call void @keep(ptr %v)
  call void @__kmpc_free_shared(ptr %v, i64 4)
  ret void
}

; The region only reads it, so each thread fills a copy.
@table.env = constant %Environment { %Configuration { i8 1, i8 1, i8 1, i32 1, i32 128, i32 0, i32 0 } }

define ptx_kernel void @table(ptr %p) {    ; has: alloca [4 x i8] ; lacks: _shared ; lacks: get_hardware_thread_id
  %args = alloca ptr
  %id = call i32 @__kmpc_target_init(ptr @table.env, ptr null)
  %is_user = icmp eq i32 %id, -1
  br i1 %is_user, label %user, label %exit
user:
  %v = call ptr @__kmpc_alloc_shared(i64 4)
  store i32 1, ptr %v
  store ptr %v, ptr %args
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @reads, ptr null, ptr %args, i64 1, i32 0)
  call void @__kmpc_free_shared(ptr %v, i64 4)
  call void @__kmpc_target_deinit()
  br label %exit
exit:
  ret void
}

; The region writes it, so the team has one.
@result.env = constant %Environment { %Configuration { i8 1, i8 1, i8 1, i32 1, i32 128, i32 0, i32 0 } }

define ptx_kernel void @result(ptr %p) {    ; has: @v_shared ; lacks: alloc_shared
  %args = alloca ptr
  %id = call i32 @__kmpc_target_init(ptr @result.env, ptr null)
  %is_user = icmp eq i32 %id, -1
  br i1 %is_user, label %user, label %exit
user:
  %v = call ptr @__kmpc_alloc_shared(i64 4)
  store i32 1, ptr %v
  store ptr %v, ptr %args
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @writes, ptr null, ptr %args, i64 1, i32 0)
  call void @__kmpc_free_shared(ptr %v, i64 4)
  call void @__kmpc_target_deinit()
  br label %exit
exit:
  ret void
}

; It does not fit in shared memory.
@large.env = constant %Environment { %Configuration { i8 1, i8 1, i8 1, i32 1, i32 128, i32 0, i32 0 } }

define ptx_kernel void @large(ptr %p) {    ; has: alloc_shared ; has: @broadcast
  %args = alloca ptr
  %id = call i32 @__kmpc_target_init(ptr @large.env, ptr null)
  %is_user = icmp eq i32 %id, -1
  br i1 %is_user, label %user, label %exit
user:
  %v = call ptr @__kmpc_alloc_shared(i64 50000)
  store i32 1, ptr %v
  store ptr %v, ptr %args
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @writes, ptr null, ptr %args, i64 1, i32 0)
  call void @__kmpc_free_shared(ptr %v, i64 50000)
  call void @__kmpc_target_deinit()
  br label %exit
exit:
  ret void
}

; Each live frame needs its own.
define internal void @descend() {    ; has: alloc_shared
  %v = call ptr @__kmpc_alloc_shared(i64 4)
  call void @keep(ptr %v)
  call void @descend()
  call void @__kmpc_free_shared(ptr %v, i64 4)
  ret void
}

; It stays generic.
@recursive.env = constant %Environment { %Configuration { i8 1, i8 1, i8 1, i32 1, i32 128, i32 0, i32 0 } }

define ptx_kernel void @recursive(ptr %p) {
  %id = call i32 @__kmpc_target_init(ptr @recursive.env, ptr null)
  %is_user = icmp eq i32 %id, -1
  br i1 %is_user, label %user, label %exit
user:
  call void @descend()
  call void @__kmpc_target_deinit()
  br label %exit
exit:
  ret void
}

declare i32 @__kmpc_target_init(ptr, ptr)
declare void @__kmpc_target_deinit()
declare void @__kmpc_parallel_60(ptr, i32, i32, i32, i32, ptr, ptr, ptr, i64, i32)
declare ptr @__kmpc_alloc_shared(i64)
declare void @__kmpc_free_shared(ptr, i64)
declare void @keep(ptr)
declare void @lend(ptr captures(none))

!llvm.module.flags = !{!0, !1}
!0 = !{i32 7, !"openmp", i32 51}
!1 = !{i32 7, !"openmp-device", i32 51}
