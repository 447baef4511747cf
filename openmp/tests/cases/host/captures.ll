; run: openmp-opt<allow=captured-constants>

define void @starts() {
  %constant = alloca i32
  %varying = alloca i32
  %written = alloca i32
  %escaped = alloca i32
  %narrow = alloca i16, align 4
  store i32 7, ptr %constant
  store i32 7, ptr %varying
  store i32 7, ptr %written
  store i32 7, ptr %escaped
  store i16 7, ptr %narrow
  call void @keep(ptr %escaped)
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr null, i32 1, ptr @outer, ptr %constant)
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr null, i32 1, ptr @twice, ptr %varying)
  store i32 8, ptr %varying
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr null, i32 1, ptr @twice, ptr %varying)
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr null, i32 1, ptr @writer, ptr %written)
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr null, i32 1, ptr @exposed, ptr %escaped)
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr null, i32 1, ptr @wider, ptr %narrow)
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr null, i32 2, ptr @by_value, i64 1, i64 2)
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr null, i32 2, ptr @by_value, i64 1, i64 3)
  ret void
}

define internal void @outer(ptr %id, ptr %bound, ptr %p) {
  %v = load i32, ptr %p
  call void @use(i32 %v)                        ; has: @use(i32 7)
  call void (ptr, i32, ptr, ...) @__kmpc_fork_call(ptr null, i32 1, ptr @inner, ptr %p)
  ret void
}

define internal void @inner(ptr %id, ptr %bound, ptr %p) {
  %v = load i32, ptr %p
  call void @use(i32 %v)                        ; has: @use(i32 7)
  ret void
}

define internal void @twice(ptr %id, ptr %bound, ptr %p) {
  %v = load i32, ptr %p
  call void @use(i32 %v)                        ; has: @use(i32 %v)
  ret void
}

define internal void @writer(ptr %id, ptr %bound, ptr %p) {
  %v = load i32, ptr %p
  call void @use(i32 %v)                        ; has: @use(i32 %v)
  store i32 9, ptr %p
  ret void
}

define internal void @exposed(ptr %id, ptr %bound, ptr %p) {
  %v = load i32, ptr %p
  call void @use(i32 %v)                        ; has: @use(i32 %v)
  ret void
}

define internal void @wider(ptr %id, ptr %bound, ptr %p) {
  %v = load i32, ptr %p
  call void @use(i32 %v)                        ; has: @use(i32 %v)
  ret void
}

define internal void @by_value(ptr %id, ptr %bound, i64 %same, i64 %differs) {
  %sum = add i64 %same, %differs                ; has: add i64 1, %differs
  ret void
}

declare void @use(i32)
declare void @keep(ptr)
declare !callback !1 void @__kmpc_fork_call(ptr, i32, ptr, ...)

!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp", i32 51}
!1 = !{!2}
!2 = !{i64 2, i64 -1, i64 -1, i1 true}
