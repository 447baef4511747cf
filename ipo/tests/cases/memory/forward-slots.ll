; run: attributor

declare void @unknown()
declare void @use(i32)
declare void @look(ptr captures(none) readonly)
declare void @scribble(ptr captures(none))
declare void @keep(ptr)
declare i32 @personality(...)
declare noalias ptr @calloc(i64, i64)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare !callback !0 void @spawn(ptr, ptr)

define i32 @across_calls(i32 %v) {
  %p = alloca i32
  store i32 %v, ptr %p
  call void @look(ptr %p)
  call void @unknown()
  %l = load i32, ptr %p
  ret i32 %l                              ; has: ret i32 %v
}

define i32 @written_by_call(i32 %v) {
  %p = alloca i32
  store i32 %v, ptr %p
  call void @scribble(ptr %p)
  %l = load i32, ptr %p                   ; has: load
  ret i32 %l
}

define i32 @escaped(i32 %v) {
  %p = alloca i32
  call void @keep(ptr %p)
  store i32 %v, ptr %p
  call void @unknown()
  %l = load i32, ptr %p                   ; has: load
  ret i32 %l
}

define void @put(ptr %p, i32 %v) {
  %field = getelementptr i8, ptr %p, i64 4
  store i32 %v, ptr %field
  call void @unknown()
  ret void
}

define i32 @callee_stores(i32 %a, i32 %b) {
  %p = alloca [3 x i32]
  %second = getelementptr i8, ptr %p, i64 4
  call void @put(ptr %p, i32 %a)
  call void @put(ptr %second, i32 %b)
  %l = load i32, ptr %second
  ret i32 %l                              ; has: ret i32 %a
}

define void @put_sometimes(ptr %p, i1 %c) {
  br i1 %c, label %store, label %end
store:
  store i32 2, ptr %p
  br label %end
end:
  ret void
}

define i32 @callee_may_store(i1 %c) {
  %p = alloca i32
  store i32 1, ptr %p                     ; has: store i32 1
  call void @put_sometimes(ptr %p, i1 %c)
  %l = load i32, ptr %p                   ; has: load
  ret i32 %l
}

define void @throws_midway(ptr %p) {
  store i32 2, ptr %p
  call void @unknown()
  store i32 3, ptr %p
  ret void
}

define i32 @handler() personality ptr @personality {
  %p = alloca i32
  invoke void @throws_midway(ptr %p) to label %done unwind label %caught
done:
  %after = load i32, ptr %p
  ret i32 %after                          ; has: ret i32 3
caught:
  %pad = landingpad { ptr, i32 } catch ptr null
  %midway = load i32, ptr %p
  ret i32 %midway                         ; has: ret i32 %midway
}

define internal void @same_in_all_callers(ptr %p) {
  %l = load i32, ptr %p
  call void @use(i32 %l)                  ; has: 5)
  ret void
}

define internal void @differs_between_callers(ptr %p) {
  %l = load i32, ptr %p
  call void @use(i32 %l)                  ; has: %0)
  ret void
}

define void @callers() {
  %p = alloca i32
  %q = alloca i32
  store i32 4, ptr %p
  store i32 5, ptr %q
  call void @differs_between_callers(ptr %p)
  call void @differs_between_callers(ptr %q)
  store i32 5, ptr %p
  call void @same_in_all_callers(ptr %p)
  call void @same_in_all_callers(ptr %q)
  ret void
}

define i32 @either_object(i1 %c) {
  %p = alloca i32
  %q = alloca i32
  store i32 1, ptr %p
  %r = select i1 %c, ptr %p, ptr %q
  store i32 2, ptr %r
  %l = load i32, ptr %p                   ; has: load
  ret i32 %l
}

define i32 @earlier_instance(i32 %n) {
entry:
  %first = alloca i32
  store i32 0, ptr %first
  br label %loop
loop:
  %old = phi ptr [ %first, %entry ], [ %new, %loop ]
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %new = alloca i32
  store i32 %i, ptr %new                  ; has: store i32 %i
  %l = load i32, ptr %old
  %next = add i32 %i, 1
  %more = icmp ult i32 %i, %n
  br i1 %more, label %loop, label %end
end:
  ret i32 %l                              ; has: ret i32 %l
}

define i32 @zeroed_block(i64 %n) {
  %p = call ptr @calloc(i64 %n, i64 4)
  %l = load i32, ptr %p
  store i32 1, ptr %p
  call void @look(ptr %p)
  ret i32 %l                              ; has: ret i32 0
}

@pair = private constant [2 x i32] [i32 8, i32 9]

define i32 @copied_constant() {
  %p = alloca [2 x i32]
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @pair, i64 8, i1 false)
  call void @look(ptr %p)
  %second = getelementptr i8, ptr %p, i64 4
  %l = load i32, ptr %second
  ret i32 %l                              ; has: ret i32 9
}

define internal void @task(ptr %p) {
  %l = load i32, ptr %p
  call void @use(i32 %l)                  ; has: 6)
  ret void
}

define internal void @writing_task(ptr %p) {
  store i32 2, ptr %p
  ret void
}

define i32 @brokered() {
  %p = alloca i32
  %q = alloca i32
  store i32 6, ptr %p
  call void @spawn(ptr @task, ptr %p)
  call void @spawn(ptr @writing_task, ptr %q)
  store i32 1, ptr %q
  call void @unknown()
  %l = load i32, ptr %q                   ; has: load
  ret i32 %l
}

!0 = !{!1}
!1 = !{i64 0, i64 1, i1 false}
