define void @f(ptr %not_a_slot) {
  %slot = alloca i64, align 8
  %start = getelementptr i8, ptr %slot, i64 0
  %middle = getelementptr i8, ptr %slot, i64 4
  call void @llvm.lifetime.start.p0(ptr %slot)
  call void @llvm.lifetime.end.p0(ptr %slot)
  ret void
}

declare void @llvm.lifetime.start.i64(i64)

declare void @llvm.lifetime.start.p0(ptr captures(none)) #0

declare void @llvm.lifetime.end.i64(i64)

declare void @llvm.lifetime.end.p0(ptr captures(none)) #0

attributes #0 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
