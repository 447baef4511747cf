declare i32 @llvm.ctlz.i32(i32)
declare i64 @llvm.objectsize.i64.p0(ptr, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i32, i1)
declare <2 x i32> @llvm.masked.load.v2i32.p0(ptr, i32, <2 x i1>, <2 x i32>)
declare void @llvm.masked.scatter.v2i32.v2p0(<2 x i32>, <2 x ptr>, i32, <2 x i1>)
declare i1 @llvm.coro.end(ptr, i1)
define void @f(ptr %p, <2 x ptr> %ps, <2 x i1> %mask) {
  %a = call i32 @llvm.ctlz.i32(i32 1)
  %b = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 true)
  call void @llvm.memcpy.p0.p0.i64(ptr nonnull %p, ptr %p, i64 %b, i32 4, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %p, i64 %b, i32 0, i1 true)
  %c = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr %p, i32 8, <2 x i1> %mask, <2 x i32> poison)
  call void @llvm.masked.scatter.v2i32.v2p0(<2 x i32> %c, <2 x ptr> %ps, i32 0, <2 x i1> %mask)
  call i1 @llvm.coro.end(ptr %p, i1 false)
  ret void
}
