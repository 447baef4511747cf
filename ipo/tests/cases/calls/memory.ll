; Callees are followed through tables, vtables, variables and stack slots.
; run: attributor

declare void @a()
declare void @b()
declare void @c()
declare void @keep(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

@table = constant [2 x ptr] [ptr @a, ptr @b]
@weak_table = weak constant [2 x ptr] [ptr @a, ptr @b]
@odr_table = linkonce_odr constant [2 x ptr] [ptr @a, ptr @b]
@open_table = global [2 x ptr] [ptr @a, ptr @b]

define void @from_table(i64 %i) {  ; has: call void @a() ; has: call void @b() ; lacks: call void %f
  %p = getelementptr ptr, ptr @table, i64 %i
  %f = load ptr, ptr %p
  call void %f()
  ret void
}

define void @by_bytes(i64 %i) {  ; has: call void @b() ; lacks: call void %f
  %p = getelementptr i8, ptr @table, i64 %i
  %f = load ptr, ptr %p
  call void %f()
  ret void
}

define void @by_unaligned_bytes(i64 %i) {  ; has: call void %f() ; lacks: !callees
  %p = getelementptr i8, ptr @table, i64 %i
  %f = load ptr, ptr %p, align 1
  call void %f()
  ret void
}

define void @from_volatile(i64 %i) {  ; has: call void %f() ; lacks: icmp
  %p = getelementptr ptr, ptr @table, i64 %i
  %f = load volatile ptr, ptr %p
  call void %f()
  ret void
}

define void @from_weak_table(i64 %i) {  ; has: call void %f() ; lacks: icmp
  %p = getelementptr ptr, ptr @weak_table, i64 %i
  %f = load ptr, ptr %p
  call void %f()
  ret void
}

define void @from_odr_table(i64 %i) {  ; has: call void @b() ; has: call void %f()
  %p = getelementptr ptr, ptr @odr_table, i64 %i
  %f = load ptr, ptr %p
  call void %f()
  ret void
}

define void @from_open_table(i64 %i) {  ; has: call void %f() ; lacks: icmp
  %p = getelementptr ptr, ptr @open_table, i64 %i
  %f = load ptr, ptr %p
  call void %f()
  ret void
}

%entry = type { ptr, ptr, i64 }
@entries = constant [2 x %entry] [%entry { ptr @table, ptr @a, i64 1 }, %entry { ptr @table, ptr @b, i64 2 }]

define void @from_field(i64 %i) {  ; has: call void @a() ; has: call void @b() ; lacks: call void %f
  %p = getelementptr inbounds %entry, ptr @entries, i64 %i, i32 1
  %f = load ptr, ptr %p
  call void %f()
  ret void
}

define void @from_field_that_may_wrap(i64 %i) {  ; has: call void %f() ; lacks: !callees
  %p = getelementptr %entry, ptr @entries, i64 %i, i32 1
  %f = load ptr, ptr %p
  call void %f()
  ret void
}

define void @walking(ptr %end) {  ; has: call void @a() ; has: call void @b() ; lacks: call void %f
start:
  br label %loop

loop:
  %p = phi ptr [ getelementptr (i8, ptr @entries, i64 8), %start ], [ %next, %loop ]
  %f = load ptr, ptr %p
  call void %f()
  %next = getelementptr inbounds i8, ptr %p, i64 24
  %is_done = icmp eq ptr %next, %end
  br i1 %is_done, label %done, label %loop

done:
  ret void
}

@vtable.x = constant [3 x ptr] [ptr null, ptr @c, ptr @a]
@vtable.y = constant [3 x ptr] [ptr null, ptr @c, ptr @b]
@object = internal global { ptr, i32 } { ptr getelementptr (i8, ptr @vtable.x, i64 8), i32 0 }

define void @become_y(i32 %n) {
  store ptr getelementptr (i8, ptr @vtable.y, i64 8), ptr @object
  store i32 %n, ptr getelementptr (i8, ptr @object, i64 8)
  ret void
}

define void @inherited() {  ; has: call void @c() ; lacks: icmp
  %vtable = load ptr, ptr @object
  %f = load ptr, ptr %vtable
  call void %f()
  ret void
}

define void @overridden() {  ; has: call void @a() ; has: call void @b() ; lacks: call void %f ; lacks: @c
  %vtable = load ptr, ptr @object
  %p = getelementptr inbounds ptr, ptr %vtable, i64 1
  %f = load ptr, ptr %p
  call void %f()
  ret void
}

@hook = internal global ptr null
@escaped = internal global ptr @a
@torn = internal global ptr @a
@copied = internal global [2 x ptr] [ptr @c, ptr @c]
@counted = internal global [2 x %entry] [%entry { ptr null, ptr @a, i64 0 }, %entry { ptr null, ptr @b, i64 0 }]
@clobbered = internal global [2 x ptr] [ptr @a, ptr @b]

define void @write(i64 %i, i8 %byte) {
  store ptr @b, ptr @hook
  call void @keep(ptr @escaped)
  store i8 %byte, ptr getelementptr (i8, ptr @torn, i64 7)
  call void @llvm.memcpy.p0.p0.i64(ptr @copied, ptr @table, i64 16, i1 false)
  %count = getelementptr inbounds %entry, ptr @counted, i64 %i, i32 2
  store i64 %i, ptr %count
  %any = getelementptr inbounds i64, ptr @clobbered, i64 %i
  store i64 %i, ptr %any
  ret void
}

define void @from_hook() {  ; has: call void @b() ; lacks: call void %f
  %f = load ptr, ptr @hook
  call void %f()
  ret void
}

define void @from_escaped() {  ; has: call void %f() ; lacks: !callees
  %f = load ptr, ptr @escaped
  call void %f()
  ret void
}

define void @from_torn() {  ; has: call void %f() ; lacks: !callees
  %f = load ptr, ptr @torn
  call void %f()
  ret void
}

define void @from_copy() {  ; has: call void @b() ; has: call void @c() ; lacks: @a ; lacks: call void %f
  %f = load ptr, ptr getelementptr (i8, ptr @copied, i64 8)
  call void %f()
  ret void
}

define void @beside_a_counter(i64 %i) {  ; has: call void @a() ; has: call void @b() ; lacks: call void %f
  %p = getelementptr inbounds %entry, ptr @counted, i64 %i, i32 1
  %f = load ptr, ptr %p
  call void %f()
  ret void
}

define void @from_clobbered() {  ; has: call void %f() ; lacks: !callees
  %f = load ptr, ptr @clobbered
  call void %f()
  ret void
}

define void @from_slot(i64 %i) {  ; has: call void @a() ; has: call void @b() ; lacks: call void %f
  %slot = alloca [2 x ptr]
  %second = getelementptr inbounds ptr, ptr %slot, i64 1
  store ptr @a, ptr %slot
  store ptr @b, ptr %second
  %p = getelementptr inbounds ptr, ptr %slot, i64 %i
  %f = load ptr, ptr %p
  call void %f()
  ret void
}

define void @from_escaped_slot() {  ; has: call void %f() ; lacks: !callees
  %slot = alloca ptr
  store ptr @a, ptr %slot
  call void @keep(ptr %slot)
  %f = load ptr, ptr %slot
  call void %f()
  ret void
}
