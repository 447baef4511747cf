; run: facts
@wide = global [8 x i32] zeroinitializer, align 16
declare void @may_exit()
declare void @poisons(ptr align 8)
declare void @insists(ptr noundef align 8)
declare ptr @llvm.ptrmask.p0.i64(ptr, i64)

define ptr @global() { ret ptr @wide }                                          ; want: ret align 16
define ptr @inside() { ret ptr getelementptr (i8, ptr @wide, i64 4) }           ; want: ret align 4
define ptr @code() align 16 { ret ptr @code }                                   ; want: !ret align 2
define ptr @offset(ptr align 16 %p) { %q = getelementptr i8, ptr %p, i64 -24 ret ptr %q }       ; want: ret align 8
define ptr @element(ptr align 16 %p, i64 %i) { %q = getelementptr i32, ptr %p, i64 %i ret ptr %q }      ; want: ret align 4
define ptr @any_byte(ptr align 16 %p, i64 %i) { %q = getelementptr i8, ptr %p, i64 %i ret ptr %q }      ; want: !ret align 2
define ptr @rounded(ptr %p) { %q = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -32) ret ptr %q }  ; want: ret align 32
define ptr @frozen(ptr align 8 %p) { %q = freeze ptr %p ret ptr %q }            ; want: !ret align 2
define ptr @either(i1 %c, ptr align 4 %p) { %q = select i1 %c, ptr %p, ptr @wide ret ptr %q }   ; want: ret align 4

define ptr @walks(i1 %c) {                                                      ; want: ret align 2
entry:
  br label %loop
loop:
  %at = phi ptr [ @wide, %entry ], [ %next, %loop ]
  %next = getelementptr i8, ptr %at, i64 6
  br i1 %c, label %loop, label %exit
exit:
  ret ptr %at
}

define void @loads(ptr %p) { load i64, ptr %p, align 8 ret void }               ; want: %p align 8
define void @later(ptr %p) { call void @may_exit() load i64, ptr %p, align 8 ret void }         ; want: !%p align 2
define void @field(ptr %p) { %q = getelementptr i8, ptr %p, i64 4 load i64, ptr %q, align 8 ret void }  ; want: %p align 4
define void @only_poison(ptr %p) { call void @poisons(ptr %p) ret void }        ; want: !%p align 2
define void @undefined(ptr %p) { call void @insists(ptr %p) ret void }          ; want: %p align 8

define internal void @gets(ptr %p, ptr byval(i32) %copy) { ret void }           ; want: %p align 8, !%copy align 8
define void @passes() {
  %slot = alloca i64, align 8
  call void @gets(ptr %slot, ptr byval(i32) %slot)
  call void @gets(ptr @wide, ptr byval(i32) @wide)
  ret void
}
