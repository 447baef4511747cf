; run: attributor-light<deep-wrappers>
; has: define private void @inline.internalized(
; lacks: @replaceable.internalized
; lacks: @unique.internalized
; lacks: @uncalled.internalized

declare void @once() noduplicate

define linkonce_odr void @inline(i32 %n) !dbg !2 {  ; has: linkonce_odr ; has: call void @inline( ; want: !nounwind
    #dbg_value(i32 %n, !3, !DIExpression(), !5)
  call void @inline(i32 0), !dbg !5
  ret void
}

define weak void @replaceable() { ret void }

define linkonce_odr void @uncalled() { ret void }

define linkonce_odr void @unique() {
  call void @once()
  ret void
}

define ptr @calls_copy() {  ; has: call void @inline.internalized( ; has: ret ptr @inline ; want: nounwind
  call void @inline(i32 1)
  ret ptr @inline
}

define void @calls_originals() {  ; want: !nounwind
  call void @replaceable()
  call void @unique()
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!4}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = distinct !DISubprogram(name: "inline", file: !1, line: 1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !{!3})
!3 = !DILocalVariable(name: "n", arg: 1, scope: !2)
!4 = !{i32 2, !"Debug Info Version", i32 3}
!5 = !DILocation(line: 2, scope: !6)
!6 = distinct !DILexicalBlock(scope: !2, file: !1, line: 2)
