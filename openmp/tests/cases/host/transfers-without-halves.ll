; run: openmp-opt

define i32 @computes(ptr %p, i32 %x) {          ; lacks: _mapper_issue
  call void @__tgt_target_data_begin_mapper(ptr null, i64 -1, i32 1, ptr %p, ptr %p, ptr %p, ptr %p, ptr null, ptr null)
  %square = mul i32 %x, %x
  ret i32 %square
}

declare void @__tgt_target_data_begin_mapper(ptr, i64, i32, ptr, ptr, ptr, ptr, ptr, ptr)

!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp", i32 51}
