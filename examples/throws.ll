; This C++, in the style of a front end's unoptimized code:
;
;    1  extern "C" [[noreturn]] void fail(const char *);
;    2  namespace io {
;    3  int parse(const char *text) {
;    4    if (!*text) fail("empty");
;    5    return *text;
;    6  }
;    7  }
;    8  static int first(const int *numbers) { return *numbers; }
;    9  int run(const char *text) {
;   10    extern int numbers[4];
;   11    return io::parse(text) + first(numbers);
;   12  }

@empty = private constant [6 x i8] c"empty\00"
@numbers = external global [4 x i32], align 16

declare void @fail(ptr) noreturn

define i32 @_ZN2io5parseEPKc(ptr noundef %text) !dbg !4 {
  %slot = alloca ptr
  store ptr %text, ptr %slot
  %tested = load ptr, ptr %slot, !dbg !7
  %letter = load i8, ptr %tested, !dbg !7
  %is_empty = icmp eq i8 %letter, 0, !dbg !7
  br i1 %is_empty, label %empty, label %full, !dbg !7
empty:
  call void @fail(ptr @empty), !dbg !7
  unreachable
full:
  %result = sext i8 %letter to i32, !dbg !8
  ret i32 %result, !dbg !8
}

define internal i32 @_ZL5firstPKi(ptr noundef %numbers) nounwind !dbg !5 {
  %slot = alloca ptr
  store ptr %numbers, ptr %slot
  %pointer = load ptr, ptr %slot, !dbg !9
  %number = load i32, ptr %pointer, !dbg !9
  ret i32 %number, !dbg !9
}

define i32 @_Z3runPKc(ptr noundef %text) !dbg !6 {
  %slot = alloca ptr
  store ptr %text, ptr %slot
  %passed = load ptr, ptr %slot, !dbg !10
  %parsed = call i32 @_ZN2io5parseEPKc(ptr noundef %passed), !dbg !10
  %number = call i32 @_ZL5firstPKi(ptr noundef @numbers), !dbg !10
  %sum = add nsw i32 %parsed, %number, !dbg !10
  ret i32 %sum, !dbg !10
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "throws.cpp", directory: ".")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
!4 = distinct !DISubprogram(name: "parse", file: !1, line: 3, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!5 = distinct !DISubprogram(name: "first", file: !1, line: 8, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!6 = distinct !DISubprogram(name: "run", file: !1, line: 9, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!7 = !DILocation(line: 4, column: 15, scope: !4)
!8 = !DILocation(line: 5, column: 3, scope: !4)
!9 = !DILocation(line: 8, column: 47, scope: !5)
!10 = !DILocation(line: 11, column: 10, scope: !6)
