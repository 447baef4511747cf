; run: attributor-light
@table = constant i32 1
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define i32 @unordered(ptr %p) {                 ; want: nosync, memory(argmem: read), %p readonly
  %v = load atomic i32, ptr %p unordered, align 4
  ret i32 %v
}

; Were this `memory(argmem: read)`, a loop that waits for another thread could call it only once.
define i32 @monotonic(ptr %p) {                 ; want: nosync, memory(argmem: readwrite), %p readonly
  %v = load atomic i32, ptr %p monotonic, align 4
  ret i32 %v
}

define i32 @relays(ptr %p) {                    ; want: nosync, memory(argmem: readwrite), %p readonly
  %v = call i32 @monotonic(ptr %p)
  ret i32 %v
}

define i32 @stated(ptr readonly captures(none) %p) {    ; want: memory(argmem: readwrite)
  %v = call i32 @monotonic(ptr readonly %p)
  ret i32 %v
}

; LLVM gives the next two `memory(argmem: readwrite)`, and is wrong: other memory may change across the call.
define i32 @acquires(ptr %p) {                  ; want: !nosync, !memory(argmem: readwrite), %p captures(none)
  %v = load atomic i32, ptr %p acquire, align 4
  ret i32 %v
}

define void @releases(ptr %p) {                 ; want: !nosync, !memory(argmem: readwrite)
  store atomic i32 1, ptr %p release, align 4
  ret void
}

define void @adds(ptr %p) { atomicrmw add ptr %p, i32 1 monotonic ret void }      ; want: nosync, memory(argmem: readwrite)
define void @adds_in_order(ptr %p) { atomicrmw add ptr %p, i32 1 seq_cst ret void }               ; want: !nosync
define void @swaps(ptr %p) { cmpxchg ptr %p, i32 0, i32 1 monotonic monotonic ret void }          ; want: nosync
define void @acquires_on_failure(ptr %p) { cmpxchg ptr %p, i32 0, i32 1 monotonic acquire ret void }  ; want: !nosync
define void @fences() { fence acquire ret void }                                  ; want: !nosync, !memory(read)

define void @volatile(ptr %p) {                 ; want: !nosync, !memory(argmem: readwrite), %p captures(address), !%p nonnull
  load volatile i32, ptr %p
  ret void
}

define void @volatile_slot() { %s = alloca i32 store volatile i32 0, ptr %s ret void }            ; want: !memory(read)
define void @volatile_constant() { load volatile i32, ptr @table ret void }                       ; want: !memory(read)

define void @copies(ptr %to, ptr %from) {       ; want: nosync, memory(argmem: readwrite), %from captures(none)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 4, i1 false)
  ret void
}

define void @volatile_copy(ptr %to, ptr %from) {        ; want: !nosync, !memory(argmem: readwrite), !%from captures(none)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 4, i1 true)
  ret void
}
