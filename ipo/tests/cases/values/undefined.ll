; run: attributor

@fixed = constant i32 1

declare void @take(ptr)
declare void @needs_object(ptr noundef nonnull)
declare void @llvm.assume(i1)

define void @null_for_nonnull() {  ; has: unreachable ; lacks: call
  call void @needs_object(ptr null)
  ret void
}

define void @null_only_becomes_poison() {  ; has: ret void
  call void @take(ptr nonnull null)
  ret void
}

define void @null_for_dereferenceable() {  ; has: unreachable
  call void @take(ptr dereferenceable(4) null)
  ret void
}

define void @null_is_an_object() null_pointer_is_valid {  ; has: ret void
  call void @take(ptr dereferenceable(4) null)
  ret void
}

define void @undef_for_noundef() {  ; has: unreachable
  call void @take(ptr noundef undef)
  ret void
}

define void @undef_is_allowed() {  ; has: ret void
  call void @take(ptr undef)
  ret void
}

define noundef nonnull ptr @returns_null() {  ; has: unreachable
  ret ptr null
}

define noundef ptr @may_return_null() {  ; has: ret ptr null
  ret ptr null
}

define void @assumes_false() {  ; has: unreachable
  call void @llvm.assume(i1 false)
  ret void
}

define void @assumes_true() {  ; has: ret void
  call void @llvm.assume(i1 true)
  ret void
}

define i32 @divides_by_zero(i32 %x) {  ; has: unreachable
  %r = urem i32 %x, 0
  ret i32 %r
}

define float @float_by_zero(float %x) {  ; has: fdiv
  %r = fdiv float %x, 0.0
  ret float %r
}

define void @modifies_constant() {  ; has: unreachable
  store i32 2, ptr @fixed
  ret void
}

define void @stores_what_it_holds() {  ; has: ret void
  store i32 1, ptr @fixed
  ret void
}
