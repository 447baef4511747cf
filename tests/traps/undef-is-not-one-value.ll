; Each use of undef may differ, while a frozen value is the same at every use. And a result that
; may be undef gets no range or noundef unless the undef itself is replaced.
; forbid: call .*@sink\(.*\b(undef|poison)\b
; forbid: ^define [^@]*(range|noundef)[^@]*@maybe\([^}]*\bundef\b
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @sink(i32)

define internal void @twice(i32 %x) {
  call void @sink(i32 %x)
  call void @sink(i32 %x)
  ret void
}

define void @entry() {
  %fixed = freeze i32 undef
  call void @twice(i32 %fixed)
  ret void
}

define i32 @maybe(i1 noundef %c) {
  %r = select i1 %c, i32 3, i32 undef
  ret i32 %r
}
