; run: attributor-light
@variable = global i32 0
@table = constant [2 x i32] [i32 1, i32 2]
declare void @unknown()
declare void @fills(ptr captures(none)) memory(argmem: write)
declare void @fills_all(...) memory(argmem: write)
declare void @hidden_state() memory(inaccessiblemem: readwrite)
declare void @pure() memory(none)
declare void @abort() noreturn memory(none)
declare noalias ptr @allocate() memory(inaccessiblemem: readwrite)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare i32 @__CxxFrameHandler3(...)

define i32 @nothing(i32 %x) { ret i32 %x }                                    ; want: memory(none)
define void @own_slot() { %s = alloca i32 store i32 1, ptr %s ret void }      ; want: memory(none)
define i32 @constant() { %v = load i32, ptr @table ret i32 %v }               ; want: memory(none)
define i32 @reads_arg(ptr %p) { %v = load i32, ptr %p ret i32 %v }            ; want: memory(argmem: read)
define void @writes_arg(ptr %p) { store i32 0, ptr %p ret void }              ; want: memory(argmem: write)
define void @calls_unknown() { call void @unknown() ret void }                ; want: !memory(read), !memory(write)
define void @marked_call() { call void @unknown() memory(none) ret void }     ; want: memory(none)
define void @hidden() { call void @hidden_state() ret void }                  ; want: memory(inaccessiblemem: readwrite)
define void @dead_store() { call void @abort() store i32 0, ptr @variable ret void }   ; want: memory(none)
define i32 @reads_global() { %v = load i32, ptr @variable ret i32 %v }
; want: memory(read, argmem: none, inaccessiblemem: none, target_mem0: none, target_mem1: none)

; A callee's `argmem` is whatever is passed to it.
define void @passes_arg(ptr %p) { call void @fills(ptr %p) ret void }         ; want: memory(argmem: write)
define void @passes_slot() { %s = alloca i32 call void @fills(ptr %s) ret void }       ; want: memory(none)
define void @passes_global(ptr %p) { call void @fills(ptr @variable) ret void }        ; want: !memory(argmem: readwrite)
define void @recurs_on_global(ptr %p) {                                       ; want: !memory(argmem: readwrite)
  store i32 0, ptr %p
  call void @recurs_on_global(ptr @variable)
  ret void
}

define void @copies_out(ptr %p) {                                             ; want: memory(argmem: read)
  %s = alloca i32
  call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr %p, i64 4, i1 false)
  ret void
}

define void @either(i1 %c, ptr %p) {            ; want: !memory(argmem: readwrite), !memory(readwrite, argmem: none)
  %q = select i1 %c, ptr %p, ptr @variable
  store i32 0, ptr %q
  ret void
}

define void @through_loaded(ptr %p) {                                         ; want: !memory(argmem: readwrite)
  %q = load ptr, ptr %p
  store i32 0, ptr %q
  ret void
}

define void @through_own_copy(ptr %p) {                                       ; want: !memory(readwrite, argmem: read)
  %s = alloca ptr
  store ptr %p, ptr %s
  %q = load ptr, ptr %s
  store i32 0, ptr %q
  ret void
}

define void @through_number(i64 %address) {                                   ; want: !memory(argmem: readwrite)
  %p = inttoptr i64 %address to ptr
  store i32 0, ptr %p
  ret void
}

define void @through_aggregate({ ptr } %pair) {                               ; want: !memory(argmem: readwrite)
  %p = extractvalue { ptr } %pair, 0
  store i32 0, ptr %p
  ret void
}

define void @walks(ptr %p, i1 %c) {                                           ; want: memory(argmem: write)
entry:
  br label %loop
loop:
  %at = phi ptr [ %p, %entry ], [ %next, %loop ]
  store i8 0, ptr %at
  %next = getelementptr i8, ptr %at, i64 1
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

define void @at_null() null_pointer_is_valid { store i32 0, ptr null ret void }        ; want: !memory(read)

; The call reads the original, and the callee writes its copy.
define void @scribbles(ptr byval(i32) %p) { store i32 0, ptr %p ret void }    ; want: memory(argmem: write)
define void @by_value(ptr %p) { call void @scribbles(ptr byval(i32) %p) ret void }     ; want: memory(argmem: read)

; LLVM deduces `memory(none)` for this thunk, and is wrong: its own variadic arguments go on to the callee.
define void @thunk(...) { musttail call void (...) @fills_all(...) ret void } ; want: memory(argmem: write)
define void @no_thunk(...) { call void (...) @fills_all() ret void }          ; want: memory(none)

define i32 @reads_list(ptr %list) { %v = va_arg ptr %list, i32 ret i32 %v }   ; want: !memory(argmem: readwrite), !memory(read)

define void @unknown_bundle() { call void @pure() [ "runtime"() ] ret void }  ; want: !memory(read), !memory(write)
define void @deopt_bundle() { call void @pure() [ "deopt"() ] ret void }      ; want: memory(read, argmem: none)
define void @assembly() { call void asm "", ""() ret void }                   ; want: !memory(read)
define void @side_effect() { call void asm sideeffect "", ""() memory(none) ret void } ; want: !memory(read)

define void @catches() personality ptr @__CxxFrameHandler3 {                  ; want: !memory(read)
  invoke void @pure() to label %done unwind label %pad
pad:
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %catch = catchpad within %switch [ptr null, i32 64, ptr null]
  catchret from %catch to label %done
done:
  ret void
}

; `writable` cannot stand beside a promise that nothing is written.
define i32 @was_writable(ptr writable %p) { %v = load i32, ptr %p ret i32 %v }         ; want: !%p writable, %p readonly
define void @is_writable(ptr writable %p) { store i32 0, ptr %p ret void }             ; want: %p writable
