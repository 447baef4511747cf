declare i32 @llvm.ctpop.i32(i32) #0

declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #1

declare range(i8 -1, 2) i8 @llvm.scmp.i8.i32(i32, i32) #0

declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #2

declare void @llvm.made.up(i32 zeroext) #3

declare i32 @llvm.cttz.i32(float, i1) #3

declare i32 @ctpop(i32)

attributes #0 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #1 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { cold }
