; Facts cross a call whose callees are all known.
; run: attributor-light

@g = global i32 0

define ptr @reads(ptr %p) {
  %v = load i32, ptr %p
  ret ptr @g
}

define ptr @ignores(ptr %p) {
  ret ptr @g
}

define ptr @writes(ptr %p) {
  store ptr %p, ptr @g
  ret ptr null
}

declare ptr @unknown(ptr)

define ptr @harmless(ptr %f, ptr %p) {  ; want: nounwind, willreturn, norecurse, nofree, nosync, memory(argmem: read)
  %r = call ptr %f(ptr %p), !callees !{ptr @reads, ptr @ignores}  ; want: %p readonly, %p captures(none), ret nonnull
  ret ptr %r
}

define ptr @one_writes(ptr %f, ptr %p) {  ; want: nounwind, !memory(read), !%p captures(none), !ret nonnull
  %r = call ptr %f(ptr %p), !callees !{ptr @reads, ptr @writes}
  ret ptr %r
}

define ptr @one_is_unknown(ptr %f, ptr %p) {  ; want: !nounwind, !willreturn, !norecurse
  %r = call ptr %f(ptr %p), !callees !{ptr @reads, ptr @unknown}
  ret ptr %r
}

define ptr @other_type(ptr %f) {  ; want: !nounwind, !ret nonnull
  %r = call ptr %f(), !callees !{ptr @reads, ptr @ignores}
  ret ptr %r
}

define void @leaf(ptr %f) {
  ret void
}

define void @on_a_cycle(ptr %f) {  ; want: nounwind, !willreturn, !norecurse
  call void %f(ptr %f), !callees !{ptr @leaf, ptr @back}
  ret void
}

define void @back(ptr %f) {  ; want: nounwind, !willreturn, !norecurse
  call void @on_a_cycle(ptr %f)
  ret void
}

define ptr @poisons(ptr nonnull %p) {
  ret ptr %p
}

define ptr @may_get_poison(ptr %f, ptr noundef %p) {  ; want: !ret noundef
  %r = call ptr %f(ptr %p), !callees !{ptr @poisons}
  ret ptr %r
}
