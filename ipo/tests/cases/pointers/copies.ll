; A copy of a pointer in a stack slot is followed through the slot's uses.
; run: attributor-light
@kept = global ptr null
declare void @reads(ptr captures(none) readonly)
declare void @fills(ptr captures(none) writeonly)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @spilled(ptr %p) {                  ; want: %p captures(none), %p writeonly
  %slot = alloca ptr
  store ptr %p, ptr %slot
  call void @fills(ptr %slot)
  %q = load ptr, ptr %slot
  store i8 0, ptr %q
  ret void
}

define void @slot_lent(ptr %p) {                ; want: !%p captures, !%p readonly
  %slot = alloca ptr
  store ptr %p, ptr %slot
  call void @reads(ptr %slot)
  ret void
}

define void @slot_kept(ptr %p) {                ; want: !%p captures
  %slot = alloca ptr
  store ptr %slot, ptr @kept
  store ptr %p, ptr %slot
  ret void
}

define i32 @half_read(ptr %p) {                 ; want: !%p captures
  %slot = alloca ptr
  store ptr %p, ptr %slot
  %high = getelementptr i8, ptr %slot, i64 4
  %bits = load i32, ptr %high
  ret i32 %bits
}

define void @copied_out(ptr %first, ptr %second) {      ; want: !%first captures, %second captures(none)
  %pair = alloca [2 x ptr]
  %rest = getelementptr i8, ptr %pair, i64 8
  store ptr %first, ptr %pair
  store ptr %second, ptr %rest
  call void @llvm.memcpy.p0.p0.i64(ptr @kept, ptr %pair, i64 8, i1 false)
  ret void
}

define void @constructs(ptr noalias %this, ptr %p) { store ptr %p, ptr %this ret void }         ; want: !%p captures, %p readnone
define void @may_alias(ptr %this, ptr %p) { store ptr %p, ptr %this ret void }                  ; want: !%p readonly
define void @writes_through_object(ptr %p) {    ; want: !%p readonly
  %object = alloca ptr
  call void @constructs(ptr %object, ptr %p)
  %q = load ptr, ptr %object
  store i8 0, ptr %q
  ret void
}
