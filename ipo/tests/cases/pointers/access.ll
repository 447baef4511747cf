; run: attributor-light
declare void @reads(ptr captures(none) readonly)
declare void @keeps(ptr readonly)
declare void @only_writes(ptr captures(none)) memory(argmem: write)
declare void @abort() noreturn
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @loads(ptr %p) { load i8, ptr %p ret void }                 ; want: %p readonly, !%p readnone
define void @stores(ptr %p) { store i8 0, ptr %p ret void }             ; want: %p writeonly, !%p readnone
define void @both(ptr %p) { load i8, ptr %p store i8 0, ptr %p ret void }       ; want: !%p readonly, !%p writeonly
define void @updates(ptr %p) { atomicrmw add ptr %p, i8 1 monotonic ret void }  ; want: !%p readonly, !%p writeonly
define void @advances(ptr %p) { va_arg ptr %p, i32 ret void }           ; want: !%p readonly, !%p writeonly
define void @stronger(ptr readonly %p) { ret void }                     ; want: %p readnone ; lacks: readonly
define void @dead(ptr %p) { call void @abort() store i8 0, ptr %p ret void }    ; want: %p readnone
define void @lends(ptr %p) { call void @reads(ptr %p) ret void }        ; want: %p readonly
define void @lends_to_writer(ptr %p) { call void @only_writes(ptr %p) ret void }        ; want: %p writeonly
define void @clobbered(ptr inalloca(i32) %p) { ret void }               ; want: !%p readonly

; The callee's promise is about its own parameter, and not about the copy that it keeps.
define void @gives(ptr %p) { call void @keeps(ptr %p) ret void }        ; want: !%p readonly

; A bundle may touch any memory, whatever the callee declares.
define void @with_bundle(ptr %p) { call void @reads(ptr %p) [ "runtime"() ] ret void }  ; want: !%p readonly
define void @with_deopt(ptr %p) { call void @stores(ptr %p) [ "deopt"() ] ret void }    ; want: !%p writeonly

define void @copies(ptr %to, ptr %from) {                               ; want: %to writeonly, %from readonly
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 4, i1 false)
  ret void
}

define void @through_loaded(ptr %p) {                                   ; want: %p readonly
  %q = load ptr, ptr %p
  store i8 0, ptr %q
  ret void
}

define void @either(i1 %c, ptr %p, ptr %q) {                            ; want: %p writeonly, %q writeonly
  %r = select i1 %c, ptr %p, ptr %q
  %s = addrspacecast ptr %r to ptr addrspace(1)
  store i8 0, ptr addrspace(1) %s
  ret void
}

define void @alternates(ptr %a, ptr %b) {                               ; want: %a writeonly, %b writeonly
  store i8 0, ptr %a
  call void @alternates(ptr %b, ptr %a)
  ret void
}
