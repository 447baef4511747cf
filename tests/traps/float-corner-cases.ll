; sqrt(-0) is -0, inf - inf is NaN, and what holds for fabs(x) does not hold for x.
; forbid: ^define [^@]*nofpclass\([^)]*\b(n?zero|all)\b[^@]*@root\(
; forbid: ^define [^@]*nofpclass\([^)]*\b(q?nan|all)\b[^@]*@difference\(
; forbid: ^define .*@magnitude\(.*nofpclass
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @take(double)
declare double @llvm.fabs.f64(double) nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare double @llvm.sqrt.f64(double) nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)

define double @root(double nofpclass(nan ninf nnorm nsub) %x) {
  %r = call double @llvm.sqrt.f64(double %x)
  ret double %r
}

define double @difference(double nofpclass(nan) %a, double nofpclass(nan) %b) {
  %r = fsub double %a, %b
  ret double %r
}

define void @magnitude(double %x) {
  %m = call double @llvm.fabs.f64(double %x)
  call void @take(double noundef nofpclass(ninf nnorm nsub nzero) %m)
  ret void
}
