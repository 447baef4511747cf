; run: attributor-light
declare void @unknown()
declare void @quiet() nounwind
declare void @abort() noreturn nounwind
declare void @throw() noreturn
declare i32 @__gxx_personality_v0(...)
declare i32 @__CxxFrameHandler3(...)
declare i32 @__C_specific_handler(...)
@some_type = external constant ptr

define void @leaf() { ret void }                                        ; want: nounwind
define void @calls_quiet() { call void @quiet() ret void }              ; want: nounwind
define void @calls_unknown() { call void @unknown() ret void }          ; want: !nounwind
define void @marked_call() { call void @unknown() nounwind ret void }   ; want: nounwind
define void @indirect(ptr %f) { call void %f() ret void }               ; want: !nounwind
define void @throws() { call void @throw() unreachable }                ; want: noreturn, !nounwind
define void @assembly() { call void asm unwind "", ""() ret void }      ; want: !nounwind
define void @dead_call() { call void @abort() call void @unknown() ret void }   ; want: nounwind

; A cycle may justify that nothing bad happens, and falls as a whole.
define void @ping() { call void @pong() ret void }                      ; want: nounwind
define void @pong() { call void @ping() ret void }                      ; want: nounwind
define void @tick() { call void @tock(i1 true) ret void }               ; want: !nounwind
define void @tock(i1 %again) {                                          ; want: !nounwind
  br i1 %again, label %recur, label %leave
recur:
  call void @tick()
  ret void
leave:
  call void @unknown()
  ret void
}

define void @catches_all() personality ptr @__gxx_personality_v0 {      ; want: nounwind
  invoke void @unknown() to label %done unwind label %pad
pad:
  landingpad { ptr, i32 } catch ptr null
  br label %done
done:
  ret void
}

define void @catches_one_type() personality ptr @__gxx_personality_v0 { ; want: !nounwind
  invoke void @unknown() to label %done unwind label %pad
pad:
  landingpad { ptr, i32 } catch ptr @some_type
  br label %done
done:
  ret void
}

define void @filters_all() personality ptr @__gxx_personality_v0 {      ; want: nounwind
  invoke void @unknown() to label %done unwind label %pad
pad:
  landingpad { ptr, i32 } filter [0 x ptr] zeroinitializer
  br label %done
done:
  ret void
}

define void @resumes() personality ptr @__gxx_personality_v0 {          ; want: !nounwind
  invoke void @unknown() to label %done unwind label %pad
pad:
  %exception = landingpad { ptr, i32 } catch ptr null
  resume { ptr, i32 } %exception
done:
  ret void
}

; The search for a handler passes through this frame, though it never resumes.
define void @only_cleans_up() personality ptr @__gxx_personality_v0 {   ; want: !nounwind
  invoke void @unknown() to label %done unwind label %pad
pad:
  landingpad { ptr, i32 } cleanup
  call void @abort()
  unreachable
done:
  ret void
}

define void @dead_handler() personality ptr @__gxx_personality_v0 {     ; want: nounwind
  invoke void @leaf() to label %done unwind label %pad
pad:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
done:
  ret void
}

define void @funclet() personality ptr @__CxxFrameHandler3 {            ; want: !nounwind
  invoke void @unknown() to label %done unwind label %pad
pad:
  %cleanup = cleanuppad within none []
  cleanupret from %cleanup unwind to caller
done:
  ret void
}

; These handlers also get hardware faults, so a `nounwind` callee leaves them live.
define void @structured() personality ptr @__C_specific_handler {       ; want: !nounwind
  invoke void @quiet() to label %done unwind label %pad
pad:
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %catch = catchpad within %switch [ptr null]
  catchret from %catch to label %done
done:
  ret void
}
