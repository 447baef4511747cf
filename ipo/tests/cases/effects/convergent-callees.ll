; A call of another type, or a marked call of an unmarked body, may reach a barrier.
; run: attributor
declare void @barrier() convergent nounwind memory(none) willreturn
@al = alias void (), ptr @c
define void @c() convergent { call void @barrier()
 ret void }
define void @mismatch() convergent {  ; want: convergent
  call void @barrier(i32 0)
  ret void
}
define void @cc() convergent {  ; want: convergent
  call fastcc void @barrier()
  ret void
}
define void @viaalias() convergent {  ; want: convergent
  call void @al()
  ret void
}
define void @mid() noinline { call void @barrier() convergent
 ret void }
define void @through() convergent {  ; want: convergent
  call void @mid() convergent
  ret void
}
define void @set(ptr %f) convergent {
  call void %f(), !callees !0
  ret void
}
define void @set2(ptr %f) convergent {
  call void %f() memory(none), !callees !0
  ret void
}
!0 = !{ptr @barrier, ptr @c}
