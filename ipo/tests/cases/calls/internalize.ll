; run: internalize<export=api,inline_api>

module asm "call from_assembly"

$pair = comdat any
$alone = comdat any

@llvm.used = appending global [1 x ptr] [ptr @used], section "llvm.metadata"  ; has: appending

@counter = hidden global i32 0  ; has: internal global

@tentative = common global i32 0  ; has: internal global

@used = global i32 0  ; lacks: internal

@registered = global i32 0, section "plugins"  ; lacks: internal

@set_by_host = externally_initialized global i32 0  ; lacks: internal

@optind = global i32 1  ; lacks: internal

@_ZZNSt3foo3barEvE5state = linkonce_odr global i32 0  ; has: linkonce_odr

@_ZZ3barvE5state = linkonce_odr global i32 0  ; has: internal global

@elsewhere = external global i32  ; has: external

@other_name = alias void (), ptr @helper  ; has: internal alias

define i32 @main() { ret i32 0 }  ; lacks: internal

define void @api() { ret void }  ; lacks: internal

define void @helper() { ret void }  ; has: define internal

define weak void @fallback() { ret void }  ; has: define internal

define linkonce_odr void @alone() comdat { ret void }  ; has: define internal ; lacks: comdat

define linkonce_odr void @inline_api() comdat($pair) { ret void }  ; has: weak_odr ; has: comdat

define linkonce_odr void @pair() comdat { ret void }  ; has: linkonce_odr ; has: comdat

define available_externally void @shown() { ret void }  ; has: available_externally

define amdgpu_kernel void @kernel() { ret void }  ; lacks: internal

define dllexport void @for_windows() { ret void }  ; lacks: internal

define void @memcpy() { ret void }  ; lacks: internal

define void @sqrtf() { ret void }  ; lacks: internal

define void @__udivti3() { ret void }  ; lacks: internal

define void @_Znwm() { ret void }  ; lacks: internal

define void @from_assembly() { ret void }  ; lacks: internal

define void @from_inline_assembly() {  ; lacks: internal
  call void asm "call from_inline_assembly", ""()
  ret void
}
