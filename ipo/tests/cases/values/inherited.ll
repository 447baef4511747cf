; run: attributor

declare void @work()

define internal void @always_flushes() "denormal-fp-math"="dynamic,dynamic" {
  call void @work()  ; want: "denormal-fp-math"="preserve-sign,preserve-sign"
  ret void
}

define internal void @callers_half_agree() "denormal-fp-math"="dynamic,dynamic" {
  call void @work()  ; want: "denormal-fp-math"="dynamic,preserve-sign"
  ret void
}

define void @exported() "denormal-fp-math"="dynamic,dynamic" {
  call void @work()  ; want: "denormal-fp-math"="dynamic,dynamic"
  ret void
}

define internal void @may_set_mode() strictfp "denormal-fp-math"="dynamic,dynamic" {
  call void @work() strictfp  ; want: "denormal-fp-math"="dynamic,dynamic"
  ret void
}

define void @flushes() "denormal-fp-math"="preserve-sign,preserve-sign" {
  call void @always_flushes()
  call void @callers_half_agree()
  call void @exported()
  call void @may_set_mode()
  ret void
}

define void @flushes_inputs() "denormal-fp-math"="ieee,preserve-sign" {
  call void @callers_half_agree()
  ret void
}

define internal void @shared() "llvm.assume"="own" {  ; want: "llvm.assume"="both,own"
  call void @work()
  ret void
}

define internal void @within_barrier() {  ; want: "llvm.assume"="both,first"
  call void @work()
  ret void
}

define void @first() "llvm.assume"="first,both,ompx_aligned_barrier" {
  call void @shared()
  call void @within_barrier()
  call void @second()
  ret void
}

define void @second() {  ; want: !"llvm.assume"
  call void @shared() "llvm.assume"="both"
  ret void
}
