; run: attributor-light
declare noundef float @real()
declare noundef i32 @number()
declare noundef ptr @pointer()
declare i32 @unknown()
declare i32 @llvm.smax.i32(i32, i32)

define i32 @constant() { ret i32 1 }                                    ; want: ret noundef
define i32 @undefined() { ret i32 undef }                               ; want: !ret noundef
define i32 @poisoned() { ret i32 poison }                               ; want: !ret noundef
define <2 x i32> @one_lane() { ret <2 x i32> <i32 1, i32 undef> }       ; want: !ret noundef
define i32 @given(i32 %x) { ret i32 %x }                                ; want: !ret noundef
define i32 @frozen(i32 %x) { %r = freeze i32 %x ret i32 %r }            ; want: ret noundef
define i32 @adds(i32 noundef %x) { %r = add i32 %x, 1 ret i32 %r }      ; want: ret noundef
define i32 @overflows(i32 noundef %x) { %r = add nsw i32 %x, 1 ret i32 %r }             ; want: !ret noundef
define i32 @shifts(i32 noundef %x) { %r = shl i32 %x, 31 ret i32 %r }   ; want: ret noundef
define i32 @shifts_far(i32 noundef %x) { %r = shl i32 1, %x ret i32 %r }                ; want: !ret noundef
define i32 @converts(float noundef %x) { %r = fptosi float %x to i32 ret i32 %r }       ; want: !ret noundef
define i64 @extends(i32 noundef %x) { %r = zext nneg i32 %x to i64 ret i64 %r }         ; want: !ret noundef
define i32 @lane(<2 x i32> noundef %v) { %r = extractelement <2 x i32> %v, i32 1 ret i32 %r }           ; want: ret noundef
define i32 @any_lane(<2 x i32> noundef %v, i32 noundef %i) { %r = extractelement <2 x i32> %v, i32 %i ret i32 %r }  ; want: !ret noundef
define i32 @loads(ptr %p) { %r = load i32, ptr %p ret i32 %r }          ; want: !ret noundef
define i32 @loads_defined(ptr %p) { %r = load i32, ptr %p, !noundef !{} ret i32 %r }    ; want: ret noundef
define i32 @maximum(i32 noundef %x) { %r = call i32 @llvm.smax.i32(i32 %x, i32 0) ret i32 %r }          ; want: ret noundef
define i32 @sanitized() sanitize_memory { ret i32 1 }                   ; want: !ret noundef
define <2 x i32> @shuffles(<2 x i32> noundef %v) {                      ; want: !ret noundef
  %r = shufflevector <2 x i32> %v, <2 x i32> %v, <2 x i32> <i32 0, i32 poison>
  ret <2 x i32> %r
}

; A result that an attribute, a flag or metadata may poison is not `noundef`.
define float @relays() { %r = call float @real() ret float %r }         ; want: ret noundef
define float @any_real(float noundef %x) { %r = fadd float %x, %x ret float %r }        ; want: ret noundef
define float @no_nan(float noundef %x) { %r = call nnan float @any_real(float %x) ret float %r }        ; want: !ret noundef
define i32 @small(i32 noundef %x) { %r = call i32 @adds(i32 %x), !range !{i32 0, i32 4} ret i32 %r }    ; want: !ret noundef
define nonnull ptr @may_be_null(ptr noundef %p) { ret ptr %p }          ; want: !ret noundef
define nonnull ptr @is_not_null(ptr noundef nonnull %p) { ret ptr %p }  ; want: ret noundef
define align 8 ptr @may_be_odd(ptr noundef %p) { ret ptr %p }           ; want: !ret noundef
define range(i32 0, 4) i32 @may_be_large(i32 noundef %x) { ret i32 %x } ; want: !ret noundef
define range(i32 0, 4) i32 @is_small() { ret i32 3 }                    ; want: ret noundef
define nofpclass(nan) float @may_be_nan(float noundef %x) { ret float %x }              ; want: !ret noundef

; The argument may stand for this result, which is still poison if the condition is.
define i32 @chooses(i1 %c, i32 %x) { %r = select i1 %c, i32 %x, i32 %x ret i32 %r }     ; want: %x returned
define i32 @chosen(i1 %c) { %r = call i32 @chooses(i1 %c, i32 1) ret i32 %r }           ; want: !ret noundef

define internal void @gets_defined(i32 %x) { ret void }                 ; want: %x noundef
define internal void @gets_any(i32 %x) { ret void }                     ; want: !%x noundef
define internal void @gets_poison(ptr %p) { ret void }                  ; want: !%p noundef
define internal void @makes_poison(ptr nonnull %p) { ret void }         ; want: !%p noundef
define void @caller(i32 %x, ptr noundef %p) {
  call void @gets_defined(i32 1)
  call void @gets_any(i32 1)
  call void @gets_any(i32 %x)
  call void @gets_poison(ptr nonnull %p)
  call void @makes_poison(ptr %p)
  ret void
}
