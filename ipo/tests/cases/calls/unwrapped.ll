; What the outside starts, and what makes a `musttail` call, keeps its body.
; run: attributor<shallow-wrappers;deep-wrappers>
; lacks: .body
define weak void @handler() "interrupt"="machine" { ret void }

define weak_odr i32 @exported(i32 %x) "wasm-export-name"="f" { ret i32 %x }

define weak i32 @again(i32 %n) {
  %m = call i32 @exported(i32 %n)                  ; has: @exported(
  %r = musttail call i32 @again(i32 %m)
  ret i32 %r
}
