; The shape of the code that stands for an indirect call.
; run: attributor

declare i32 @a()
declare i32 @b()
declare i32 @quiet.1() nounwind
declare i32 @quiet.2() nounwind
declare i32 @quiet.3() nounwind
declare i32 @quiet.4() nounwind
declare i32 @together() convergent
declare i32 @personality(...)

define i32 @invoked(i1 %c, i1 %d, i32 %x) personality ptr @personality {  ; has: invoke i32 @a() ; has: invoke i32 @b()
entry:                                                                    ; lacks: i32 %f()
  %f = select i1 %c, ptr @a, ptr @b
  %first = call i32 %f()
  br i1 %d, label %one, label %two

one:
  %r = invoke i32 %f() to label %done unwind label %pad

two:
  %s = invoke i32 %f() to label %done unwind label %pad

done:
  %result = phi i32 [ %r, %one ], [ %s, %two ]
  ret i32 %result

pad:
  %kept = phi i32 [ %first, %one ], [ %x, %two ]
  %thrown = landingpad { ptr, i32 } catch ptr null
  ret i32 %kept
}

@quiet = constant [4 x ptr] [ptr @quiet.1, ptr @quiet.2, ptr @quiet.3, ptr @quiet.4]

define i32 @none_unwinds(i64 %i) personality ptr @personality {  ; want: nounwind ; lacks: landingpad
  %p = getelementptr ptr, ptr @quiet, i64 %i
  %f = load ptr, ptr %p
  %r = invoke i32 %f() to label %done unwind label %pad

done:
  ret i32 %r

pad:
  %thrown = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %thrown
}

declare i32 @next.1(i1)
declare i32 @next.2(i1)

define i32 @tail(i1 %c) {  ; has: musttail call i32 %f( ; has: !callees
  %f = select i1 %c, ptr @next.1, ptr @next.2
  %r = musttail call i32 %f(i1 %c)
  ret i32 %r
}

define i32 @converges(i1 %c) convergent {  ; has: call i32 %f() ; lacks: icmp
  %f = select i1 %c, ptr @a, ptr @together
  %r = call i32 %f() convergent
  ret i32 %r
}

define i32 @signed(i1 %c) {  ; has: call i32 %f() [ "ptrauth"
  %f = select i1 %c, ptr @a, ptr null
  %r = call i32 %f() [ "ptrauth"(i32 0, i64 0) ]
  ret i32 %r
}

define i32 @small(i1 %c) minsize {  ; has: call i32 %f() ; lacks: icmp
  %f = select i1 %c, ptr @a, ptr @b
  %r = call i32 %f()
  ret i32 %r
}

define i32 @located(i1 %c) !dbg !2 {  ; has: call i32 @a(), !dbg ; has: #dbg_value(i32 %r
  %f = select i1 %c, ptr @a, ptr @b
  %r = call i32 %f()
    #dbg_value(i32 %r, !3, !DIExpression(), !DILocation(line: 2, scope: !2))
  ret i32 %r
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!4}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = distinct !DISubprogram(name: "located", file: !1, line: 1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !0)
!3 = !DILocalVariable(name: "r", scope: !2)
!4 = !{i32 2, !"Debug Info Version", i32 3}
