declare void @llvm.lifetime.start.p0(i64, ptr)
declare void @llvm.lifetime.end.p0(i64, ptr)
define void @f(ptr %not_a_slot) {
  %slot = alloca i64
  %start = getelementptr i8, ptr %slot, i64 0
  %middle = getelementptr i8, ptr %slot, i64 4
  call void @llvm.lifetime.start.p0(i64 8, ptr %start)
  call void @llvm.lifetime.start.p0(i64 4, ptr %middle)
  call void @llvm.lifetime.start.p0(i64 8, ptr %not_a_slot)
  call void @llvm.lifetime.end.p0(i64 8, ptr %slot)
  ret void
}
