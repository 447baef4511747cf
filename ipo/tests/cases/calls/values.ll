; Callees are followed through selects, phis, parameters and results.
; run: attributor

declare i32 @a(i32)
declare i32 @b(i32)
declare i32 @c(i32)
declare i32 @d(i32)
declare i64 @other_type()
declare fastcc i32 @other_convention(i32)

define i32 @selected(i1 %c) {        ; has: icmp eq ptr %f, @a ; has: call i32 @a(i32 ; has: call i32 @b(i32
  %f = select i1 %c, ptr @a, ptr @b  ; lacks: call i32 %f ; has: %r = phi i32
  %r = call i32 %f(i32 1)
  ret i32 %r
}

define i32 @null_is_never_called(i1 %c) {  ; has: %r = call i32 @a(i32 ; lacks: icmp
  %f = select i1 %c, ptr @a, ptr null
  %r = call i32 %f(i32 1)
  ret i32 %r
}

define i32 @null_may_be_code(i1 %c) null_pointer_is_valid {  ; has: call i32 @a(i32 ; has: call i32 %f(
  %f = select i1 %c, ptr @a, ptr null
  %r = call i32 %f(i32 1)
  ret i32 %r
}

define i32 @partly_known(i1 %c, ptr %unknown) {  ; has: call i32 @a(i32 ; has: call i32 %f( ; lacks: !callees
  %f = select i1 %c, ptr @a, ptr %unknown
  %r = call i32 %f(i32 1)
  ret i32 %r
}

define i32 @frozen(i1 %c) {  ; has: call i32 %f( ; lacks: call i32 @a
  %maybe = select i1 %c, ptr @a, ptr @b
  %f = freeze ptr %maybe
  %r = call i32 %f(i32 1)
  ret i32 %r
}

define i32 @wrong_type(i1 %c) {  ; has: call i32 @a(i32 ; has: call i32 %f( ; lacks: call i32 @other_type
  %f = select i1 %c, ptr @a, ptr @other_type
  %r = call i32 %f(i32 1)
  ret i32 %r
}

define i32 @wrong_convention(i1 %c) {  ; has: call i32 %f( ; lacks: call i32 @other_convention
  %f = select i1 %c, ptr @a, ptr @other_convention
  %r = call i32 %f(i32 1)
  ret i32 %r
}

define i32 @swapped_in_a_loop(i32 %n) {  ; has: call i32 @a(i32 ; has: call i32 @b(i32 ; lacks: call i32 %f
entry:
  br label %loop

loop:
  %f = phi ptr [ @a, %entry ], [ %g, %loop ]
  %g = phi ptr [ @b, %entry ], [ %f, %loop ]
  %r = call i32 %f(i32 %n)
  %again = icmp eq i32 %r, 0
  br i1 %again, label %loop, label %done

done:
  ret i32 %r
}

define internal i32 @apply(ptr %f) {  ; has: call i32 @a(i32 ; has: call i32 @b(i32 ; lacks: call i32 %f
  %r = call i32 %f(i32 1)
  ret i32 %r
}

define i32 @apply_for_anyone(ptr %f) {  ; has: call i32 %f( ; lacks: icmp
  %r = call i32 %f(i32 1)
  ret i32 %r
}

define void @passes() {
  call i32 @apply(ptr @a)
  call i32 @apply(ptr @b)
  call i32 @apply_for_anyone(ptr @a)
  ret void
}

define ptr @pick(i1 %c) {
  %f = select i1 %c, ptr @c, ptr @d
  ret ptr %f
}

define weak ptr @pick_or_not(i1 %c) {
  %f = select i1 %c, ptr @c, ptr @d
  ret ptr %f
}

define i32 @picked(i1 %c) {  ; has: call i32 @c(i32 ; has: call i32 @d(i32 ; lacks: call i32 %f
  %f = call ptr @pick(i1 %c)
  %r = call i32 %f(i32 1)
  ret i32 %r
}

define i32 @picked_by_the_linker(i1 %c) {  ; has: call i32 %f( ; lacks: icmp
  %f = call ptr @pick_or_not(i1 %c)
  %r = call i32 %f(i32 1)
  ret i32 %r
}

define i32 @stated(ptr %f) {  ; has: call i32 @a(i32 ; has: call i32 @b(i32 ; lacks: call i32 %f ; lacks: !callees
  %r = call i32 %f(i32 1), !callees !{ptr @a, ptr @b}
  ret i32 %r
}

define i32 @too_many(i1 %x, i1 %y) {  ; has: call i32 %f(i32 1), !callees ; lacks: icmp
  %ab = select i1 %x, ptr @a, ptr @b
  %cd = select i1 %x, ptr @c, ptr @d
  %f = select i1 %y, ptr %ab, ptr %cd
  %r = call i32 %f(i32 1)
  ret i32 %r
}
