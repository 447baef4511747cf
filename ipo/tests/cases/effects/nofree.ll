; run: attributor-light
@kept = global ptr null
declare void @free(ptr captures(none))
declare void @harmless() nofree
declare void @borrows(ptr captures(none) nofree)

define void @leaf(ptr %p) { store i8 0, ptr %p ret void }                     ; want: nofree
define void @calls_harmless() { call void @harmless() ret void }              ; want: nofree
define void @recurs() { call void @recurs() ret void }                        ; want: nofree
define void @frees(ptr %p, ptr %q) { call void @free(ptr %p) ret void }       ; want: !nofree, !%p nofree, %q nofree
define void @swaps(ptr %p, ptr %q) { call void @frees(ptr %q, ptr %p) ret void }       ; want: !nofree, %p nofree, !%q nofree
define void @lends(ptr %p) { call void @borrows(ptr %p) ret void }            ; want: !nofree, %p nofree
define void @bundle() { call void @harmless() [ "runtime"() ] ret void }      ; want: !nofree

define void @frees_copy(ptr %p) {                                             ; want: !%p nofree
  store ptr %p, ptr @kept
  %copy = load ptr, ptr @kept
  call void @free(ptr %copy)
  ret void
}

define void @frees_base(ptr %p) {                                             ; want: !%p nofree
  %base = getelementptr i8, ptr %p, i64 -8
  call void @free(ptr %base)
  ret void
}
