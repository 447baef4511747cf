; run: attributor
declare void @use(i32)
declare void @keep(ptr)
declare void @anything()

define internal void @reads(ptr %p) {                            ; want: %p gone ; lacks: load
  %second = getelementptr i8, ptr %p, i64 4
  %v = load i32, ptr %second
  call void @use(i32 %v)
  ret void
}

define internal void @writes_its_copy(ptr byval(i32) %p, i32 %x) {   ; want: %p gone
  %v = load i32, ptr %p
  store i32 %x, ptr %p
  call void @use(i32 %v)
  ret void
}

define internal void @writes_the_original(ptr %p, i32 %x) {      ; want: !%p gone
  store i32 %x, ptr %p
  ret void
}

define internal void @reads_after_others_write(ptr %p) {         ; want: !%p gone
  call void @anything()
  %v = load i32, ptr %p
  call void @use(i32 %v)
  ret void
}

define internal void @has_a_second_route(ptr %p, ptr %q, i32 %x) {   ; want: !%p gone
  store volatile i32 %x, ptr %q
  %v = load i32, ptr %p
  call void @use(i32 %v)
  ret void
}

define internal i1 @compares(ptr %p, ptr %q) {                   ; want: !%p gone
  %same = icmp eq ptr %p, %q
  ret i1 %same
}

define i1 @main(i32 %x, ptr %other) {
  %pair = alloca [2 x i32]
  %second = getelementptr i8, ptr %pair, i64 4
  store i32 %x, ptr %second
  call void @reads(ptr %pair)                                    ; has: @reads(i32 %x)
  call void @writes_its_copy(ptr byval(i32) %other, i32 %x)
  %kept = alloca i32
  call void @writes_the_original(ptr %kept, i32 %x)
  call void @keep(ptr %kept)
  call void @reads_after_others_write(ptr %kept)
  %twice = alloca i32
  call void @has_a_second_route(ptr %twice, ptr %twice, i32 %x)
  %same = call i1 @compares(ptr %kept, ptr %other)
  ret i1 %same
}
