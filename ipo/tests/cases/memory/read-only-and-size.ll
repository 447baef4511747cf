; run: attributor

@table = internal global [2 x i32] [i32 1, i32 2]      ; has: constant

@written = internal global [2 x i32] [i32 1, i32 2]    ; lacks: constant

@atomic = internal global [2 x i32] [i32 1, i32 2]     ; lacks: constant

define internal i32 @from_tables(ptr %p) {
  %l = load i32, ptr %p                   ; has: !invariant.load
  ret i32 %l
}

; The memory is left alone during each call, but changes between them.
define internal i32 @from_anywhere(ptr noalias readonly %p) {
  %l = load i32, ptr %p                   ; lacks: !invariant.load
  ret i32 %l
}

@fixed = internal constant [2 x i32] [i32 3, i32 4]

define i32 @index(i64 %i, i32 %v) {
  %t = getelementptr i32, ptr @table, i64 %i
  %f = getelementptr i32, ptr @fixed, i64 %i
  %w = getelementptr i32, ptr @written, i64 %i
  %x = getelementptr i32, ptr @atomic, i64 %i
  %a = call i32 @from_tables(ptr %f)
  %b = call i32 @from_anywhere(ptr %f)
  %c = call i32 @from_anywhere(ptr %w)
  %d = load i32, ptr %t
  %e = load atomic i32, ptr %x acquire, align 4
  store i32 %v, ptr @written
  %ab = add i32 %a, %b
  %cd = add i32 %c, %d
  %abcd = add i32 %ab, %cd
  %sum = add i32 %abcd, %e
  ret i32 %sum
}

define void @bump(ptr %p) {
  %old = atomicrmw add ptr %p, i32 1 monotonic
  ret void
}

define void @bump_wide(ptr dereferenceable(64) %p) {
  %old = atomicrmw add ptr %p, i32 1 monotonic
  ret void
}

define void @prefix() {
  %p = alloca [64 x i8], align 8          ; has: alloca [4 x i8], align 8
  call void @bump(ptr %p)
  ret void
}

define void @promised_size() {
  %p = alloca [64 x i8], align 8          ; has: alloca [64 x i8]
  call void @bump_wide(ptr %p)
  ret void
}

define i1 @end_pointer(ptr %other) {
  %p = alloca [64 x i8], align 8          ; has: alloca [64 x i8]
  call void @bump(ptr %p)
  %end = getelementptr inbounds i8, ptr %p, i64 64
  %same = icmp eq ptr %end, %other
  ret i1 %same
}
