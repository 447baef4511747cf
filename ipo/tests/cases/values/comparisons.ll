; run: attributor
declare void @abort() noreturn

define internal i8 @checked(ptr %table, i32 %index) {            ; want: nounwind, memory(argmem: read)
  %fits = icmp ult i32 %index, 16
  br i1 %fits, label %read, label %fail
read:
  %at = getelementptr i8, ptr %table, i32 %index
  %v = load i8, ptr %at
  ret i8 %v
fail:
  call void @abort()                                             ; lacks: @abort
  unreachable
}

define internal i8 @one_too_far(ptr %table, i32 %index) {
  %fits = icmp ult i32 %index, 15
  br i1 %fits, label %read, label %fail
read:
  %at = getelementptr i8, ptr %table, i32 %index
  %v = load i8, ptr %at
  ret i8 %v
fail:
  call void @abort()                                             ; has: @abort
  unreachable
}

define i8 @main(ptr %table, i32 %x) {
  %low = and i32 %x, 15
  %a = call i8 @checked(ptr %table, i32 %low)
  %b = call i8 @one_too_far(ptr %table, i32 %low)
  %sum = add i8 %a, %b
  ret i8 %sum
}
