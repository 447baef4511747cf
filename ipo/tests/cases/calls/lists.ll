; run: attributor<allow=nounwind,nofree;deny-function=skipped>
; run: attributor<deny=flow,willreturn,indirect-calls;allow-function=leaf,caller,indirect>

define i32 @leaf() {  ; want: nounwind, nofree, !willreturn ; has: add i32 1, 2
  %sum = add i32 1, 2
  ret i32 %sum
}

define i32 @skipped() { ret i32 1 }  ; want: !nounwind, !optnone

define i32 @caller() {  ; want: !nounwind
  %r = call i32 @skipped()
  ret i32 %r
}

define i32 @indirect(i1 %c) {  ; has: call i32 %f()
  %f = select i1 %c, ptr @leaf, ptr null
  %r = call i32 %f()
  ret i32 %r
}
