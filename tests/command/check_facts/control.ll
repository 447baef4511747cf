; `noreturn` and `norecurse`.

declare void @exit(i32) noreturn
declare i32 @getpid() noreturn
declare void @qsort(ptr, i64, i64, ptr)

define void @ends(i1 %really) noreturn {
  br i1 %really, label %end, label %back
end:
  call void @exit(i32 0)
  unreachable
back:
  ret void
}
define void @nothing() { ret void }
; stops: @ends: function: noreturn
define void @returns() { call void @ends(i1 false)  ret void }
; quiet
define void @does_not_return() { call void @ends(i1 true)  ret void }
; stops: @site_returns: call 1 to @nothing: noreturn
define void @site_returns() { call void @nothing() noreturn  ret void }
; stops: @declaration_returns: call 1 to @getpid: noreturn
define void @declaration_returns() { call i32 @getpid()  ret void }

define void @calls(ptr %f) norecurse { call void %f()  ret void }
define void @again() { call void @calls(ptr @nothing)  ret void }
define void @down(i32 %n) {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %end, label %more
more:
  %m = sub i32 %n, 1
  call void @down(i32 %m)
  br label %end
end:
  ret void
}
define void @deep() { call void @down(i32 1000)  ret void }
; stops: @calls: function: norecurse
define void @enters_twice() { call void @calls(ptr @again)  ret void }
; quiet
define void @calls_twice() {
  call void @calls(ptr @nothing)
  call void @calls(ptr @nothing)
  ret void
}
; quiet
define void @recursion_above() {
  call void @calls(ptr @deep)
  call void @calls(ptr @deep)
  ret void
}

; The cycle passes through `@calls` once.
define void @around(ptr %f) { call void %f()  ret void }
define void @inner() { call void @around(ptr @nothing)  ret void }
define void @outer() { call void @calls(ptr @inner)  ret void }
; stops: @calls: function: norecurse
define void @inside_a_cycle() { call void @around(ptr @outer)  ret void }
; quiet
define void @outside_a_cycle() { call void @outer()  ret void }

@pair = global [2 x i32] zeroinitializer
define void @sorts(ptr %compare) norecurse { call void @qsort(ptr @pair, i64 2, i64 4, ptr %compare)  ret void }
define i32 @equal(ptr %a, ptr %b) { ret i32 0 }
define i32 @sorts_too(ptr %a, ptr %b) { call void @sorts(ptr @equal)  ret i32 0 }
; stops: @sorts: function: norecurse
define void @through_a_callback() { call void @sorts(ptr @sorts_too)  ret void }
; quiet
define void @plain_callback() {
  call void @sorts(ptr @equal)
  call void @sorts(ptr @equal)
  ret void
}
