; A call's operand gets what holds at that call and not of the parameter.
; run: facts
declare void @takes(ptr)
declare void @takes_nonnull(ptr nonnull)
declare void @takes_small(i32 range(i32 0, 4))
declare void @by_value(ptr byval(i32))

define void @slot() { %s = alloca i64, align 8 call void @takes(ptr %s) ret void }
; has: @takes(ptr noundef nonnull align 8 dereferenceable(8) %s)
define void @unknown(ptr %p) { call void @takes(ptr %p) ret void }                      ; has: @takes(ptr %p)
define void @copied() { %s = alloca i64, align 8 call void @by_value(ptr byval(i32) %s) ret void }      ; has: byval(i32) %s)

; The operand is defined, but an attribute may turn it into poison.
define void @poisoned_by_call(ptr noundef %p) { call void @takes(ptr nonnull %p) ret void }     ; has: @takes(ptr nonnull %p)
define void @poisoned_by_callee(ptr noundef %p) { call void @takes_nonnull(ptr %p) ret void }   ; has: @takes_nonnull(ptr %p)
define void @out_of_range(i32 noundef %x) { call void @takes_small(i32 %x) ret void }           ; has: @takes_small(i32 %x)
define void @misaligned(ptr dereferenceable(8) %p) { call void @takes(ptr align 8 %p) ret void }
; has: @takes(ptr nonnull align 8 %p)
