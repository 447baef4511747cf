; run: openmp-opt<allow=spmd>

target triple = "nvptx64-nvidia-cuda"

%Configuration = type { i8, i8, i8, i32, i32, i32, i32 }
%Environment = type { %Configuration }

define internal void @region(ptr %tid, ptr %bound) {
  ret void
}

; With no effect there is nothing to guard.
@pure.env = constant %Environment { %Configuration { i8 1, i8 1, i8 1, i32 1, i32 128, i32 0, i32 0 } }    ; has: i8 3, i32

define ptx_kernel void @pure(ptr %p) {    ; lacks: get_hardware_thread_id ; lacks: barrier_simple_spmd
  %id = call i32 @__kmpc_target_init(ptr @pure.env, ptr null)
  %is_user = icmp eq i32 %id, -1
  br i1 %is_user, label %user, label %exit
user:
  %v = load i32, ptr %p
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 %v, i32 -1, ptr @region, ptr null, ptr null, i64 0, i32 0)
  call void @__kmpc_target_deinit()
  br label %exit
exit:
  ret void
}

; It gets a barrier, across which another thread writes through the second pointer.
define internal void @both(ptr noalias %own, ptr noalias %team) nosync memory(argmem: readwrite) {    ; want: convergent, !nosync, %own noalias, !%team noalias ; lacks: memory(
  %v = load i32, ptr %team
  store i32 0, ptr %team
  store i32 %v, ptr %own
  ret void
}

; All threads must fill their slots, so the guard goes inside the callee.
@enters.env = constant %Environment { %Configuration { i8 1, i8 1, i8 1, i32 1, i32 128, i32 0, i32 0 } }    ; has: i8 3, i32

define ptx_kernel void @enters(ptr %p) {    ; lacks: get_hardware_thread_id
  %slot = alloca i32
  %id = call i32 @__kmpc_target_init(ptr @enters.env, ptr null)
  %is_user = icmp eq i32 %id, -1
  br i1 %is_user, label %user, label %exit
user:
  call void @both(ptr %slot, ptr %p)
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr null, i64 0, i32 0)
  call void @__kmpc_target_deinit()
  br label %exit
exit:
  ret void
}

; Only the guarded thread needs the value, and the region's barrier publishes the store.
@copy.env = constant %Environment { %Configuration { i8 1, i8 1, i8 1, i32 1, i32 128, i32 0, i32 0 } }    ; has: i8 3, i32

define ptx_kernel void @copy(ptr %p) {    ; has: get_hardware_thread_id ; lacks: barrier_simple_spmd
  %id = call i32 @__kmpc_target_init(ptr @copy.env, ptr null)
  %is_user = icmp eq i32 %id, -1
  br i1 %is_user, label %user, label %exit
user:
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr null, i64 0, i32 0)
  call void @__kmpc_target_deinit()
  br label %exit
exit:
  ret void
}

; All threads need the old value, so all must have read it before the store.
@read_then_write.env = constant %Environment { %Configuration { i8 1, i8 1, i8 1, i32 1, i32 128, i32 0, i32 0 } }    ; has: i8 3, i32

define ptx_kernel void @read_then_write(ptr %p) {    ; has: barrier_simple_spmd ; lacks: @broadcast
  %id = call i32 @__kmpc_target_init(ptr @read_then_write.env, ptr null)
  %is_user = icmp eq i32 %id, -1
  br i1 %is_user, label %user, label %exit
user:
  %v = load i32, ptr %p
  store i32 0, ptr %p
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 %v, i32 -1, ptr @region, ptr null, ptr null, i64 0, i32 0)
  call void @__kmpc_target_deinit()
  br label %exit
exit:
  ret void
}

; One thread draws the value, and all need it.
@ticket.env = constant %Environment { %Configuration { i8 1, i8 1, i8 1, i32 1, i32 128, i32 0, i32 0 } }    ; has: i8 3, i32

define ptx_kernel void @ticket(ptr %p) {    ; has: barrier_simple_spmd ; has: @broadcast
  %id = call i32 @__kmpc_target_init(ptr @ticket.env, ptr null)
  %is_user = icmp eq i32 %id, -1
  br i1 %is_user, label %user, label %exit
user:
  %v = atomicrmw add ptr %p, i32 1 monotonic
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 %v, i32 -1, ptr @region, ptr null, ptr null, i64 0, i32 0)
  call void @__kmpc_target_deinit()
  br label %exit
exit:
  ret void
}

; A call that uses no OpenMP is made by one thread.
@guardable.env = constant %Environment { %Configuration { i8 1, i8 1, i8 1, i32 1, i32 128, i32 0, i32 0 } }    ; has: i8 3, i32

