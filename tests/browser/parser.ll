; A parser whose two halves call each other, and which throws on bad input.

declare void @__cxa_throw(ptr, ptr, ptr) noreturn

define void @_Z4failPKc(ptr %message) !dbg !3 {
  call void @__cxa_throw(ptr %message, ptr null, ptr null), !dbg !DILocation(line: 7, scope: !3)
  unreachable
}

define ptr @_Z10skip_spacePKc(ptr %text) {
  %letter = load i8, ptr %text
  %is_space = icmp eq i8 %letter, 32
  %step = zext i1 %is_space to i64
  %next = getelementptr inbounds i8, ptr %text, i64 %step
  ret ptr %next
}

define ptr @_Z10parse_listPKc(ptr %text) !dbg !4 {
  %first = getelementptr inbounds i8, ptr %text, i64 1
  %rest = call ptr @_Z11parse_valuePKc(ptr %first), !dbg !DILocation(line: 16, scope: !4)
  %letter = load i8, ptr %rest
  %closes = icmp eq i8 %letter, 93
  br i1 %closes, label %done, label %bad
bad:
  call void @_Z4failPKc(ptr %rest), !dbg !DILocation(line: 18, scope: !4)
  unreachable
done:
  ret ptr %rest
}

define ptr @_Z11parse_valuePKc(ptr %text) !dbg !5 {
  %start = call ptr @_Z10skip_spacePKc(ptr %text), !dbg !DILocation(line: 23, scope: !5)
  %letter = load i8, ptr %start
  %opens = icmp eq i8 %letter, 91
  br i1 %opens, label %list, label %atom
list:
  %rest = call ptr @_Z10parse_listPKc(ptr %start), !dbg !DILocation(line: 25, scope: !5)
  ret ptr %rest
atom:
  ret ptr %start
}

define i1 @_Z4loadPKc(ptr %text) !dbg !6 {
  %rest = call ptr @_Z11parse_valuePKc(ptr %text), !dbg !DILocation(line: 31, scope: !6)
  %letter = load i8, ptr %rest
  %is_whole = icmp eq i8 %letter, 0
  ret i1 %is_whole
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "parser.cpp", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "fail", file: !1, line: 6, spFlags: DISPFlagDefinition, unit: !0)
!4 = distinct !DISubprogram(name: "parse_list", file: !1, line: 15, spFlags: DISPFlagDefinition, unit: !0)
!5 = distinct !DISubprogram(name: "parse_value", file: !1, line: 22, spFlags: DISPFlagDefinition, unit: !0)
!6 = distinct !DISubprogram(name: "load", file: !1, line: 30, spFlags: DISPFlagDefinition, unit: !0)
