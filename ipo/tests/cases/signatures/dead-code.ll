; run: attributor
declare void @use(i32)
declare i32 @pure(i32) nounwind willreturn memory(read)
declare i32 @may_spin(i32) nounwind memory(none)
declare i32 @may_throw(i32) willreturn memory(none)

@unread = internal global i32 0                                  ; want: gone

@in_section = internal global i32 0, section "kept"              ; want: !gone

@listed = internal global i32 0                                  ; want: !gone

@llvm.used = appending global [1 x ptr] [ptr @listed], section "llvm.metadata"

@only_each_other = internal constant ptr @named_by_dead          ; want: gone

define internal ptr @named_by_dead() {                           ; want: gone
  ret ptr @only_each_other
}

define void @calls(i32 %x) {
  store i32 %x, ptr @unread
  %a = call i32 @pure(i32 %x)                                    ; lacks: @pure
  %b = call i32 @may_spin(i32 %x)                                ; has: @may_spin
  %c = call i32 @may_throw(i32 %x)                               ; has: @may_throw
  ret void
}

define void @loads(ptr %p) {
  %plain = load i32, ptr %p                                      ; lacks: %plain
  %device = load volatile i32, ptr %p                            ; has: %device
  %ordered = load atomic i32, ptr %p acquire, align 4            ; has: %ordered
  ret void
}

define void @counter_that_nothing_reads(i1 %again) {
entry:
  br label %loop
loop:
  %count = phi i32 [ 0, %entry ], [ %next, %loop ]               ; lacks: phi
  %next = add i32 %count, 1
  br i1 %again, label %loop, label %done                         ; has: br i1 %again
done:
  ret void
}

define i32 @chosen(i32 %a, i32 %b) {
  %first = select i1 true, i32 %a, i32 %b                        ; lacks: select
  %second = select i1 false, i32 %b, i32 %first
  ret i32 %second                                                ; has: ret i32 %a
}

define i32 @raw_front_end_output(i32 %x) {                       ; want: %x returned, memory(none)
  %slot = alloca i32                                             ; lacks: alloca
  store i32 %x, ptr %slot
  %v = load i32, ptr %slot
  ret i32 %v
}
