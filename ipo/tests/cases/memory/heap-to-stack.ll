; run: attributor
; counts: blocks moved to the stack

declare noalias ptr @malloc(i64)
declare noalias ptr @calloc(i64, i64)
declare noalias ptr @aligned_alloc(i64, i64)
declare noalias ptr @realloc(ptr, i64)
declare void @free(ptr)
declare ptr @_Znwm(i64) nobuiltin
declare void @_ZdlPv(ptr) nobuiltin
declare void @borrow(ptr captures(none)) nofree
declare void @may_free(ptr captures(none))
declare void @keep(ptr) nofree
declare void @keep_and_return(ptr) nofree nounwind willreturn
declare i32 @personality(...)

define void @borrowed() {
  %p = call ptr @calloc(i64 2, i64 16)    ; has: alloca [32 x i8], align 16 ; has: @llvm.memset
  tail call void @borrow(ptr %p)          ; lacks: tail
  call void @free(ptr %p)                 ; lacks: @free
  ret void
}

define void @aligned() {
  %p = call ptr @aligned_alloc(i64 64, i64 64)   ; has: alloca [64 x i8], align 64
  call void @borrow(ptr %p)               ; lacks: @llvm.memset
  ret void
}

define i32 @promoted(i1 %c, i32 %a, i32 %b) {
  %p = call ptr @malloc(i64 4)            ; lacks: @malloc ; lacks: alloca
  store i32 %a, ptr %p
  br i1 %c, label %then, label %join
then:
  store i32 %b, ptr %p
  br label %join
join:
  %l = load i32, ptr %p                   ; has: phi
  call void @free(ptr %p)
  ret i32 %l
}

define void @large_or_unknown(i64 %n) {
  %p = call ptr @malloc(i64 4096)         ; lacks: alloca
  call void @borrow(ptr %p)
  %q = call ptr @malloc(i64 %n)
  call void @borrow(ptr %q)
  ret void
}

define ptr @outlives_or_is_freed_unseen() {
  %kept = call ptr @malloc(i64 4)         ; lacks: alloca
  call void @keep(ptr %kept)
  call void @free(ptr %kept)
  %freed = call ptr @malloc(i64 4)
  call void @may_free(ptr %freed)
  %grown = call ptr @malloc(i64 4)
  %new = call ptr @realloc(ptr %grown, i64 8)
  %returned = call ptr @malloc(i64 4)
  ret ptr %returned
}

define void @escapes_but_is_sure_to_be_freed() {
  %p = call ptr @malloc(i64 4)            ; has: alloca
  tail call void @keep_and_return(ptr %p) ; lacks: tail
  call void @free(ptr %p)
  ret void
}

define void @shares_a_free(i1 %c, ptr %other) {
  %p = call ptr @malloc(i64 4)            ; lacks: alloca
  call void @borrow(ptr %p)
  %r = select i1 %c, ptr %p, ptr %other
  call void @free(ptr %r)
  ret void
}

define void @in_loop(i1 %more) {
entry:
  br label %loop
loop:
  %p = call ptr @malloc(i64 8)            ; lacks: @malloc
  call void @borrow(ptr %p)
  call void @free(ptr %p)
  br i1 %more, label %loop, label %end
end:
  ret void
}

define void @two_instances_at_once(i1 %more) {
entry:
  br label %loop
loop:
  %old = phi ptr [ null, %entry ], [ %p, %loop ]
  %p = call ptr @malloc(i64 8)            ; lacks: alloca
  call void @borrow(ptr %p)
  call void @borrow(ptr %old)
  br i1 %more, label %loop, label %end
end:
  ret void
}

define void @recursive(i1 %more) {
  %p = call ptr @malloc(i64 64)           ; lacks: alloca
  call void @borrow(ptr %p)
  call void @free(ptr %p)
  br i1 %more, label %again, label %end
again:
  call void @recursive(i1 %more)
  br label %end
end:
  ret void
}

define void @new_expression() personality ptr @personality {
  %p = invoke ptr @_Znwm(i64 8) builtin to label %made unwind label %failed   ; has: alloca
made:
  call void @borrow(ptr %p)
  call void @_ZdlPv(ptr %p) builtin       ; lacks: @_ZdlPv
  ret void
failed:
  %pad = landingpad { ptr, i32 } cleanup  ; lacks: landingpad
  resume { ptr, i32 } %pad
}

define void @replaceable_operator() {
  %p = call ptr @_Znwm(i64 8)             ; lacks: alloca
  call void @borrow(ptr %p)
  call void @_ZdlPv(ptr %p)
  ret void
}
