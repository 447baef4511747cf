; `nocreateundeforpoison` does not cover what a broken attribute makes.
; run: attributor
; run: attributor-light
define i32 @f(i32 noundef %x) {  ; want: !ret noundef
  %r = call i32 @llvm.umax.i32(i32 range(i32 0, 10) %x, i32 1)
  ret i32 %r
}
define float @g(float noundef %x) {  ; want: !ret noundef
  %r = call float @llvm.fabs.f32(float nofpclass(nan) %x)
  ret float %r
}
declare range(i32 0, 10) i32 @ext(i32) nocreateundeforpoison
define i32 @h(i32 noundef %x) {  ; want: !ret noundef
  %r = call i32 @ext(i32 %x)
  ret i32 %r
}
