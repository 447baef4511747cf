; run: attributor-light
@kept = global ptr null
@number = global i64 0
declare void @unknown(ptr)
declare void @borrows(ptr captures(none))
declare void @variadic(ptr captures(none), ...)
declare void @inspects(ptr) memory(read) nounwind willreturn
declare void @may_spin(ptr) memory(read) nounwind
declare void @may_throw(ptr) memory(read) willreturn
declare ptr @finds(ptr) memory(read) nounwind willreturn
declare ptr @llvm.ptrmask.p0.i64(ptr, i64)
declare void @llvm.assume(i1)
declare i32 @personality(...)

define void @unused(ptr %p) { ret void }                                ; want: %p captures(none), %p readnone
define void @accessed(ptr %p) { store i8 0, ptr %p ret void }           ; want: %p captures(none)
define void @stored(ptr %p) { store ptr %p, ptr @kept ret void }        ; want: !%p captures, !%p readonly, !%p writeonly
define void @swapped(ptr %p) { atomicrmw xchg ptr @kept, ptr %p monotonic ret void }            ; want: !%p captures
define void @compared(ptr %p) { cmpxchg ptr @kept, ptr null, ptr %p monotonic monotonic ret void }   ; want: !%p captures
define ptr @returned(ptr %p) { ret ptr %p }                             ; want: %p captures(ret: address, provenance)
define i64 @as_number(ptr %p) { %n = ptrtoint ptr %p to i64 ret i64 %n }        ; want: !%p captures
define i64 @as_address(ptr %p) { %n = ptrtoaddr ptr %p to i64 ret i64 %n }      ; want: %p captures(address), %p readnone
define i1 @is_null(ptr %p) { %c = icmp eq ptr %p, null ret i1 %c }      ; want: %p captures(address_is_null)
define i1 @is_negative(ptr %p) { %c = icmp slt ptr %p, null ret i1 %c } ; want: %p captures(address)
define i1 @same(ptr %p, ptr %q) { %c = icmp eq ptr %p, %q ret i1 %c }   ; want: %p captures(address), %q captures(address)
define void @called(ptr %p) { call void %p() ret void }                 ; want: %p captures(none)

define void @for_reading(ptr %p) {                                      ; want: %p captures(address, read_provenance), %p readonly
  store ptr %p, ptr @kept, !captures !{!"address", !"read_provenance"}
  ret void
}

; Without `inbounds`, a test against null tells any address.
define i1 @probes(ptr %p, i64 %guess) {                                 ; want: %p captures(address)
  %q = getelementptr i8, ptr %p, i64 %guess
  %c = icmp eq ptr %q, null
  ret i1 %c
}

define i1 @field_is_null(ptr %p, i64 %at) {                             ; want: %p captures(address_is_null)
  %q = getelementptr inbounds i8, ptr %p, i64 %at
  %c = icmp eq ptr %q, null
  ret i1 %c
}

define i1 @masked_is_null(ptr %p) {                                     ; want: %p captures(address)
  %q = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 7)
  %c = icmp eq ptr %q, null
  ret i1 %c
}

define void @passed(ptr %p) { call void @unknown(ptr %p) ret void }     ; want: !%p captures
define void @lent(ptr %p) { call void @borrows(ptr %p) ret void }       ; want: %p captures(none)
define void @marked(ptr %p) { call void @unknown(ptr captures(none) %p) ret void }      ; want: %p captures(none)
define void @by_value(ptr %p) { call void @unknown(ptr byval(i8) %p) ret void }         ; want: %p captures(none), %p readonly
define void @in_assembly(ptr %p) { call void asm "", "r"(ptr %p) ret void }             ; want: !%p captures
define void @in_bundle(ptr %p) { call void @unused(ptr null) [ "runtime"(ptr %p) ] ret void }   ; want: !%p captures
define void @assumed(ptr %p) { call void @llvm.assume(i1 true) [ "nonnull"(ptr %p) ] ret void } ; want: %p captures(none)
define void @past_params(ptr %p, ptr %q) {                              ; want: %p captures(none), !%q captures
  call void (ptr, ...) @variadic(ptr %p, ptr %q)
  ret void
}

; A callee that writes nothing keeps nothing, but its result, an exception or its running time may tell.
define void @inspected(ptr %p) { call void @inspects(ptr %p) ret void } ; want: %p captures(none), %p readonly
define void @timed(ptr %p) { call void @may_spin(ptr %p) ret void }     ; want: %p captures(address)
define void @thrown(ptr %p) { call void @may_throw(ptr %p) ret void }   ; want: !%p captures
define void @found(ptr %p) {                                            ; want: !%p captures
  %q = call ptr @finds(ptr %p)
  store ptr %q, ptr @kept
  ret void
}

define void @caught(ptr %p) personality ptr @personality {              ; want: !%p captures, !%p readonly
  invoke void @may_throw(ptr %p) to label %done unwind label %pad
pad:
  %exception = landingpad { ptr, i32 } catch ptr null
  %q = extractvalue { ptr, i32 } %exception, 0
  store i8 0, ptr %q
  br label %done
done:
  ret void
}

define void @comes_back(ptr %p) { %q = call ptr @returned(ptr %p) store i8 0, ptr %q ret void } ; want: %p captures(none), %p writeonly
define void @comes_back_and_leaves(ptr %p) { %q = call ptr @returned(ptr %p) store ptr %q, ptr @kept ret void } ; want: !%p captures

define { ptr, i64 } @slice(ptr %p) {                                    ; want: %p captures(ret: address, provenance)
  %slice = insertvalue { ptr, i64 } { ptr poison, i64 4 }, ptr %p, 0
  ret { ptr, i64 } %slice
}

define i64 @length(ptr %p) {                                            ; want: %p captures(none)
  %slice = call { ptr, i64 } @slice(ptr %p)
  %length = extractvalue { ptr, i64 } %slice, 1
  ret i64 %length
}

define { ptr, i64 } @disguises(ptr %p) {
  %number = ptrtoint ptr %p to i64
  %pair = insertvalue { ptr, i64 } zeroinitializer, i64 %number, 1
  ret { ptr, i64 } %pair
}

define void @writes_in_disguise(ptr %p) {                               ; want: !%p captures, !%p readonly
  %pair = call { ptr, i64 } @disguises(ptr %p)
  %number = extractvalue { ptr, i64 } %pair, 1
  %q = inttoptr i64 %number to ptr
  store i8 0, ptr %q
  ret void
}

define void @in_vector(ptr %p) {                                        ; want: !%p captures
  %lanes = getelementptr i8, ptr %p, <2 x i64> zeroinitializer
  store <2 x ptr> %lanes, ptr @kept
  ret void
}

; A recursive call's `%a` is not this call's.
define void @rotates(ptr %a, ptr %b, ptr %c) {                          ; want: !%a captures, !%b captures, %c captures(none)
  store ptr %a, ptr @kept
  call void @rotates(ptr %b, ptr %a, ptr %c)
  ret void
}
