; run: flow
; run: attributor
@a = global i32 0
@b = global i32 0
@optional = extern_weak global i32
declare void @sink(i32)

define i32 @folds() { %x = add i32 1, 2 %y = mul i32 %x, 5 ret i32 %y }         ; has: ret i32 15 ; lacks: add
define i32 @absorbs(i32 %x) { %r = and i32 %x, 0 ret i32 %r }                   ; has: ret i32 0
define i32 @overflows() { %r = add nsw i32 2147483647, 1 ret i32 %r }           ; has: ret i32 poison
define i32 @wraps() { %r = add i32 2147483647, 1 ret i32 %r }                   ; has: ret i32 -2147483648
define i32 @agrees(i1 %c) { %r = select i1 %c, i32 4, i32 4 ret i32 %r }        ; has: ret i32 4
define i32 @differs(i1 %c) { %r = select i1 %c, i32 4, i32 5 ret i32 %r }       ; has: ret i32 %r
define i32 @or_undef(i1 %c) { %r = select i1 %c, i32 4, i32 undef ret i32 %r }  ; has: ret i32 4
define i32 @not_poison(i1 %c) { %r = select i1 %c, i32 poison, i32 undef ret i32 %r }   ; lacks: ret i32 poison
define i32 @field() { %r = extractvalue { i32, i32 } { i32 1, i32 2 }, 1 ret i32 %r }   ; has: ret i32 2
define i1 @exists() { %r = icmp ne ptr @a, null ret i1 %r }                     ; has: ret i1 true
define i1 @may_not_exist() { %r = icmp ne ptr @optional, null ret i1 %r }       ; has: ret i1 %r
define float @negative_zero() { %r = fmul float -1.0, 0.0 ret float %r }        ; has: ret float -0.0
define float @times_zero(float %x) { %r = fmul float %x, 0.0 ret float %r }     ; has: ret float %r

define i1 @subnormal() "denormal-fp-math"="preserve-sign,preserve-sign" {       ; lacks: ret i1 false
  %r = fcmp oeq float 0x36A0000000000000, 0.0
  ret i1 %r
}

; The address just past one object may be that of the next.
define i1 @past_the_end() {                     ; lacks: ret i1 false
  %end = getelementptr i8, ptr @a, i64 4
  %r = icmp eq ptr %end, @b
  ret i1 %r
}

; A `freeze` is one value, so its uses must not each get an `undef`.
define void @frozen() {                         ; lacks: i32 undef)
  %x = freeze i32 undef
  call void @sink(i32 %x)
  call void @sink(i32 %x)
  ret void
}

; Equal addresses need not share provenance.
define void @equal(ptr %p) {                    ; has: store i32 1, ptr %p
  %same = icmp eq ptr %p, @a
  br i1 %same, label %yes, label %no
yes:
  store i32 1, ptr %p
  ret void
no:
  ret void
}
