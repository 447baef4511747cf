; run: attributor
; counts: loads forwarded

declare void @quiet() nosync nocallback
declare void @may_call_back() nosync
declare void @may_synchronize() nocallback
declare i32 @setjmp(ptr) returns_twice nosync nocallback

@g = internal global i32 7
@flag = global i32 0

define void @set(i32 %v) {
  store i32 %v, ptr @g
  ret void
}

define i32 @stored_value(i32 %v) {
  store i32 %v, ptr @g
  call void @quiet()
  %l = load i32, ptr @g
  ret i32 %l                              ; has: ret i32 %v
}

define i32 @callback_between() {
  store i32 1, ptr @g
  call void @may_call_back()
  %l = load i32, ptr @g                   ; has: load
  ret i32 %l
}

define i32 @sync_call_between() {
  store i32 1, ptr @g
  call void @may_synchronize()
  %l = load i32, ptr @g                   ; has: load
  ret i32 %l
}

define i32 @acquire_between() {
  store i32 1, ptr @g
  %f = load atomic i32, ptr @flag acquire, align 4
  %l = load i32, ptr @g                   ; has: load i32, ptr @g
  ret i32 %l
}

define i32 @relaxed_between() {
  store i32 1, ptr @g
  store atomic i32 1, ptr @flag monotonic, align 4
  %l = load i32, ptr @g
  ret i32 %l                              ; has: ret i32 1
}

define i32 @callee_stores(i32 %x) {
  call void @set(i32 %x)
  %l = load i32, ptr @g
  ret i32 %l                              ; has: ret i32 %x
}

define weak void @replaceable_set(i32 %v) {
  store i32 %v, ptr @g
  ret void
}

define i32 @replaceable_callee_stores(i32 %x) {
  call void @replaceable_set(i32 %x)
  %l = load i32, ptr @g                   ; has: load
  ret i32 %l
}

define i32 @one_path_only(i1 %c) {
  br i1 %c, label %store, label %join
store:
  store i32 1, ptr @g
  br label %join
join:
  %l = load i32, ptr @g                   ; has: load
  ret i32 %l
}

define i32 @second_return(ptr %buffer) {
  store i32 1, ptr @g
  %r = call i32 @setjmp(ptr %buffer) nocallback
  %l = load i32, ptr @g                   ; has: load
  store i32 2, ptr @g
  call void @quiet()
  ret i32 %l
}

@closed = internal global i32 7

; Whatever runs in between stores the same value, so only the first value had to be hidden.
define i32 @hides_first_value() {
  store i32 1, ptr @closed
  call void @may_synchronize()
  %l = load i32, ptr @closed
  ret i32 %l                              ; has: ret i32 1
}

define i32 @sees_first_value() {
  %l = load i32, ptr @closed              ; has: load
  ret i32 %l
}
