; `dereferenceable` and `dereferenceable_or_null`.

@twelve = global [12 x i8] zeroinitializer
declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)
declare void @free(ptr)

define void @eight(ptr dereferenceable(8) %p) { ret void }
define void @at(ptr %p, i64 %offset) {
  %q = getelementptr i8, ptr %p, i64 %offset
  call void @eight(ptr %q)
  ret void
}
; stops: @eight: argument 0: dereferenceable(8) is false: the pointer is null
define void @null() { call void @eight(ptr null)  ret void }
; stops: @eight: argument 0: dereferenceable(8) is false: the memory is not mapped
define void @unmapped() { call void @eight(ptr inttoptr (i64 64 to ptr))  ret void }
; stops: @eight: argument 0: dereferenceable(8) is false: the object ends sooner
define void @past_a_global() { call void @at(ptr @twelve, i64 5)  ret void }
; quiet
define void @within_a_global() { call void @at(ptr @twelve, i64 4)  ret void }
; stops: @eight: argument 0: dereferenceable(8)
define void @past_a_slot() {
  %p = alloca i16, i32 3
  call void @eight(ptr %p)
  ret void
}
; quiet
define void @within_a_slot() {
  %p = alloca i16, i32 4
  call void @eight(ptr %p)
  ret void
}
; stops: @eight: argument 0: dereferenceable(8)
define void @past_an_allocation() {
  %p = call ptr @calloc(i64 3, i64 4)
  call void @at(ptr %p, i64 5)
  ret void
}
; quiet
define void @within_an_allocation() {
  %p = call ptr @calloc(i64 3, i64 4)
  call void @at(ptr %p, i64 4)
  ret void
}
; quiet
define void @within_a_large_allocation() {
  %p = call ptr @malloc(i64 65540)
  call void @eight(ptr %p)
  ret void
}
; stops: @eight: argument 0: dereferenceable(8) is false: the object was freed
define void @freed() {
  %p = call ptr @malloc(i64 8)
  call void @free(ptr %p)
  call void @eight(ptr %p)
  ret void
}
; quiet
define void @allocated_again() {
  %p = call ptr @malloc(i64 8)
  call void @free(ptr %p)
  %q = call ptr @malloc(i64 8)
  call void @eight(ptr %q)
  ret void
}

define dereferenceable_or_null(16) ptr @sixteen(ptr %p) { ret ptr %p }
; stops: @sixteen: return value: dereferenceable_or_null(16)
define void @neither() { call ptr @sixteen(ptr @twelve)  ret void }
; quiet
define void @or_null() { call ptr @sixteen(ptr null)  ret void }
