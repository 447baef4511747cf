; run: realtime

declare ptr @malloc(i64)
declare void @lock(ptr) "never-allocates"
declare void @halt() noreturn "never-allocates" "never-blocks"
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @ping(ptr %to, ptr %from) {    ; want: "never-allocates", "never-blocks"
  call void @pong(ptr %to, ptr %from)
  ret void
}

define void @pong(ptr %to, ptr %from) {    ; want: "never-allocates", "never-blocks"
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 8, i1 false)
  call void @ping(ptr %to, ptr %from)
  ret void
}

define void @tick(ptr %mutex) {            ; want: "never-allocates", !"never-blocks"
  call void @tock(ptr %mutex)
  ret void
}

define void @tock(ptr %mutex) {            ; want: "never-allocates", !"never-blocks"
  call void @lock(ptr %mutex)
  call void @tick(ptr %mutex)
  ret void
}

define void @allocates_in_dead_code() {    ; want: "never-allocates"
  call void @halt()
  call ptr @malloc(i64 1)
  ret void
}

define void @indirect(ptr %callee) {       ; want: !"never-allocates", !"never-blocks"
  call void %callee()
  ret void
}

define weak void @replaceable() {          ; want: !"never-allocates", !"never-blocks"
  ret void
}
