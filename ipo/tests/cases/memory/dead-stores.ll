; run: attributor
; counts: dead stores removed

declare void @use(i32)
declare void @unknown()
declare void @look(ptr captures(none) readonly)

@count = internal global i32 0
@shown = internal global i32 0
@port = internal global i32 0
@ordered = internal global i32 0
@exported = global i32 0
@root = internal global ptr null
@twice = internal global i32 0

define void @only_feeds_itself() {
  %old = load i32, ptr @count, !noundef !{}   ; lacks: load
  %new = add i32 %old, 1
  store i32 %new, ptr @count              ; lacks: store
  ret void
}

define i32 @is_read() {
  %old = load i32, ptr @shown
  %new = add i32 %old, 1
  store i32 %new, ptr @shown              ; has: store
  ret i32 %old
}

define void @observable() {
  store volatile i32 1, ptr @port         ; has: ptr @port
  store atomic i32 1, ptr @ordered release, align 4   ; has: ptr @ordered
  store i32 1, ptr @exported              ; has: ptr @exported
  ret void
}

define void @leak_root(ptr %p) sanitize_address {
  store ptr %p, ptr @root                 ; has: store
  ret void
}

define void @may_hit_other_memory(i1 %c, ptr %other) {
  %p = alloca i32
  %r = select i1 %c, ptr %p, ptr %other
  store i32 1, ptr %r                     ; has: store
  ret void
}

define internal void @show(ptr %p) {
  %l = load i32, ptr %p
  call void @use(i32 %l)
  ret void
}

define void @overwritten_or_never_read(i32 %a, i32 %b, i32 %c, i32 %d) {
  %p = alloca [2 x i32]
  %other = getelementptr i8, ptr %p, i64 4
  store i32 %a, ptr %p                    ; lacks: store i32 %a
  store i32 %b, ptr %p
  store i32 %c, ptr %other                ; lacks: store i32 %c
  call void @show(ptr %p)                 ; has: i32 %b
  store i32 %d, ptr %p                    ; lacks: store i32 %d
  ret void
}

define void @read_by_unknown_code(i32 %a) {
  %p = alloca i32
  store i32 %a, ptr %p                    ; has: store
  call void @look(ptr %p)
  ret void
}

define void @seen_by_a_callback() {
  store i32 1, ptr @twice                 ; has: store i32 1
  call void @unknown()
  store i32 2, ptr @twice
  ret void
}

define i32 @callback() {
  %l = load i32, ptr @twice
  ret i32 %l
}

define internal void @fill(ptr initializes((0, 4)) %p) {
  store i32 1, ptr %p                     ; lacks: store
  call void @unknown()                    ; lacks: initializes
  ret void
}

define void @never_looks() {
  %p = alloca i32
  call void @fill(ptr initializes((0, 4)) %p)   ; lacks: initializes
  ret void
}
