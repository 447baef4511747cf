; A debugger must not show bytes that a removed store would have changed.
; run: attributor
declare void @stop()

define i8 @loses_a_store(i64 %i, i8 %x) !dbg !3 {
  %a = alloca [2 x i8]
    #dbg_declare(ptr %a, !4, !DIExpression(), !5)                   ; has: #dbg_declare(ptr poison
  store i8 %x, ptr %a
  %at = getelementptr i8, ptr %a, i64 %i
  store i8 1, ptr %at
  %v = load i8, ptr %a
  store i8 7, ptr %a                                                ; lacks: i8 7
  call void @stop(), !dbg !5
  ret i8 %v
}

define i8 @keeps_all(i64 %i, i8 %x) !dbg !6 {
  %a = alloca [2 x i8]
    #dbg_declare(ptr %a, !7, !DIExpression(), !8)                   ; has: #dbg_declare(ptr %a
  store i8 %x, ptr %a
  %at = getelementptr i8, ptr %a, i64 %i
  store i8 1, ptr %at
  %v = load i8, ptr %a
  ret i8 %v
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "loses_a_store", file: !1, type: !9, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocalVariable(name: "a", scope: !3)
!5 = !DILocation(line: 1, scope: !3)
!6 = distinct !DISubprogram(name: "keeps_all", file: !1, type: !9, spFlags: DISPFlagDefinition, unit: !0)
!7 = !DILocalVariable(name: "a", scope: !6)
!8 = !DILocation(line: 2, scope: !6)
!9 = !DISubroutineType(types: !{})
