; True facts stay quiet across threads, signals, jumps, tail calls and variadic calls, and checks go on afterwards.

@g = global i32 0
@jump = global [64 x i64] zeroinitializer, align 16
declare i32 @pthread_create(ptr, ptr, ptr, ptr)
declare i32 @pthread_join(i64, ptr)
declare void @pthread_exit(ptr) noreturn nounwind
declare i32 @_setjmp(ptr) returns_twice
declare void @longjmp(ptr, i32) noreturn
declare ptr @signal(i32, ptr)
declare i32 @ualarm(i32, i32)
declare void @llvm.va_start.p0(ptr)

define void @nothing() { ret void }
define void @calls(ptr %f) norecurse nounwind { call void %f()  ret void }
define void @lies() memory(none) { store i32 1, ptr @g  ret void }

define void @in_thread(ptr %start) {
  %id.at = alloca i64
  call i32 @pthread_create(ptr %id.at, ptr null, ptr %start, ptr null)
  %id = load i64, ptr %id.at
  call i32 @pthread_join(i64 %id, ptr null)
  ret void
}
define ptr @calls_too(ptr %p) { call void @calls(ptr @nothing)  ret ptr null }
define void @starts() { call void @in_thread(ptr @calls_too)  ret void }
define ptr @lies_too(ptr %p) { call void @lies()  ret ptr null }
define void @quits() { call void @pthread_exit(ptr null)  unreachable }
define ptr @quits_inside(ptr %p) { call void @calls(ptr @quits)  ret ptr null }
; quiet
define void @two_threads_are_no_recursion() { call void @calls(ptr @starts)  ret void }
; stops: @lies: function: memory(none)
define void @threads_are_checked() { call void @in_thread(ptr @lies_too)  ret void }
; quiet
define void @a_thread_exits_through_nounwind() { call void @in_thread(ptr @quits_inside)  ret void }

define void @jumps(ptr readonly %p, ptr initializes((0, 4)) %q) norecurse nofree {
  call void @longjmp(ptr @jump, i32 1)
  unreachable
}
define void @tries(ptr %p) {
  %again = call i32 @_setjmp(ptr @jump) returns_twice
  %first = icmp eq i32 %again, 0
  br i1 %first, label %try, label %end
try:
  call void @jumps(ptr %p, ptr %p)
  br label %end
end:
  store i32 1, ptr %p
  ret void
}
define void @tries_readonly(ptr readonly %p) { call void @tries(ptr %p)  ret void }
; quiet
define void @a_jump_ends_calls() {
  call void @tries(ptr @g)
  call void @tries(ptr @g)
  ret void
}
; stops: @tries_readonly: argument 0: readonly
define void @a_jump_keeps_its_callers() { call void @tries_readonly(ptr @g)  ret void }

define void @handler(i32 %signal) { store volatile i32 1, ptr @g  ret void }
define void @waits() memory(read, inaccessiblemem: readwrite) {
  br label %spin
spin:
  %seen = load volatile i32, ptr @g
  %done = icmp ne i32 %seen, 0
  br i1 %done, label %end, label %spin
end:
  ret void
}
; quiet
define void @a_handler_is_no_callee() {
  call ptr @signal(i32 14, ptr @handler)
  call i32 @ualarm(i32 20000, i32 0)
  call void @waits()
  ret void
}

define void @loops(ptr %p, i32 %n) nounwind {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %end, label %more
more:
  %m = sub i32 %n, 1
  musttail call void @loops(ptr %p, i32 %m)
  ret void
end:
  store i32 1, ptr %p
  ret void
}
define void @loops_readonly(ptr readonly %p) { call void @loops(ptr %p, i32 9)  ret void }
; quiet
define void @tail_calls_take_no_stack() { call void @loops(ptr @g, i32 1000000)  ret void }
; stops: @loops_readonly: argument 0: readonly
define void @tags_cross_tail_calls() { call void @loops_readonly(ptr @g)  ret void }

define void @sets(i32 %pad, ...) {
  %list = alloca [4 x i64]
  call void @llvm.va_start.p0(ptr %list)
  %p = va_arg ptr %list, ptr
  store i32 1, ptr %p
  ret void
}
define void @passes(ptr noalias initializes((0, 4)) %p) memory(argmem: readwrite) {
  call void (i32, ...) @sets(i32 0, ptr %p)
  store i32 2, ptr %p
  ret void
}
; quiet
define void @variadic_arguments_escape() { call void @passes(ptr @g)  ret void }

; No object file has this function, so its address must not be taken.
define available_externally void @inline_only(ptr %p) alwaysinline { store i32 1, ptr %p  ret void }
define void @inlines(ptr readonly %p) { call void @inline_only(ptr %p)  ret void }
; stops: @inlines: argument 0: readonly
define void @tags_enter_inline_functions() { call void @inlines(ptr @g)  ret void }

; Two stacks run one function at once, each with its own facts.
@home = global [1024 x i64] zeroinitializer, align 16
@away = global [1024 x i64] zeroinitializer, align 16
@stack = global [16384 x i64] zeroinitializer, align 16
declare i32 @getcontext(ptr) returns_twice
declare void @makecontext(ptr, ptr, i32, ...)
declare i32 @swapcontext(ptr, ptr)
define void @switches(ptr %from, ptr %to) norecurse { call i32 @swapcontext(ptr %from, ptr %to)  ret void }
define void @fiber() { call void @switches(ptr @away, ptr @home)  unreachable }
; quiet
define void @another_stack_is_no_recursion() {
  call i32 @getcontext(ptr @away)
  store ptr @stack, ptr getelementptr (i8, ptr @away, i64 16)
  store i64 131072, ptr getelementptr (i8, ptr @away, i64 32)
  call void (ptr, ptr, i32, ...) @makecontext(ptr @away, ptr @fiber, i32 0)
  call void @switches(ptr @home, ptr @away)
  ret void
}
