define void @f(ptr %p, <2 x ptr> %ps, <2 x i1> %mask) {
  %a = call i32 @llvm.ctlz.i32(i32 1, i1 false)
  %b = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 true, i1 false, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr nonnull align 4 %p, ptr align 4 %p, i64 %b, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %p, i64 %b, i1 true)
  %c = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr align 8 %p, <2 x i1> %mask, <2 x i32> poison)
  call void @llvm.masked.scatter.v2i32.v2p0(<2 x i32> %c, <2 x ptr> align 4 %ps, <2 x i1> %mask)
  call void @llvm.coro.end(ptr %p, i1 false, token none)
  ret void
}

declare i32 @llvm.ctlz.i32(i32, i1 immarg) #0

declare i64 @llvm.objectsize.i64.p0(ptr, i1 immarg, i1 immarg, i1 immarg) #0

declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #1

declare <2 x i32> @llvm.masked.load.v2i32.p0(ptr captures(none), <2 x i1>, <2 x i32>) #2

declare void @llvm.masked.scatter.v2i32.v2p0(<2 x i32>, <2 x ptr>, <2 x i1>) #3

declare void @llvm.coro.end(ptr, i1, token) #4

attributes #0 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #1 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nocallback nofree nosync nounwind willreturn memory(argmem: read) }
attributes #3 = { nocallback nofree nosync nounwind willreturn memory(write) }
attributes #4 = { nounwind }
