; run: openmp-opt

define i32 @computes(ptr %p, i32 %x) {          ; has: _mapper_issue( ; has: _mapper_wait(i64 -1 ; lacks: _mapper(
  call void @__tgt_target_data_begin_mapper(ptr null, i64 -1, i32 1, ptr %p, ptr %p, ptr %p, ptr %p, ptr null, ptr null)
  %square = mul i32 %x, %x
  ret i32 %square
}

define void @overwrites(ptr %p) {               ; lacks: _mapper_issue
  call void @__tgt_target_data_begin_mapper(ptr null, i64 -1, i32 1, ptr %p, ptr %p, ptr %p, ptr %p, ptr null, ptr null)
  store i32 0, ptr %p
  ret void
}

declare void @__tgt_target_data_begin_mapper(ptr, i64, i32, ptr, ptr, ptr, ptr, ptr, ptr)
declare void @__tgt_target_data_begin_mapper_issue(ptr, i64, i32, ptr, ptr, ptr, ptr, ptr, ptr, ptr)
declare void @__tgt_target_data_begin_mapper_wait(i64, ptr)

!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp", i32 51}
