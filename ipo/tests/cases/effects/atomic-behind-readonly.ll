; A `readonly` parameter may be loaded atomically.
; run: attributor
define weak_odr i1 @peek(ptr readonly captures(none) %p) noinline nosync nofree willreturn nounwind memory(argmem: readwrite) {
  %v = load atomic i32, ptr %p monotonic, align 4
  %c = icmp eq i32 %v, 0
  ret i1 %c
}
define i1 @wrap(ptr %p) noinline {  ; want: !memory(argmem: read)
  %c = call i1 @peek(ptr %p)
  ret i1 %c
}
define void @spin(ptr %p) mustprogress noinline {  ; want: !willreturn
  br label %h
h:
  %c = call i1 @wrap(ptr %p)
  br i1 %c, label %h, label %e
e:
  ret void
}
define void @top(ptr %p) {
  call void @spin(ptr %p)
  ret void
}
