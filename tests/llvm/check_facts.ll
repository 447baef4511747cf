; `nounwind`, and other facts across exceptions.

@_ZTIi = external constant ptr
@_ZTIc = external constant ptr
@g = global i32 0
declare ptr @__cxa_allocate_exception(i64) nounwind
declare void @__cxa_throw(ptr, ptr, ptr) noreturn
declare void @_ZSt17__throw_bad_allocv() nounwind
declare i32 @__gxx_personality_v0(...)

define void @nothing() { ret void }
define void @throws() {
  %exception = call ptr @__cxa_allocate_exception(i64 4)
  call void @__cxa_throw(ptr %exception, ptr @_ZTIi, ptr null)
  unreachable
}
define void @catches(ptr %f) nounwind personality ptr @__gxx_personality_v0 {
  invoke void %f() to label %end unwind label %pad
pad:
  landingpad { ptr, i32 } catch ptr null
  br label %end
end:
  ret void
}

define void @leaks() nounwind { call void @throws()  ret void }
; stops: @leaks: function: nounwind is false: an exception left
define void @through_a_call() { call void @catches(ptr @leaks)  ret void }
; quiet
define void @caught_inside() { call void @catches(ptr @throws)  ret void }

define void @catches_another() nounwind personality ptr @__gxx_personality_v0 {
  invoke void @throws() to label %end unwind label %pad
pad:
  %landed = landingpad { ptr, i32 } catch ptr @_ZTIc
  resume { ptr, i32 } %landed
end:
  ret void
}
; stops: @catches_another: function: nounwind
define void @past_a_clause() { call void @catches(ptr @catches_another)  ret void }

define void @calls() { call void @nothing() nounwind  call void @throws() nounwind  ret void }
; stops: @calls: call 2 to @throws: nounwind
define void @false_site() { call void @catches(ptr @calls)  ret void }

define void @calls_library() { call void @_ZSt17__throw_bad_allocv()  ret void }
; stops: @calls_library: call 1 to @_ZSt17__throw_bad_allocv: nounwind
define void @false_declaration() { call void @catches(ptr @calls_library)  ret void }

define void @invokes(ptr %first, ptr %second) personality ptr @__gxx_personality_v0 {
  invoke void %first() to label %next unwind label %pad
next:
  invoke void %second() nounwind to label %end unwind label %pad
pad:
  landingpad { ptr, i32 } catch ptr null
  br label %end
end:
  phi i32 [ 1, %next ], [ 2, %pad ]
  ret void
}
; stops: @invokes: call 2 to a pointer: nounwind
define void @false_invoke() { call void @invokes(ptr @nothing, ptr @throws)  ret void }
; quiet
define void @other_invoke_of_the_pad() { call void @invokes(ptr @throws, ptr @nothing)  ret void }

define void @gives_up(ptr readonly %p, ptr initializes((0, 4)) %q) norecurse noreturn {
  call void @throws()
  unreachable
}
define void @tries(ptr %p) personality ptr @__gxx_personality_v0 {
  invoke void @gives_up(ptr %p, ptr %p) to label %end unwind label %pad
pad:
  landingpad { ptr, i32 } catch ptr null
  store i32 1, ptr %p
  br label %end
end:
  ret void
}
define void @tries_readonly(ptr readonly %p) { call void @tries(ptr %p)  ret void }
; quiet
define void @an_exception_ends_calls() { call void @tries(ptr @g)  call void @tries(ptr @g)  ret void }
; stops: @tries_readonly: argument 0: readonly
define void @an_exception_keeps_its_catchers() { call void @tries_readonly(ptr @g)  ret void }