define ptx_kernel void @guardable(ptr %p) {    ; has: get_hardware_thread_id
  %id = call i32 @__kmpc_target_init(ptr @guardable.env, ptr null)
  %is_user = icmp eq i32 %id, -1
  br i1 %is_user, label %user, label %exit
user:
  call void @tally(ptr %p)
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr null, i64 0, i32 0)
  call void @__kmpc_target_deinit()
  br label %exit
exit:
  ret void
}

; A call that all threads may make needs no guard.
@promised.env = constant %Environment { %Configuration { i8 1, i8 1, i8 1, i32 1, i32 128, i32 0, i32 0 } }    ; has: i8 3, i32

define ptx_kernel void @promised(ptr %p) {    ; lacks: get_hardware_thread_id
  %id = call i32 @__kmpc_target_init(ptr @promised.env, ptr null)
  %is_user = icmp eq i32 %id, -1
  br i1 %is_user, label %user, label %exit
user:
  call void @amenable()
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr null, i64 0, i32 0)
  call void @__kmpc_target_deinit()
  br label %exit
exit:
  ret void
}

; Where the runtime starts no team, one thread runs the region.
@conditional.env = constant %Environment { %Configuration { i8 1, i8 1, i8 1, i32 1, i32 128, i32 0, i32 0 } }    ; has: i8 3, i32

define ptx_kernel void @conditional(ptr %p) {    ; has: @region.once
  %id = call i32 @__kmpc_target_init(ptr @conditional.env, ptr null)
  %is_user = icmp eq i32 %id, -1
  br i1 %is_user, label %user, label %exit
user:
  %c = load i32, ptr %p
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 %c, i32 -1, i32 -1, ptr @region, ptr null, ptr null, i64 0, i32 0)
  call void @__kmpc_target_deinit()
  br label %exit
exit:
  ret void
}

define ptx_kernel void @stub(ptr %p) {
  call void @debug(ptr %p)
  ret void
}

; With debug information, the kernel is a stub that calls its code.
@debug.env = constant %Environment { %Configuration { i8 1, i8 1, i8 1, i32 1, i32 128, i32 0, i32 0 } }    ; has: i8 3, i32

define internal void @debug(ptr %p) {    ; has: get_hardware_thread_id
  %id = call i32 @__kmpc_target_init(ptr @debug.env, ptr null)
  %is_user = icmp eq i32 %id, -1
  br i1 %is_user, label %user, label %exit
user:
  store i32 0, ptr %p
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr null, i64 0, i32 0)
  call void @__kmpc_target_deinit()
  br label %exit
exit:
  ret void
}

; After a false `if` it starts none for any region.
@after_if.env = constant %Environment { %Configuration { i8 1, i8 1, i8 1, i32 1, i32 128, i32 0, i32 0 } }    ; has: i8 3, i32

define ptx_kernel void @after_if(ptr %p) {    ; lacks: ptr @region,
  %id = call i32 @__kmpc_target_init(ptr @after_if.env, ptr null)
  %is_user = icmp eq i32 %id, -1
  br i1 %is_user, label %user, label %exit
user:
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 0, i32 -1, i32 -1, ptr @region, ptr null, ptr null, i64 0, i32 0)
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr null, ptr null, i64 0, i32 0)
  call void @__kmpc_target_deinit()
  br label %exit
exit:
  ret void
}

; With no region, the other threads leave.
@alone.env = constant %Environment { %Configuration { i8 1, i8 1, i8 1, i32 1, i32 128, i32 0, i32 0 } }    ; has: i8 3, i32

define ptx_kernel void @alone(ptr %p) {    ; has: get_hardware_thread_id ; lacks: barrier_simple_spmd
  %id = call i32 @__kmpc_target_init(ptr @alone.env, ptr null)
  %is_user = icmp eq i32 %id, -1
  br i1 %is_user, label %user, label %exit
user:
  call void @tally(ptr %p)
  call void @__kmpc_target_deinit()
  br label %exit
exit:
  ret void
}

declare i32 @__kmpc_target_init(ptr, ptr)
declare void @__kmpc_target_deinit()
declare void @__kmpc_parallel_60(ptr, i32, i32, i32, i32, ptr, ptr, ptr, i64, i32)
declare void @tally(ptr captures(none)) "llvm.assume"="omp_no_openmp"
declare void @amenable() "llvm.assume"="ompx_spmd_amenable"

!llvm.module.flags = !{!0, !1}
!0 = !{i32 7, !"openmp", i32 51}
!1 = !{i32 7, !"openmp-device", i32 51}
