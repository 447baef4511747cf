; LLVM takes `dereferenceable` to last, and moves loads above their tests. Its own Attributor ignores that.
; run: facts
declare i1 @try_to_free() nounwind willreturn
declare noalias ptr @malloc(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="malloc"
@lasting = global i64 0

define void @done_before_the_free(ptr %p) {                      ; want: %p dereferenceable(4)
  store i32 0, ptr %p
  call i1 @try_to_free()
  ret void
}

define i32 @reads_again(ptr %p) {                                ; want: !%p dereferenceable, %p nonnull
  store i32 0, ptr %p
  %is_freed = call i1 @try_to_free()
  br i1 %is_freed, label %gone, label %there
there:
  %v = load i32, ptr %p
  ret i32 %v
gone:
  ret i32 0
}

define i32 @may_inline_that(ptr %p) {                            ; want: !%p dereferenceable
  %v = call i32 @reads_again(ptr %p)
  ret i32 %v
}

define i32 @reads_a_later_field_again(ptr %p) {                  ; want: %p dereferenceable(8)
  store i128 0, ptr %p
  %field = getelementptr inbounds i8, ptr %p, i64 8
  %v = call i32 @reads_again(ptr %field)
  ret i32 %v
}

define internal i32 @reads_a_variable_again(ptr %p) {            ; want: %p dereferenceable(8)
  %v = call i32 @reads_again(ptr %p)
  ret i32 %v
}

define ptr @gives_a_variable() {                                 ; want: ret dereferenceable(8)
  call i32 @reads_a_variable_again(ptr @lasting)
  ret ptr @lasting
}

define ptr @gives_a_block() {                                    ; want: !ret dereferenceable_or_null
  %block = call noundef ptr @malloc(i64 8)
  ret ptr %block
}
