; `nonnull`, `align`, `range`, `nofpclass` and `returned`.

@words = global [2 x i64] zeroinitializer, align 8
@sink = global i64 0

define void @nonnull(ptr noundef nonnull %p) { ret void }
; stops: @nonnull: argument 0: nonnull
define void @null_argument() { call void @nonnull(ptr null)  ret void }
; quiet
define void @nonnull_argument() { call void @nonnull(ptr @words)  ret void }

define void @aligned(i8 %pad, ptr noundef align 8 %p) { ret void }
; stops: @aligned: argument 1: align 8
define void @misaligned() { call void @aligned(i8 0, ptr getelementptr (i8, ptr @words, i64 4))  ret void }
; quiet
define void @well_aligned() { call void @aligned(i8 0, ptr getelementptr (i8, ptr @words, i64 8))  ret void }

define range(i8 -2, 3) i8 @wrapping(i8 %x) { ret i8 %x }
; stops: @wrapping: return value: range(i8 -2, 3)
define void @above_range() { call i8 @wrapping(i8 3)  ret void }
; stops: @wrapping: return value: range(i8 -2, 3)
define void @below_range() { call i8 @wrapping(i8 -3)  ret void }
; quiet
define void @in_range() {
  call i8 @wrapping(i8 -2)
  call i8 @wrapping(i8 2)
  ret void
}

define void @lanes(<2 x i32> noundef range(i32 0, 9) %v, <2 x float> noundef nofpclass(inf) %w) { ret void }
; stops: @lanes: argument 0: range
define void @lane_out_of_range() { call void @lanes(<2 x i32> <i32 1, i32 9>, <2 x float> zeroinitializer)  ret void }
; stops: @lanes: argument 1: nofpclass(inf)
define void @infinite_lane() { call void @lanes(<2 x i32> zeroinitializer, <2 x float> <float 1.0, float 0x7FF0000000000000>)  ret void }
; quiet
define void @good_lanes() { call void @lanes(<2 x i32> <i32 0, i32 8>, <2 x float> <float 1.0, float 0x7FF8000000000000>)  ret void }

define nofpclass(nan nzero) double @quotient(double %x, double %y) { %q = fdiv double %x, %y  ret double %q }
; stops: @quotient: return value: nofpclass(nan nzero)
define void @nan() { call double @quotient(double 0.0, double 0.0)  ret void }
; stops: @quotient: return value: nofpclass
define void @negative_zero() { call double @quotient(double 0.0, double -1.0)  ret void }
; quiet
define void @positive_zero() { call double @quotient(double 0.0, double 1.0)  ret void }

define i32 @first(i32 returned %x, i32 %y) { %sum = add i32 %x, %y  ret i32 %sum }
; stops: @first: argument 0: returned
define void @other_value_returned() { call i32 @first(i32 1, i32 1)  ret void }
; quiet
define void @same_value_returned() { call i32 @first(i32 1, i32 0)  ret void }

; Call sites and declarations.
define ptr @same(ptr %p) { ret ptr %p }
define ptr @next(ptr %p) { %q = getelementptr i8, ptr %p, i64 1  ret ptr %q }
declare noundef range(i32 0, 5) i32 @abs(i32)
; stops: @site_argument: argument 0 of call 2 to @same: nonnull
define void @site_argument() {
  call ptr @same(ptr nonnull @words)
  call ptr @same(ptr nonnull null)
  ret void
}
; stops: @site_result: return value of call 1 to @same: nonnull
define void @site_result() { call noundef nonnull ptr @same(ptr null)  ret void }
; stops: @site_returned: argument 0 of call 1 to @next: returned
define void @site_returned() { call ptr @next(ptr returned @words)  ret void }
; quiet
define void @true_site() { call noundef nonnull ptr @same(ptr returned nonnull @words)  ret void }
; stops: @declared_result: return value of call 1 to @abs: range(i32 0, 5)
define void @declared_result() { call i32 @abs(i32 -5)  ret void }
; quiet
define void @true_declaration() { call i32 @abs(i32 -4)  ret void }

; Without `noundef`, a broken fact is only poison.
define void @ignores(ptr nonnull %p) { ret void }
define void @uses(ptr nonnull %p) { store ptr %p, ptr @sink  ret void }
define nonnull ptr @or_undef(i1 %c) { %p = select i1 %c, ptr @words, ptr undef  ret ptr %p }
define range(i32 7, 8) i32 @forwards(i32 range(i32 7, 8) %x) { ret i32 %x }
; stops: @uses: argument 0: nonnull
define void @used_poison() { call void @uses(ptr null)  ret void }
; quiet
define void @unused_poison() {
  call void @ignores(ptr nonnull null)
  call nonnull ptr @same(ptr null)
  ret void
}
; quiet
define void @undefined_values() {
  %p = call nonnull ptr @or_undef(i1 false)
  store ptr %p, ptr @sink
  call i32 @forwards(i32 poison)
  ret void
}
; stops: @site_adds_noundef: argument 0 of call 1 to @ignores: nonnull
define void @site_adds_noundef() { call void @ignores(ptr noundef nonnull null)  ret void }
