; One slot would have to hold the same in each iteration.
; run: attributor
declare ptr @malloc(i64)
declare void @free(ptr)
declare void @fill(ptr captures(none), i32) nofree
declare void @use(i32)
define void @f(i32 %n) {
e:
  br label %l
l:
  %i = phi i32 [0,%e],[%j,%l]
  %p = call ptr @malloc(i64 4)  ; has: @malloc
  call void @fill(ptr %p, i32 %i)
  %v = load i32, ptr %p, !invariant.group !0
  call void @use(i32 %v)
  call void @free(ptr %p)
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, 2
  br i1 %c, label %l, label %x
x:
  ret void
}
!0 = !{}
