; run: stack-depth
; run: stack-depth,stack-depth

declare void @measured() "stack-depth"="100"
declare void @unknown()
declare void @llvm.lifetime.start.p0(ptr)

define void @leaf() {                 ; want: "stack-depth"="36"
  %words = alloca i64, i32 4
  %word = alloca i32
  call void @llvm.lifetime.start.p0(ptr %word)
  ret void
}

define void @deepest_call() {         ; want: "stack-depth"="116"
  %bytes = alloca [16 x i8]
  call void @leaf()
  call void @measured()
  call void @leaf()
  ret void
}

define void @grew() "stack-depth"="1" {    ; want: "stack-depth"="8"
  %word = alloca i64
  ret void
}

define void @recursive() {            ; want: !"stack-depth"
  call void @recursive()
  ret void
}

define void @calls_unknown() {        ; want: !"stack-depth"
  call void @unknown()
  ret void
}

define void @any_size(i64 %count) {   ; want: !"stack-depth"
  %bytes = alloca i8, i64 %count
  ret void
}

define void @in_a_loop(i1 %again) {   ; want: !"stack-depth"
  br label %loop
loop:
  %byte = alloca i8
  br i1 %again, label %loop, label %done
done:
  ret void
}
