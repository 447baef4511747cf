%pair = type { i8, i1 }

define %pair @f(ptr %p, <4 x i8> %v) {
  %a = tail call i32 @llvm.bswap.i32(i32 1)
  %b = call ptr @llvm.stacksave.p0()
  %c = call i32 @llvm.get.rounding()
  %d = call i8 @llvm.vector.reduce.add.v4i8(<4 x i8> %v)
  call void @llvm.memset.p0.i64(ptr align 2 %p, i8 0, i64 8, i1 false)
  %1 = call { i8, i1 } @llvm.sadd.with.overflow.i8(i8 %d, i8 1)
  %2 = extractvalue { i8, i1 } %1, 0
  %3 = insertvalue %pair poison, i8 %2, 0
  %4 = extractvalue { i8, i1 } %1, 1
  %5 = insertvalue %pair %3, i1 %4, 1
  ret %pair %5
}

declare i32 @llvm.bswap.i32(i32) #0

declare ptr @llvm.stacksave.p0() #1

declare i32 @llvm.get.rounding() #2

declare i8 @llvm.vector.reduce.add.v4i8(<4 x i8>) #3

declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #4

declare { i8, i1 } @llvm.sadd.with.overflow.i8(i8, i8) #0

attributes #0 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #1 = { nocallback nofree nosync nounwind willreturn }
attributes #2 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite) }
attributes #3 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #4 = { nocallback nofree nounwind willreturn memory(argmem: write) }
