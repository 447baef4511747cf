; `initializes`.

@g = global [1000 x i8] zeroinitializer, align 8
@text = constant [8 x i8] c"1234567\00"
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare ptr @strcpy(ptr, ptr)

define void @fields(ptr initializes((-4, 0), (4, 6)) %p, i64 %offset) {
  %low = getelementptr i8, ptr %p, i64 -4
  store i32 1, ptr %low
  load i32, ptr %low
  load i32, ptr %p
  %high = getelementptr i8, ptr %p, i64 %offset
  store i16 1, ptr %high
  ret void
}
; stops: @fields: argument 0: initializes((-4, 0), (4, 6)) is false: a byte was not initialized
define void @misses_a_byte() { call void @fields(ptr getelementptr (i8, ptr @g, i64 8), i64 5)  ret void }
; quiet
define void @writes_all() { call void @fields(ptr getelementptr (i8, ptr @g, i64 8), i64 4)  ret void }

define void @fills(ptr initializes((0, 1000)) %p, i64 %n) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %n, i1 false)
  ret void
}
; stops: @fills: argument 0: initializes((0, 1000))
define void @stops_short() { call void @fills(ptr @g, i64 999)  ret void }
; quiet
define void @fills_all() { call void @fills(ptr @g, i64 1000)  ret void }

define void @set(ptr %p) { store i64 1, ptr %p  ret void }
define void @update(ptr %p) {
  load i8, ptr %p
  store i64 1, ptr %p
  ret void
}
define void @set_volatile(ptr %p) { store volatile i64 1, ptr %p  ret void }
define void @set_g(ptr %p) { store i64 1, ptr @g  ret void }
define void @set_by_library(ptr %p) { call ptr @strcpy(ptr %p, ptr @text)  ret void }
define void @set_by_integer(ptr %p) {
  %n = ptrtoint ptr %p to i64
  %q = inttoptr i64 %n to ptr
  call void @set(ptr %q)
  ret void
}
define void @has(ptr %f, ptr initializes((0, 8)) %p) { call void %f(ptr %p)  ret void }
; stops: @has: argument 1: initializes((0, 8)) is false: a byte's first access
define void @reads_first() { call void @has(ptr @update, ptr @g)  ret void }
; stops: @has: argument 1: initializes((0, 8)) is false: a byte's first access
define void @volatile_first() { call void @has(ptr @set_volatile, ptr @g)  ret void }
; stops: @has: argument 1: initializes((0, 8))
define void @through_another_pointer() { call void @has(ptr @set_g, ptr @g)  ret void }
; quiet
define void @in_callees() {
  call void @has(ptr @set, ptr @g)
  call void @has(ptr @set_by_library, ptr @g)
  call void @has(ptr @set_by_integer, ptr @g)
  ret void
}

; stops: @false_site: argument 0 of call 1 to @set: initializes((0, 9))
define void @false_site() { call void @set(ptr initializes((0, 9)) @g)  ret void }
; quiet
define void @true_site() { call void @set(ptr initializes((0, 8)) @g)  ret void }
