; run: attributor-light
@variable = global i32 0
@optional = extern_weak global i32
@far = addrspace(1) global i32 0
declare ptr @unknown()
declare nonnull ptr @new()
declare dereferenceable(4) ptr @object()
declare void @exit() noreturn
declare void @llvm.assume(i1)
declare ptr @llvm.ptrmask.p0.i64(ptr, i64)

define ptr @global() { ret ptr @variable }                              ; want: ret nonnull
define ptr @weak() { ret ptr @optional }                                ; want: !ret nonnull
define ptr addrspace(1) @other_space() { ret ptr addrspace(1) @far }    ; want: !ret nonnull
define ptr @null() { ret ptr null }                                     ; want: !ret nonnull
define ptr @undefined() { ret ptr undef }                               ; want: !ret nonnull
define ptr @stated() { %p = call ptr @new() ret ptr %p }                ; want: ret nonnull
define ptr @sized() { %p = call ptr @object() ret ptr %p }              ; want: ret nonnull
define ptr @foreign() { %p = call ptr @unknown() ret ptr %p }           ; want: !ret nonnull
define ptr @loaded(ptr %p) { %q = load ptr, ptr %p, !nonnull !{} ret ptr %q }           ; want: ret nonnull
define ptr @plain_load(ptr %p) { %q = load ptr, ptr %p ret ptr %q }     ; want: !ret nonnull
define ptr @frozen(ptr nonnull %p) { %q = freeze ptr %p ret ptr %q }    ; want: !ret nonnull
define ptr @masked(ptr nonnull %p) { %q = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -8) ret ptr %q }    ; want: !ret nonnull
define ptr @cast(ptr addrspace(1) nonnull %p) { %q = addrspacecast ptr addrspace(1) %p to ptr ret ptr %q }  ; want: !ret nonnull

define ptr @field(ptr %p) { %q = getelementptr inbounds i8, ptr %p, i64 4 ret ptr %q }                  ; want: ret nonnull
define ptr @element(ptr %p, i64 %i) { %q = getelementptr inbounds i8, ptr %p, i64 %i ret ptr %q }       ; want: !ret nonnull
define ptr @within(ptr nonnull %p, i64 %i) { %q = getelementptr inbounds i8, ptr %p, i64 %i ret ptr %q }    ; want: ret nonnull
define ptr @upwards(ptr nonnull %p, i64 %i) { %q = getelementptr nuw i8, ptr %p, i64 %i ret ptr %q }    ; want: ret nonnull
define ptr @wraps(ptr nonnull %p) { %q = getelementptr i8, ptr %p, i64 4 ret ptr %q }                   ; want: !ret nonnull
define ptr @reaches_zero(ptr nonnull %p) null_pointer_is_valid {                                        ; want: !ret nonnull
  %q = getelementptr inbounds i8, ptr %p, i64 -4
  ret ptr %q
}

define ptr @tested() {                                                  ; want: ret nonnull
  %p = call ptr @unknown()
  %is_null = icmp eq ptr %p, null
  br i1 %is_null, label %fail, label %done
fail:
  call void @exit()
  unreachable
done:
  ret ptr %p
}

define ptr @tested_and_rejoined(ptr %p) {                               ; want: !ret nonnull
  %is_null = icmp eq ptr %p, null
  br i1 %is_null, label %note, label %done
note:
  br label %done
done:
  ret ptr %p
}

define ptr @both_edges(ptr %p) {                                        ; want: !ret nonnull
entry:
  %exists = icmp ne ptr %p, null
  br i1 %exists, label %done, label %done
done:
  %r = phi ptr [ %p, %entry ], [ %p, %entry ]
  ret ptr %r
}

define ptr @with_default(ptr %p) {                                      ; want: ret nonnull
entry:
  %exists = icmp ne ptr %p, null
  br i1 %exists, label %done, label %default
default:
  br label %done
done:
  %r = phi ptr [ %p, %entry ], [ @variable, %default ]
  ret ptr %r
}

define ptr @both_hold(ptr %p, i1 %c) {                                  ; want: ret nonnull
  %exists = icmp ne ptr %p, null
  %both = and i1 %exists, %c
  br i1 %both, label %yes, label %no
yes:
  ret ptr %p
no:
  ret ptr @variable
}

define ptr @one_holds(ptr %p, i1 %c) {                                  ; want: !ret nonnull
  %exists = icmp ne ptr %p, null
  %either = or i1 %exists, %c
  br i1 %either, label %yes, label %no
yes:
  ret ptr %p
no:
  ret ptr @variable
}

define ptr @assumed() {                                                 ; want: ret nonnull
  %p = call ptr @unknown()
  %exists = icmp ne ptr %p, null
  call void @llvm.assume(i1 %exists)
  ret ptr %p
}

define ptr @used() { %p = call ptr @unknown() store i8 0, ptr %p ret ptr %p }           ; want: ret nonnull

; An argument has what all callers pass, if all are known.
define internal void @gets_objects(ptr %p) { ret void }                 ; want: %p nonnull
define internal void @gets_null_once(ptr %p) { ret void }               ; want: !%p nonnull
define internal void @escapes(ptr %p) { ret void }                      ; want: !%p nonnull
define internal void @miscalled(ptr %p) { ret void }                    ; want: !%p nonnull
define void @exported(ptr %p) { ret void }                              ; want: !%p nonnull
define ptr @caller() {
  %slot = alloca i8
  call void @gets_objects(ptr %slot)
  call void @gets_objects(ptr @variable)
  call void @gets_null_once(ptr %slot)
  call void @gets_null_once(ptr null)
  call void @escapes(ptr %slot)
  call void @miscalled(ptr %slot)
  call void @miscalled(i64 0)
  call void @exported(ptr %slot)
  ret ptr @escapes
}
