; run: facts
@array = global [8 x i32] zeroinitializer
@optional = extern_weak global i32
declare void @free(ptr)
declare void @may_exit() nounwind nofree nosync
declare void @signals() nofree nounwind willreturn
declare void @harmless() nofree nosync nounwind willreturn
declare !callback !0 void @spawn(ptr, ptr)

define ptr @global() { ret ptr @array }                                         ; want: ret dereferenceable(32)
define ptr @inside() { ret ptr getelementptr (i8, ptr @array, i64 24) }         ; want: ret dereferenceable(8)
define ptr @before() { ret ptr getelementptr (i8, ptr @array, i64 -4) }         ; want: !ret dereferenceable_or_null
define ptr @weak() { ret ptr @optional }                                        ; want: !ret dereferenceable
define ptr @or_null(i1 noundef %c) { %p = select i1 %c, ptr @array, ptr null ret ptr %p }       ; want: ret dereferenceable_or_null(32)
define ptr @or_poison(i1 %c) { %p = select i1 %c, ptr @array, ptr @array ret ptr %p }           ; want: !ret dereferenceable_or_null
define ptr @dangling() { %slot = alloca i32 ret ptr %slot }                     ; want: !ret dereferenceable_or_null
define ptr @own_copy(ptr noundef byval(i32) %p) { ret ptr %p }                  ; want: !ret dereferenceable_or_null
define ptr @past_null(ptr dereferenceable_or_null(8) %p) { %q = getelementptr i8, ptr %p, i64 4 ret ptr %q }
; want: !ret dereferenceable_or_null

; The claim does not survive a possible free, by this thread or by another that it has signalled.
declare void @look(ptr) nofree nosync
define void @kept(ptr dereferenceable(8) %p) { call void @harmless() call void @look(ptr %p) ret void }     ; has: @look(ptr noundef nonnull dereferenceable(8) %p)
define void @freed(ptr dereferenceable(8) %p) { call void @free(ptr %p) call void @look(ptr %p) ret void }  ; has: @look(ptr noundef nonnull %p)
define void @signalled(ptr dereferenceable(8) %p) { call void @signals() call void @look(ptr %p) ret void } ; has: @look(ptr noundef nonnull %p)
define void @released(ptr dereferenceable(8) %p) { fence release call void @look(ptr %p) ret void }         ; has: @look(ptr noundef nonnull %p)
define ptr @used_and_freed(ptr %p) { load i32, ptr %p call void @free(ptr %p) ret ptr %p }
; want: %p dereferenceable(4), !ret dereferenceable_or_null

define noundef ptr @consumes(ptr noundef %p) { call void @free(ptr %p) ret ptr %p }
define ptr @freed_by_callee(ptr dereferenceable(8) %p) {                        ; want: !ret dereferenceable_or_null
  %q = call ptr @consumes(ptr %p)                                               ; lacks: (8) ptr @consumes
  ret ptr %q
}

define ptr @freed_by_invoke(ptr dereferenceable(8) %p) personality ptr null {   ; want: !ret dereferenceable_or_null
  %q = invoke ptr @consumes(ptr %p) to label %done unwind label %pad            ; lacks: (8) ptr @consumes
pad:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
done:
  ret ptr %q
}

define internal void @round(ptr %p) { ret void }                                ; want: !%p dereferenceable_or_null
define void @freed_last_round(ptr dereferenceable(8) %p, i1 %c) {
  br label %loop
loop:
  call void @round(ptr %p)
  call void @free(ptr %p)
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

define void @loads(ptr %p) { load i32, ptr %p ret void }                        ; want: %p dereferenceable(4)
define void @later(ptr %p) { call void @may_exit() load i32, ptr %p ret void }  ; want: !%p dereferenceable_or_null
define void @volatile(ptr %p) { load volatile i32, ptr %p ret void }            ; want: !%p dereferenceable_or_null
define void @field(ptr %p) { %q = getelementptr inbounds i8, ptr %p, i64 4 load i32, ptr %q ret void }  ; want: %p dereferenceable(8)
define void @offset(ptr %p) { %q = getelementptr i8, ptr %p, i64 4 load i32, ptr %q ret void }  ; want: !%p dereferenceable_or_null

define internal void @gets(ptr %p) { ret void }                                 ; want: %p dereferenceable(8)
define internal void @runs_later(ptr %p) { ret void }                           ; want: !%p dereferenceable_or_null
define internal void @descends(ptr %p, i1 %c) {                                 ; want: !%p dereferenceable_or_null
  br i1 %c, label %recur, label %leave
recur:
  %next = getelementptr i8, ptr %p, i64 4
  call void @descends(ptr %next, i1 %c)
  ret void
leave:
  ret void
}

define void @passes(i1 %c) {
  %slot = alloca i64
  call void @free(ptr null)
  call void @gets(ptr %slot)
  call void @gets(ptr @array)
  call void @spawn(ptr @runs_later, ptr %slot)
  call void @descends(ptr @array, i1 %c)
  ret void
}

!0 = !{!1}
!1 = !{i64 0, i64 1, i1 false}
