; Constants cross a function's boundary, and a function that no live call runs goes.
; run: flow
$group = comdat any
@own = thread_local global i32 0
@table = global ptr @taken
@other_name = alias void (i32), ptr @aliased
@llvm.used = appending global [1 x ptr] [ptr @used], section "llvm.metadata"
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @constructor, ptr null }]
declare void @sink(i32)
declare void @take(ptr)
declare !callback !0 void @broker(ptr, i32)

define internal void @same(i32 %x) { call void @sink(i32 %x) ret void }         ; has: i32 7)
define internal void @or_undef(i32 %x) { call void @sink(i32 %x) ret void }     ; has: i32 7)
define internal void @differs(i32 %x) { call void @sink(i32 %x) ret void }      ; has: %x) ; lacks: i32 7)
define void @exported(i32 %x) { call void @sink(i32 %x) ret void }              ; lacks: 7)
define internal void @taken(i32 %x) { call void @sink(i32 %x) ret void }        ; lacks: 7)
define internal void @aliased(i32 %x) { call void @sink(i32 %x) ret void }      ; lacks: 7)
define internal void @used(i32 %x) { call void @sink(i32 %x) ret void }         ; lacks: 7)
define internal void @passed(i32 %x) { call void @sink(i32 %x) ret void }       ; lacks: 7)
define internal void @miscalled(i32 %x) { call void @sink(i32 %x) ret void }    ; lacks: 7)
define internal void @untouched(i32 %x) noinline optnone { call void @sink(i32 %x) ret void }   ; lacks: 7)
define internal void @by_value(ptr byval(i32) %p) { call void @take(ptr %p) ret void }          ; lacks: @table
define internal void @callback(i32 %listed, i32 %made_up) {                     ; has: i32 7) ; has: %made_up)
  call void @sink(i32 %listed)
  call void @sink(i32 %made_up)
  ret void
}

; A thread-local's address is not the same in another thread.
define internal void @in_any_thread(ptr %p) { call void @take(ptr %p) ret void }        ; lacks: @own

define void @caller() {
  call void @same(i32 7)
  call void @same(i32 7)
  call void @or_undef(i32 undef)
  call void @or_undef(i32 7)
  call void @differs(i32 7)
  call void @differs(i32 8)
  call void @exported(i32 7)
  call void @taken(i32 7)
  call void @aliased(i32 7)
  call void @used(i32 7)
  call void @passed(i32 7)
  call void @take(ptr @passed)
  call void @miscalled(i32 7)
  call void @miscalled(i32 8, i32 9)
  call void @untouched(i32 7)
  call void @by_value(ptr byval(i32) @table)
  call void @broker(ptr @callback, i32 7)
  call void @in_any_thread(ptr @own)
  br i1 true, label %done, label %dead
dead:
  call void @same(i32 8)
  call void @only_from_dead()
  br label %done
done:
  ret void
}

define internal void @only_from_dead() { call void @sink(i32 0) ret void }      ; want: gone
define internal void @ping() { call void @pong() ret void }                     ; want: gone
define internal void @pong() { call void @ping() ret void }                     ; want: gone
define internal void @constructor() { call void @sink(i32 0) ret void }         ; want: !gone ; has: @sink
define void @group() comdat { ret void }
define void @never_called() { ret void }                                        ; want: !gone

define i32 @three() { ret i32 3 }
define weak i32 @weak_three() { ret i32 3 }
define linkonce_odr i32 @odr_three() { ret i32 3 }
define i32 @gets() { %r = call i32 @three() ret i32 %r }                        ; has: ret i32 3
define i32 @gets_weak() { %r = call i32 @weak_three() ret i32 %r }              ; has: ret i32 %r
define i32 @gets_odr() { %r = call i32 @odr_three() ret i32 %r }                ; has: ret i32 %r
define i32 @gets_mismatched() { %r = call i32 @three(i32 0) ret i32 %r }        ; has: ret i32 %r
define i32 @must_tail() { %r = musttail call i32 @three() ret i32 %r }          ; has: ret i32 %r

; A recursive call's `%a` is not this call's.
define internal i32 @swaps(i1 %c, i32 %a, i32 %b, i32 %kept) {                  ; has: i32 5)
  call void @sink(i32 %kept)
  br i1 %c, label %recur, label %leave
recur:
  %r = call i32 @swaps(i1 false, i32 %b, i32 %a, i32 %kept)
  ret i32 %r
leave:
  ret i32 %a
}

define i32 @starts(i1 %c) { %r = call i32 @swaps(i1 %c, i32 1, i32 2, i32 5) ret i32 %r }       ; has: ret i32 %r

; What went through the argument now goes to a global, in the function and at its calls.
@counter = global i32 0
define internal void @increments(ptr noalias %p) memory(argmem: readwrite) {    ; want: !memory(argmem: readwrite)
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p                                                        ; has: ptr @counter
  ret void
}

define void @counts() { call void @increments(ptr @counter) memory(argmem: readwrite) ret void }
; lacks: memory(argmem: readwrite) ; has: @increments

!0 = !{!1}
!1 = !{i64 0, i64 1, i64 -1, i1 false}
