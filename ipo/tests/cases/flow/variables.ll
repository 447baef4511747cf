; A load is a constant if the first value and every live store that it may see agree.
; run: flow
declare void @keeps(ptr)
declare void @reads(ptr captures(none) readonly)
declare void @writes(ptr captures(none))
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

@table = constant [2 x i32] [i32 1, i32 2]
@weak_table = weak constant i32 1
@patched_table = externally_initialized constant i32 1
define i32 @from_table() { %v = load i32, ptr getelementptr (i8, ptr @table, i64 4) ret i32 %v }    ; has: ret i32 2
define i32 @from_weak() { %v = load i32, ptr @weak_table ret i32 %v }           ; has: load
define i32 @from_patched() { %v = load i32, ptr @patched_table ret i32 %v }     ; has: load
define i32 @volatile() { %v = load volatile i32, ptr @table ret i32 %v }        ; has: load volatile

@unwritten = internal global i32 1
@exported = global i32 1
@patched = internal externally_initialized global i32 1
@in_section = internal global i32 1, section "registry"
@aliased = internal global i32 1
@other_name = alias i32, ptr @aliased
@listed = internal global i32 1
@list = global ptr @listed
define i32 @get_unwritten() { %v = load i32, ptr @unwritten ret i32 %v }        ; has: ret i32 1
define i32 @get_exported() { %v = load i32, ptr @exported ret i32 %v }          ; has: load
define i32 @get_patched() { %v = load i32, ptr @patched ret i32 %v }            ; has: load
define i32 @get_in_section() { %v = load i32, ptr @in_section ret i32 %v }      ; has: load
define i32 @get_aliased() { %v = load i32, ptr @aliased ret i32 %v }            ; has: load
define i32 @get_listed() { %v = load i32, ptr @listed ret i32 %v }              ; has: load

@rewritten = internal global i32 1
@changed = internal global i32 1
@lent = internal global i32 1
@lent_to_write = internal global i32 1
@given = internal global i32 1
@as_number = internal global i32 1
@via_callee = internal global i32 1
@via_result = internal global i32 1
@via_select = internal global i32 1
@updated = internal global i32 1
@copied_to = internal global i32 1
@copied_from = internal global i32 1
@cleared = internal global i32 0
@filled = internal global i32 0
define void @sets(ptr %p) { store i32 2, ptr %p ret void }
define ptr @same(ptr %p) { ret ptr %p }
define i64 @changes(i1 %c, ptr %other) {
  store i32 1, ptr @rewritten
  store i32 2, ptr @changed
  call void @reads(ptr @lent)
  call void @writes(ptr @lent_to_write)
  call void @keeps(ptr @given)
  call void @sets(ptr @via_callee)
  %back = call ptr @same(ptr @via_result)
  store i32 2, ptr %back
  %either = select i1 %c, ptr @via_select, ptr %other
  store i32 2, ptr %either
  atomicrmw add ptr @updated, i32 1 monotonic
  call void @llvm.memcpy.p0.p0.i64(ptr @copied_to, ptr %other, i64 4, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %other, ptr @copied_from, i64 4, i1 false)
  call void @llvm.memset.p0.i64(ptr @cleared, i8 0, i64 4, i1 false)
  call void @llvm.memset.p0.i64(ptr @filled, i8 1, i64 4, i1 false)
  ret i64 ptrtoint (ptr @as_number to i64)
}

define i32 @get_rewritten() { %v = load i32, ptr @rewritten ret i32 %v }        ; has: ret i32 1
define i32 @get_changed() { %v = load i32, ptr @changed ret i32 %v }            ; has: load
define i32 @get_lent() { %v = load i32, ptr @lent ret i32 %v }                  ; has: ret i32 1
define i32 @get_lent_to_write() { %v = load i32, ptr @lent_to_write ret i32 %v }        ; has: load
define i32 @get_given() { %v = load i32, ptr @given ret i32 %v }                ; has: load
define i32 @get_as_number() { %v = load i32, ptr @as_number ret i32 %v }        ; has: load
define i32 @get_via_callee() { %v = load i32, ptr @via_callee ret i32 %v }      ; has: load
define i32 @get_via_result() { %v = load i32, ptr @via_result ret i32 %v }      ; has: load
define i32 @get_via_select() { %v = load i32, ptr @via_select ret i32 %v }      ; has: load
define i32 @get_updated() { %v = load i32, ptr @updated ret i32 %v }            ; has: load
define i32 @get_copied_to() { %v = load i32, ptr @copied_to ret i32 %v }        ; has: load
define i32 @get_copied_from() { %v = load i32, ptr @copied_from ret i32 %v }    ; has: ret i32 1
define i32 @get_cleared() { %v = load i32, ptr @cleared ret i32 %v }            ; has: ret i32 0
define i32 @get_filled() { %v = load i32, ptr @filled ret i32 %v }              ; has: load

; The only store is dead because the load is a constant, and the other way round.
@flag = internal global i1 false
define i1 @stays_off() {                        ; has: ret i1 false ; lacks: store
  %on = load i1, ptr @flag
  br i1 %on, label %set, label %done
set:
  store i1 true, ptr @flag
  br label %done
done:
  ret i1 %on
}

; Memory is bytes.
@record = internal global [4 x i32] [i32 1, i32 2, i32 3, i32 4]
define void @straddles() { store i16 -1, ptr getelementptr (i8, ptr @record, i64 7) ret void }
define i32 @field_0() { %v = load i32, ptr @record ret i32 %v }                                     ; has: ret i32 1
define i32 @field_1() { %v = load i32, ptr getelementptr (i8, ptr @record, i64 4) ret i32 %v }      ; has: load
define i32 @field_2() { %v = load i32, ptr getelementptr (i8, ptr @record, i64 8) ret i32 %v }      ; has: load
define i32 @field_3() { %v = load i32, ptr getelementptr (i8, ptr @record, i64 12) ret i32 %v }     ; has: ret i32 4

@wide = internal global [100 x i32] zeroinitializer
define void @fills_wide() { call void @llvm.memset.p0.i64(ptr @wide, i8 1, i64 200, i1 false) ret void }
define i32 @last_filled() { %v = load i32, ptr getelementptr (i8, ptr @wide, i64 196) ret i32 %v }  ; has: load
define i32 @first_clear() { %v = load i32, ptr getelementptr (i8, ptr @wide, i64 200) ret i32 %v }  ; has: ret i32 0

@walked = internal global [4 x i32] zeroinitializer
define void @walks(i1 %c) {
entry:
  br label %loop
loop:
  %at = phi ptr [ @walked, %entry ], [ %next, %loop ]
  store i32 1, ptr %at
  %next = getelementptr i8, ptr %at, i64 4
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

define i32 @get_walked() { %v = load i32, ptr getelementptr (i8, ptr @walked, i64 12) ret i32 %v }  ; has: load

define i32 @slot() {                            ; has: ret i32 5
  %slot = alloca i32
  store i32 5, ptr %slot
  call void @reads(ptr %slot)
  %v = load i32, ptr %slot
  ret i32 %v
}

define i32 @slot_lent_to_write() {              ; has: load
  %slot = alloca i32
  store i32 5, ptr %slot
  call void @writes(ptr %slot)
  %v = load i32, ptr %slot
  ret i32 %v
}

define i32 @slot_set_by_callee() {              ; has: ret i32 2
  %slot = alloca i32
  call void @sets(ptr %slot)
  %v = load i32, ptr %slot
  ret i32 %v
}
