declare i32 @llvm.ctpop.i32(i32 zeroext) cold
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare i8 @llvm.scmp.i8.i32(i32, i32)
declare i32 @llvm.amdgcn.workitem.id.x()
declare void @llvm.made.up(i32 zeroext) cold
declare i32 @llvm.cttz.i32(float, i1) cold
declare i32 @ctpop(i32)
