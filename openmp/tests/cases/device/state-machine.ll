; run: openmp-opt<allow=state-machine>

target triple = "nvptx64-nvidia-cuda"

%Configuration = type { i8, i8, i8, i32, i32, i32, i32 }
%Environment = type { %Configuration }

define internal void @region(ptr %tid, ptr %bound) {
  ret void
}

define internal void @first(i16 %level, i32 %id) {
  call void @region(ptr null, ptr null)
  ret void
}

define internal void @second(i16 %level, i32 %id) {
  call void @region(ptr null, ptr null)
  ret void
}

; No worker is ever needed.
@idle.env = constant %Environment { %Configuration { i8 1, i8 1, i8 1, i32 1, i32 128, i32 0, i32 0 } }    ; has: { i8 0,

define ptx_kernel void @idle(ptr %p) {    ; lacks: kernel_parallel
  %id = call i32 @__kmpc_target_init(ptr @idle.env, ptr null)
  %is_user = icmp eq i32 %id, -1
  br i1 %is_user, label %user, label %exit
user:
  call void @serial()
  call void @__kmpc_target_deinit()
  br label %exit
exit:
  ret void
}

; Every region is known.
@closed.env = constant %Environment { %Configuration { i8 1, i8 1, i8 1, i32 1, i32 128, i32 0, i32 0 } }    ; has: { i8 0,

define ptx_kernel void @closed(ptr %p) {    ; has: call void @first(i16 0, i32 %id) ; has: @first.ID ; lacks: call void %
  %id = call i32 @__kmpc_target_init(ptr @closed.env, ptr null)
  %is_user = icmp eq i32 %id, -1
  br i1 %is_user, label %user, label %exit
user:
  call void @serial()
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr @first, ptr null, i64 0, i32 0)
  call void @__kmpc_target_deinit()
  br label %exit
exit:
  ret void
}

; The callee may start others.
@open.env = constant %Environment { %Configuration { i8 1, i8 1, i8 1, i32 1, i32 128, i32 0, i32 0 } }    ; has: { i8 0,

define ptx_kernel void @open(ptr %p) {    ; has: call void @second(i16 0, i32 %id) ; has: call void %
  %id = call i32 @__kmpc_target_init(ptr @open.env, ptr null)
  %is_user = icmp eq i32 %id, -1
  br i1 %is_user, label %user, label %exit
user:
  call void @unknown()
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr @second, ptr null, i64 0, i32 0)
  call void @__kmpc_target_deinit()
  br label %exit
exit:
  ret void
}

; No region is known, so the runtime's machine is as good.
@blind.env = constant %Environment { %Configuration { i8 1, i8 1, i8 1, i32 1, i32 128, i32 0, i32 0 } }    ; has: { i8 1,

define ptx_kernel void @blind(ptr %p) {    ; lacks: kernel_parallel
  %id = call i32 @__kmpc_target_init(ptr @blind.env, ptr null)
  %is_user = icmp eq i32 %id, -1
  br i1 %is_user, label %user, label %exit
user:
  call void @unknown()
  call void @__kmpc_target_deinit()
  br label %exit
exit:
  ret void
}

; Any kernel may get here, and call the wrapper through its address.
define void @exported() {    ; lacks: .ID
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr @second, ptr null, i64 0, i32 0)
  ret void
}

declare i32 @__kmpc_target_init(ptr, ptr)
declare void @__kmpc_target_deinit()
declare void @__kmpc_parallel_60(ptr, i32, i32, i32, i32, ptr, ptr, ptr, i64, i32)
declare void @unknown()
declare void @serial() "llvm.assume"="omp_no_parallelism"

!llvm.module.flags = !{!0, !1}
!0 = !{i32 7, !"openmp", i32 51}
!1 = !{i32 7, !"openmp-device", i32 51}
