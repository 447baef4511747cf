; A use proves something of an argument only if it is sure to run, and has undefined behavior otherwise.
; run: attributor-light
declare void @harmless() nounwind willreturn
declare void @may_exit() nounwind
declare void @may_throw() willreturn
declare void @poisons(ptr nonnull)
declare void @insists(ptr nonnull noundef)
declare void @sized(ptr dereferenceable(4))
declare void @sized_at_zero(ptr dereferenceable(4)) null_pointer_is_valid
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.assume(i1)

define void @loads(ptr %p) { load i8, ptr %p ret void }                                 ; want: %p nonnull, %p noundef
define void @after_harmless(ptr %p) { call void @harmless() load i8, ptr %p ret void }  ; want: %p nonnull
define void @after_exit(ptr %p) { call void @may_exit() load i8, ptr %p ret void }      ; want: !%p nonnull, !%p noundef
define void @after_throw(ptr %p) { call void @may_throw() load i8, ptr %p ret void }    ; want: !%p nonnull
define void @after_device(ptr %p, ptr %d) { store volatile i8 0, ptr %d load i8, ptr %p ret void }  ; want: !%p nonnull, !%d nonnull
define void @at_zero(ptr %p) null_pointer_is_valid { load i8, ptr %p ret void }         ; want: !%p nonnull, %p noundef
define void @other_space(ptr addrspace(1) %p) { load i8, ptr addrspace(1) %p ret void } ; want: !%p nonnull
define void @as_value(ptr %p, ptr %q) { store ptr %p, ptr %q ret void }                 ; want: !%p nonnull, !%p noundef
define void @calls(ptr %f) { call void %f() ret void }                                  ; want: %f nonnull, %f noundef
define void @relays(ptr %p) { call void @loads(ptr %p) ret void }                       ; want: %p nonnull, %p noundef
define void @only_poison(ptr %p) { call void @poisons(ptr %p) ret void }                ; want: !%p nonnull
define void @undefined(ptr %p) { call void @insists(ptr %p) ret void }                  ; want: %p nonnull
define void @in_two_halves(ptr %p) { call void @poisons(ptr noundef %p) ret void }      ; want: %p nonnull
define void @object(ptr %p) { call void @sized(ptr %p) ret void }                       ; want: %p nonnull
define void @object_at_zero(ptr %p) { call void @sized_at_zero(ptr %p) ret void }       ; want: !%p nonnull
define noundef nonnull ptr @returns(ptr %p) { ret ptr %p }                              ; want: %p nonnull
define nonnull ptr @returns_poison(ptr %p) { ret ptr %p }                               ; want: !%p nonnull
define void @assumes(ptr %p) { call void @llvm.assume(i1 true) [ "nonnull"(ptr %p) ] ret void }     ; want: %p nonnull
define void @fills(ptr %p) { call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 1, i1 false) ret void }            ; want: %p nonnull
define void @fills_any(ptr %p, i64 %n) { call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %n, i1 false) ret void }   ; want: !%p nonnull
define void @field(ptr %p) { %q = getelementptr inbounds i8, ptr %p, i64 4 load i8, ptr %q ret void }   ; want: %p nonnull
define void @offset(ptr %p) { %q = getelementptr i8, ptr %p, i64 4 load i8, ptr %q ret void }           ; want: !%p nonnull
define void @frozen(ptr %p) { %q = freeze ptr %p load i8, ptr %q ret void }             ; want: !%p noundef

; A recursive call that passes the argument on is no proof.
define void @recurs(ptr %p) nounwind { call void @recurs(ptr %p) load i8, ptr %p ret void }     ; want: !%p nonnull
define weak void @replaceable(ptr %p) { load i8, ptr %p ret void }                      ; want: !%p nonnull
define void @calls_replaceable(ptr %p) { call void @replaceable(ptr %p) ret void }      ; want: !%p nonnull

define void @branches(i1 %c, ptr %both, ptr %one) {             ; want: %c noundef, %both nonnull, !%one nonnull
  br i1 %c, label %left, label %right
left:
  load i8, ptr %both
  load i8, ptr %one
  ret void
right:
  store i8 0, ptr %both
  ret void
}

define void @after_spin(i1 %c, ptr %p) {                        ; want: !%p nonnull
  br label %loop
loop:
  br i1 %c, label %loop, label %exit
exit:
  load i8, ptr %p
  ret void
}

define void @after_loop(i1 %c, ptr %p) willreturn {             ; want: %p nonnull
  br label %loop
loop:
  br i1 %c, label %loop, label %exit
exit:
  load i8, ptr %p
  ret void
}
