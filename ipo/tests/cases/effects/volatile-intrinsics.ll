; Other intrinsics than the copies may be volatile or atomic.
; run: attributor
define void @mload(ptr %p) noinline {  ; has: @llvm.matrix
  %v = call <4 x i32> @llvm.matrix.column.major.load.v4i32.i64(ptr %p, i64 2, i1 true, i32 2, i32 2)
  ret void
}
define void @mstore(ptr %p) noinline {  ; want: !nosync, !%p initializes
  call void @llvm.matrix.column.major.store.v4i32.i64(<4 x i32> zeroinitializer, ptr %p, i64 2, i1 true, i32 2, i32 2)
  store i32 0, ptr %p
  ret void
}
define void @pat(ptr %p) noinline {  ; want: !nosync
  call void @llvm.experimental.memset.pattern.p0.i32.i64(ptr %p, i32 7, i64 4, i1 true)
  ret void
}
define void @atom(ptr %p) {  ; want: !%p initializes
  call void @llvm.memset.element.unordered.atomic.p0.i64(ptr align 4 %p, i8 0, i64 4, i32 4)
  store i32 0, ptr %p
  ret void
}
define void @top(ptr %p) {
  %a = alloca [4 x i32]
  call void @mload(ptr %p)
  call void @pat(ptr %a)
  ret void
}
