; `readonly`, `writeonly` and `readnone`, which are about a pointer and not about an address.

@g = global [2 x i32] zeroinitializer
@kept = global ptr null
@text = constant [2 x i8] c"a\00"
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare ptr @strcpy(ptr, ptr)

define void @picks(ptr readonly %p, ptr %q, i1 %first) {
  br i1 %first, label %one, label %both
one:
  %field = getelementptr i32, ptr %p, i64 1
  br label %both
both:
  %r = phi ptr [ %field, %one ], [ %q, %0 ]
  store i32 1, ptr %r
  ret void
}
; stops: @picks: argument 0: readonly is false: memory was written
define void @writes_through_a_phi() { call void @picks(ptr @g, ptr @g, i1 true)  ret void }
; quiet
define void @writes_through_an_equal_pointer() { call void @picks(ptr @g, ptr @g, i1 false)  ret void }

define ptr @pick(ptr %p, ptr %q, i1 %first) { %r = select i1 %first, ptr %p, ptr %q  ret ptr %r }
define void @asks(ptr readonly %p, ptr %q, i1 %first) {
  %r = call ptr @pick(ptr %p, ptr %q, i1 %first)
  store i32 1, ptr %r
  ret void
}
; stops: @asks: argument 0: readonly
define void @writes_through_a_result() { call void @asks(ptr @g, ptr @g, i1 true)  ret void }
; quiet
define void @writes_through_another_result() { call void @asks(ptr @g, ptr @g, i1 false)  ret void }

define void @set_kept() {
  %p = load ptr, ptr @kept
  store i32 1, ptr %p
  ret void
}
define void @keeps(ptr readonly %p, ptr %q, i1 %first) {
  store ptr %p, ptr @kept
  %r = select i1 %first, ptr %p, ptr %q
  store ptr %r, ptr @kept
  call void @set_kept()
  ret void
}
define void @only_keeps(ptr readonly %p) { store ptr %p, ptr @kept  ret void }
define void @sets_kept(ptr readonly %p) { call void @set_kept()  ret void }
; stops: @keeps: argument 0: readonly
define void @writes_through_memory() { call void @keeps(ptr @g, ptr @g, i1 true)  ret void }
; quiet
define void @writes_through_a_replacement() { call void @keeps(ptr @g, ptr @g, i1 false)  ret void }
; quiet
define void @writes_after_the_call() {
  call void @only_keeps(ptr @g)
  call void @sets_kept(ptr @g)
  ret void
}

define void @clears(ptr readonly %p, i64 %n) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %n, i1 false)
  ret void
}
define void @copies(ptr readonly %to) { call ptr @strcpy(ptr %to, ptr @text)  ret void }
; stops: @clears: argument 0: readonly
define void @clears_a_byte() { call void @clears(ptr @g, i64 1)  ret void }
; quiet
define void @clears_nothing() { call void @clears(ptr @g, i64 0)  ret void }
; stops: @copies: argument 0: readonly
define void @library_writes() { call void @copies(ptr @g)  ret void }

define void @outputs(ptr writeonly %p, ptr %first) {
  store i32 1, ptr %first
  load i32, ptr %p
  ret void
}
define void @reads_back(ptr writeonly %p) {
  store i32 1, ptr %p
  load i32, ptr %p
  ret void
}
; stops: @outputs: argument 0: writeonly is false: memory was read
define void @reads_the_old_value() { call void @outputs(ptr @g, ptr @kept)  ret void }
; quiet
define void @reads_its_own_value() { call void @reads_back(ptr @g)  ret void }

define void @compares(ptr readnone %p, ptr %q, i1 %first) {
  %r = select i1 %first, ptr %p, ptr %q
  load i8, ptr %r
  ret void
}
; stops: @compares: argument 0: readnone
define void @reads_at_all() { call void @compares(ptr @text, ptr @text, i1 true)  ret void }
; quiet
define void @reads_another() { call void @compares(ptr @text, ptr @text, i1 false)  ret void }

define void @move(ptr %to, ptr %from) {
  %v = load i32, ptr %from
  store i32 %v, ptr %to
  ret void
}
; stops: @false_site: argument 0 of call 1 to @move: readonly
define void @false_site() { call void @move(ptr readonly @g, ptr @g)  ret void }
; quiet
define void @true_site() { call void @move(ptr writeonly @g, ptr readonly @g)  ret void }

; There are more watchers than bits, and the newest still work.
define void @descends(ptr readonly %p, ptr %q, i32 %n, i1 %first) {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %end, label %more
more:
  %m = sub i32 %n, 1
  call void @descends(ptr %p, ptr %q, i32 %m, i1 %first)
  br label %end
end:
  call void @asks(ptr %p, ptr %q, i1 %first)
  ret void
}
; stops: @descends: argument 0: readonly
define void @writes_deep_down() { call void @descends(ptr @g, ptr @g, i32 500, i1 true)  ret void }
; quiet
define void @writes_another_deep_down() { call void @descends(ptr @g, ptr @g, i32 500, i1 false)  ret void }
