; `nofree`, of functions and of arguments.

@kept = global ptr null
declare ptr @malloc(i64)
declare ptr @realloc(ptr, i64)
declare void @free(ptr)
declare i32 @posix_memalign(ptr, i64, i64)

define void @release(ptr %p) { call void @free(ptr %p)  ret void }
define void @grow(ptr %p) { call ptr @realloc(ptr %p, i64 99)  ret void }
define void @release_kept(ptr %p) {
  %q = load ptr, ptr @kept
  call void @free(ptr %q)
  ret void
}
define void @borrow(ptr %p) {
  %q = call ptr @malloc(i64 4)
  call void @release(ptr %q)
  ret void
}
define void @borrow_kept(ptr %p) {
  %q = call ptr @malloc(i64 4)
  store ptr %q, ptr @kept
  call void @release_kept(ptr null)
  ret void
}
define void @borrow_aligned(ptr %p) {
  call i32 @posix_memalign(ptr @kept, i64 64, i64 4)
  call void @release_kept(ptr null)
  ret void
}
define void @keeps_all(ptr %f, ptr %p) nofree { call void %f(ptr %p)  ret void }
; stops: @keeps_all: function: nofree
define void @frees_an_argument() {
  %p = call ptr @malloc(i64 4)
  call void @keeps_all(ptr @release, ptr %p)
  ret void
}
; stops: @keeps_all: function: nofree
define void @reallocates() {
  %p = call ptr @malloc(i64 4)
  call void @keeps_all(ptr @grow, ptr %p)
  ret void
}
; stops: @keeps_all: function: nofree
define void @frees_older_memory() {
  %p = call ptr @malloc(i64 4)
  store ptr %p, ptr @kept
  call void @keeps_all(ptr @release_kept, ptr null)
  ret void
}
; quiet
define void @frees_null() { call void @keeps_all(ptr @release, ptr null)  ret void }
; quiet
define void @frees_its_own() {
  call void @keeps_all(ptr @borrow, ptr null)
  call void @keeps_all(ptr @borrow_kept, ptr null)
  call void @keeps_all(ptr @borrow_aligned, ptr null)
  ret void
}

define void @keeps_one(ptr nofree %p, ptr %q, i1 %first) {
  %r = select i1 %first, ptr %p, ptr %q
  call void @release(ptr %r)
  ret void
}
; stops: @keeps_one: argument 0: nofree
define void @frees_that_one() {
  %p = call ptr @malloc(i64 4)
  call void @keeps_one(ptr %p, ptr null, i1 true)
  ret void
}
; quiet
define void @frees_another() {
  %p = call ptr @malloc(i64 4)
  call void @keeps_one(ptr @kept, ptr %p, i1 false)
  ret void
}
; stops: @false_site: call 2 to @free: nofree
define void @false_site() {
  %p = call ptr @malloc(i64 4)
  call void @free(ptr %p) nofree
  ret void
}

; An allocator of the module's own. Its bookkeeping is inaccessible memory.
@pool = global [8 x i8] zeroinitializer
@taken = global i1 false
define noalias ptr @take(i64 %n) allockind("alloc") allocsize(0) memory(inaccessiblemem: readwrite) {
  store i1 true, ptr @taken
  ret ptr @pool
}
define void @give(ptr allocptr %p) allockind("free") { store i1 false, ptr @taken  ret void }
define void @pooled() nofree memory(inaccessiblemem: readwrite) {
  %p = call ptr @take(i64 8)
  store i8 1, ptr %p
  call void @give(ptr %p)
  ret void
}
; stops: @keeps_all: function: nofree
define void @gives_back_older_memory() {
  %p = call ptr @take(i64 8)
  call void @keeps_all(ptr @gives, ptr %p)
  ret void
}
define void @gives(ptr %p) { call void @give(ptr %p)  ret void }
; quiet
define void @gives_back_its_own() { call void @pooled()  ret void }
