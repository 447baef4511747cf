; `memory(...)`.

@g = global i32 0
@h = global i32 0
@link = global ptr @g
@seven = constant i32 7
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @get(ptr %p) { load i32, ptr %p  ret void }
define void @set(ptr %p) { store i32 1, ptr %p  ret void }
define void @get_g(ptr %p) { call void @get(ptr @g)  ret void }
define void @set_g(ptr %p) { store i32 1, ptr @g  ret void }
define void @get_constant(ptr %p) { call void @get(ptr @seven)  ret void }
define void @set_local(ptr %p) {
  %slot = alloca i32
  call void @set(ptr %slot)
  call void @get(ptr %slot)
  ret void
}
define void @set_loaded(ptr %p) {
  %q = load ptr, ptr %p
  call void @set(ptr %q)
  ret void
}
define void @set_then_get(ptr %p) {
  call void @set(ptr %p)
  call void @get(ptr %p)
  ret void
}
define void @set_boxed(ptr %p) {
  %box = alloca ptr
  %copy = alloca ptr
  store ptr %p, ptr %box
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %box, i64 8, i1 false)
  call void @set_loaded(ptr %copy)
  ret void
}
define void @set_boxed_local(ptr %p) {
  %slot = alloca i32
  call void @set_boxed(ptr %slot)
  ret void
}
define void @swap(ptr %p) { atomicrmw xchg ptr %p, i32 1 monotonic  ret void }

define void @none(ptr %f, ptr %p) memory(none) { call void %f(ptr %p)  ret void }
; stops: @none: function: memory(none) is false: memory was read
define void @none_reads() { call void @none(ptr @get_g, ptr null)  ret void }
; stops: @none: function: memory(none) is false: memory was written
define void @none_writes_argument() {
  %slot = alloca i32
  call void @none(ptr @set, ptr %slot)
  ret void
}
; quiet
define void @none_reads_constant() { call void @none(ptr @get_constant, ptr null)  ret void }
; quiet
define void @none_uses_the_stack() {
  call void @none(ptr @set_local, ptr null)
  call void @none(ptr @set_boxed_local, ptr null)
  call void @set_g(ptr null)
  ret void
}

define void @read(ptr %f, ptr %p) memory(read) { call void %f(ptr %p)  ret void }
; stops: @read: function: memory(read)
define void @read_writes() { call void @read(ptr @set_g, ptr null)  ret void }
; stops: @read: function: memory(read)
define void @read_swaps() { call void @read(ptr @swap, ptr @g)  ret void }
; quiet
define void @read_reads() {
  call void @read(ptr @get_g, ptr null)
  call void @read(ptr @get, ptr @g)
  ret void
}

define void @writer(ptr %f, ptr %p) memory(write) { call void %f(ptr %p)  ret void }
; stops: @writer: function: memory(write)
define void @write_reads() {
  call void @set(ptr @g)
  call void @writer(ptr @get, ptr @g)
  ret void
}
; quiet
define void @write_reads_back() { call void @writer(ptr @set_then_get, ptr @g)  ret void }

define void @args(ptr %f, ptr %p) memory(argmem: readwrite) { call void %f(ptr %p)  ret void }
; The address is the argument's, but the pointer is not based on it.
; stops: @args: function: memory(argmem: readwrite)
define void @args_writes_global() { call void @args(ptr @set_g, ptr @g)  ret void }
; stops: @args: function: memory(argmem: readwrite)
define void @args_follows_a_link() { call void @args(ptr @set_loaded, ptr @link)  ret void }
; quiet
define void @args_writes_argument() {
  call void @args(ptr @set, ptr @g)
  call void @args(ptr @set_boxed, ptr @g)
  ret void
}

define void @others(ptr %f, ptr %p) memory(readwrite, argmem: none) { call void %f(ptr %p)  ret void }
; stops: @others: function: memory(readwrite, argmem: none)
define void @others_writes_argument() { call void @others(ptr @set, ptr @g)  ret void }
; quiet
define void @others_writes_global() { call void @others(ptr @set_g, ptr @g)  ret void }

; stops: @false_site: call 1 to @set: memory(read)
define void @false_site() { call void @set(ptr @h) memory(read)  ret void }
; quiet
define void @true_site() {
  call void @get(ptr @h) memory(argmem: read)
  call void @set(ptr @h)
  ret void
}

define void @copy(ptr byval(i32) %p) memory(none) { store i32 1, ptr %p  ret void }
define void @pass_copy(ptr %p) { call void @copy(ptr byval(i32) %p)  ret void }
; stops: @none: function: memory(none) is false: memory was read
define void @copying_reads() { call void @none(ptr @pass_copy, ptr @g)  ret void }
; quiet
define void @a_copy_is_local() { call void @read(ptr @pass_copy, ptr @g)  ret void }
