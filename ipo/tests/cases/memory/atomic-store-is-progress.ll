; Without its store, the loop would have undefined behavior.
; run: attributor
@beat = internal global i32 0
define void @spin() mustprogress noinline {
  br label %l
l: store atomic i32 1, ptr @beat monotonic, align 4  ; has: store atomic
  br label %l
}
@flag = global i32 0
define internal i32 @poll() noinline { %v = load atomic i32, ptr @flag monotonic, align 4
 ret i32 %v }
define void @spin2() mustprogress noinline {
  br label %l
l: call i32 @poll()
  br label %l
}
define i32 @main() { call void @spin()
 ret i32 0 }
