; `noalias` arguments.

@g = global [16 x i8] zeroinitializer, align 8
@kept = global ptr null
declare ptr @malloc(i64)
declare void @free(ptr)

define void @write_read(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  load i32, ptr %q
  ret void
}
define void @read_write(ptr noalias %p, ptr %q) {
  load i32, ptr %p
  store i32 1, ptr %q
  ret void
}
define void @other_first(ptr noalias %p, ptr %q) {
  store i32 1, ptr %q
  store i32 2, ptr %p
  ret void
}
define void @only_reads(ptr noalias %p, ptr %q) {
  load i32, ptr %p
  load i32, ptr %q
  ret void
}
; stops: @write_read: argument 0: noalias
define void @reads_what_it_wrote() { call void @write_read(ptr @g, ptr @g)  ret void }
; stops: @read_write: argument 0: noalias
define void @writes_what_it_read() { call void @read_write(ptr @g, ptr @g)  ret void }
; stops: @other_first: argument 0: noalias
define void @writes_twice() { call void @other_first(ptr @g, ptr @g)  ret void }
; quiet
define void @neighbours() {
  call void @write_read(ptr @g, ptr getelementptr (i8, ptr @g, i64 4))
  call void @write_read(ptr getelementptr (i8, ptr @g, i64 4), ptr @g)
  ret void
}
; quiet
define void @shares_reads() {
  store i32 1, ptr @g
  call void @only_reads(ptr @g, ptr @g)
  ret void
}

define void @set_g() { store i8 1, ptr getelementptr (i8, ptr @g, i64 3)  ret void }
define void @with_global(ptr noalias %p) {
  call void @set_g()
  load i32, ptr %p
  ret void
}
; stops: @with_global: argument 0: noalias
define void @overlaps_a_global() { call void @with_global(ptr @g)  ret void }
; quiet
define void @beside_a_global() { call void @with_global(ptr getelementptr (i8, ptr @g, i64 4))  ret void }

define void @set_kept() {
  %p = load ptr, ptr @kept
  store i32 1, ptr %p
  ret void
}
define void @with_copy(ptr noalias %p) {
  store i32 0, ptr %p
  call void @set_kept()
  ret void
}
define void @makes_copy(ptr noalias %p) {
  store ptr %p, ptr @kept
  store i32 0, ptr %p
  call void @set_kept()
  ret void
}
define void @via_integer(ptr noalias %p) {
  store i32 0, ptr %p
  %n = ptrtoint ptr %p to i64
  %q = inttoptr i64 %n to ptr
  store i32 1, ptr %q
  ret void
}
; stops: @with_copy: argument 0: noalias
define void @older_copy() {
  store ptr @g, ptr @kept
  call void @with_copy(ptr @g)
  ret void
}
; quiet
define void @own_copies() {
  call void @makes_copy(ptr @g)
  call void @via_integer(ptr @g)
  ret void
}

define void @replaces(ptr noalias %p) {
  store i32 0, ptr %p
  call void @free(ptr %p)
  %q = call ptr @malloc(i64 4)
  store i32 1, ptr %q
  ret void
}
; quiet
define void @address_used_again() {
  %p = call ptr @malloc(i64 4)
  call void @replaces(ptr %p)
  ret void
}

define void @move(ptr %to, ptr %from) {
  %v = load i32, ptr %from
  store i32 %v, ptr %to
  ret void
}
; stops: @false_site: argument 1 of call 1 to @move: noalias
define void @false_site() { call void @move(ptr @g, ptr noalias @g)  ret void }
; quiet
define void @true_site() { call void @move(ptr noalias @g, ptr noalias getelementptr (i8, ptr @g, i64 8))  ret void }
