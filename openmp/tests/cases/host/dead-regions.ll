; run: openmp-opt<deny=merge-regions>

@total = global i32 0

define void @reads_only(ptr %p) {               ; lacks: __kmpc
  call void @__kmpc_push_num_threads(ptr null, i32 0, i32 5)
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr null, i32 1, ptr @reads, ptr %p)
  ret void
}

define void @writes_what_is_not_read() {        ; lacks: __kmpc
  %slot = alloca i32
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr null, i32 1, ptr @writes, ptr %slot)
  ret void
}

define i32 @writes_what_is_read() {             ; has: __kmpc_fork_call
  %slot = alloca i32
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr null, i32 1, ptr @writes, ptr %slot)
  %v = load i32, ptr %slot
  ret i32 %v
}

define void @writes_for_the_caller(ptr %p) {    ; has: __kmpc_fork_call
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr null, i32 1, ptr @writes, ptr %p)
  ret void
}

define void @writes_a_global() {                ; has: __kmpc_fork_call
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr null, i32 0, ptr @counts)
  ret void
}

define void @never_ends() {                     ; has: __kmpc_fork_call
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr null, i32 0, ptr @spins)
  ret void
}

; Without the region, the clause would wait for the next one.
define void @clause_in_another_block(ptr %p, i1 %c) {       ; has: __kmpc_fork_call
  call void @__kmpc_push_num_threads(ptr null, i32 0, i32 5)
  br i1 %c, label %parallel, label %serial
parallel:
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr null, i32 1, ptr @reads, ptr %p)
  ret void
serial:
  call void @__kmpc_serialized_parallel(ptr null, i32 0)
  ret void
}

define internal void @reads(ptr %id, ptr %bound, ptr %p) {
  %v = load i32, ptr %p
  call void @__kmpc_barrier(ptr null, i32 0)
  ret void
}

define internal void @writes(ptr %id, ptr %bound, ptr %p) {
  %v = load i32, ptr %id
  store i32 %v, ptr %p
  ret void
}

define internal void @counts(ptr %id, ptr %bound) {
  store i32 1, ptr @total
  ret void
}

define internal void @spins(ptr %id, ptr %bound) {
  br label %loop
loop:
  br label %loop
}

declare void @__kmpc_barrier(ptr, i32)
declare void @__kmpc_push_num_threads(ptr, i32, i32)
declare void @__kmpc_serialized_parallel(ptr, i32)
declare !callback !1 void @__kmpc_fork_call(ptr, i32, ptr, ...)

!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp", i32 51}
!1 = !{!2}
!2 = !{i64 2, i64 -1, i64 -1, i1 true}
