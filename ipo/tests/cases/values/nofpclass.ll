; run: attributor

declare void @use(float)
declare float @llvm.fabs.f32(float)
declare float @llvm.sqrt.f32(float)
declare { float, i32 } @llvm.frexp.f32.i32(float)
declare ppc_fp128 @llvm.trunc.ppcf128(ppc_fp128)

define float @magnitude(float %x) {  ; want: ret nofpclass(ninf nzero nsub nnorm)
  %r = call float @llvm.fabs.f32(float %x)
  ret float %r
}

define float @through_call(float %x) {  ; want: ret nofpclass(pinf pzero psub pnorm)
  %m = call float @magnitude(float %x)
  %r = fneg float %m
  ret float %r
}

define float @sign_of_zero_is_free(float %x) {  ; want: !ret nofpclass(nzero)
  %r = call nsz float @magnitude(float %x)
  ret float %r
}

define internal void @all_callers(float %x) {  ; want: %x nofpclass(nan)
  call void @use(float %x)
  ret void
}

define internal void @on_other_edge(float %x) {  ; want: !%x nofpclass(nan)
  call void @use(float %x)
  ret void
}

define void @branches(float %x) {
  call void @all_callers(float 1.0)
  %is_number = fcmp ord float %x, 0.0
  br i1 %is_number, label %then, label %else
then:
  call void @all_callers(float %x)
  ret void
else:
  call void @on_other_edge(float %x)
  ret void
}

define float @root(float nofpclass(zero) %x) {  ; want: ret nofpclass(ninf zero sub nnorm)
  %r = call float @llvm.sqrt.f32(float %x)
  ret float %r
}

define float @root_of_flushed(float nofpclass(zero) %x) "denormal-fp-math"="ieee,preserve-sign" {
  %r = call float @llvm.sqrt.f32(float %x)  ; want: ret nofpclass(ninf sub nnorm)
  ret float %r
}

define float @fraction(float nofpclass(nan) %x) {  ; want: ret nofpclass(nan sub)
  %parts = call { float, i32 } @llvm.frexp.f32.i32(float %x)
  %r = extractvalue { float, i32 } %parts, 0
  ret float %r
}

define ppc_fp128 @whole_pair(ppc_fp128 %x) {  ; want: ret nofpclass(sub)
  %r = call ppc_fp128 @llvm.trunc.ppcf128(ppc_fp128 %x)
  ret ppc_fp128 %r
}

define float @sign_bit_clear(i32 %x) {  ; want: ret nofpclass(ninf nzero nsub nnorm)
  %bits = lshr i32 %x, 1
  %r = bitcast i32 %bits to float
  ret float %r
}

define float @left_lane(<2 x float> nofpclass(nan) %a, <2 x float> %b) {  ; want: ret nofpclass(nan)
  %mixed = shufflevector <2 x float> %a, <2 x float> %b, <2 x i32> <i32 3, i32 0>
  %r = extractelement <2 x float> %mixed, i32 1
  ret float %r
}

define float @right_lane(<2 x float> nofpclass(nan) %a, <2 x float> %b) {  ; want: !ret nofpclass
  %mixed = shufflevector <2 x float> %a, <2 x float> %b, <2 x i32> <i32 3, i32 0>
  %r = extractelement <2 x float> %mixed, i32 0
  ret float %r
}

define float @nan_replaced(float noundef %x) {  ; want: ret nofpclass(nan)
  %is_nan = fcmp uno float %x, 0.0
  %r = select i1 %is_nan, float 0.0, float %x
  ret float %r
}

; LLVM rules out a NaN here, but the test and the result may each see another number.
define float @nan_of_undef_replaced(float %x) {  ; want: !ret nofpclass
  %is_nan = fcmp uno float %x, 0.0
  %r = select i1 %is_nan, float 0.0, float %x
  ret float %r
}

; LLVM writes `nofpclass(all)`, which turns `undef` into poison.
define float @undefined() {  ; want: !ret nofpclass
  ret float undef
}

; LLVM moves the call's attribute to the parameter, but it makes only the operand poison.
define float @poisons_operand(float %x) {  ; want: !%x nofpclass, !ret nofpclass
  call void @use(float nofpclass(nan) %x)
  ret float %x
}

define nofpclass(nan) float @keeps_promise(i32 noundef %x) {  ; want: ret noundef
  %r = sitofp i32 %x to float
  ret float %r
}

define nofpclass(zero) float @may_break_promise(i32 noundef %x) {  ; want: !ret noundef
  %r = sitofp i32 %x to float
  ret float %r
}
