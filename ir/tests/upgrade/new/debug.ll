define void @f(ptr %p) !dbg !3 {
    #dbg_declare(ptr %p, !4, !DIExpression(), !6)
    #dbg_label(!5, !6)
  %a = load i8, ptr %p, align 1
    #dbg_value(ptr %p, !4, !DIExpression(DW_OP_deref, DW_OP_LLVM_fragment, 0, 8), !6)
    #dbg_value(i8 %a, !4, !DIExpression(), !6)
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocalVariable(name: "v", scope: !3)
!5 = !DILabel(scope: !3, name: "l", file: !1, line: 1)
!6 = !DILocation(line: 1, scope: !3)
