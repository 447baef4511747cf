%pair = type { i8, i1 }
declare i32 @llvm.bswap.i8(i32)
declare ptr @llvm.stacksave()
declare i32 @llvm.flt.rounds()
declare i8 @llvm.experimental.vector.reduce.add.v4i8(<4 x i8>)
declare void @llvm.memset.p0i8.i64(i8*, i8, i64, i1)
declare %pair @llvm.sadd.with.overflow.i8(i8, i8)
define %pair @f(ptr %p, <4 x i8> %v) {
  %a = tail call i32 @llvm.bswap.i8(i32 1)
  %b = call ptr @llvm.stacksave()
  %c = call i32 @llvm.flt.rounds()
  %d = call i8 @llvm.experimental.vector.reduce.add.v4i8(<4 x i8> %v)
  call void @llvm.memset.p0i8.i64(i8* align 2 %p, i8 0, i64 8, i1 false)
  %e = call %pair @llvm.sadd.with.overflow.i8(i8 %d, i8 1)
  ret %pair %e
}
