; A noreturn callee may still unwind, and the handler sees the store made before the throw.
; prints: 5
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@format = private constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)
@_ZTIi = external constant ptr
declare ptr @__cxa_allocate_exception(i64) nounwind
declare void @__cxa_throw(ptr, ptr, ptr) noreturn
declare ptr @__cxa_begin_catch(ptr) nounwind
declare i32 @__gxx_personality_v0(...)

define internal void @fail(ptr %progress) noinline {
  store i32 5, ptr %progress
  %error = call ptr @__cxa_allocate_exception(i64 4)
  call void @__cxa_throw(ptr %error, ptr @_ZTIi, ptr null)
  store i32 6, ptr %progress
  ret void
}

define i32 @main() norecurse personality ptr @__gxx_personality_v0 {
  %progress = alloca i32
  store i32 4, ptr %progress
  invoke void @fail(ptr %progress) to label %report unwind label %caught
caught:
  %pad = landingpad { ptr, i32 } catch ptr null
  %error = extractvalue { ptr, i32 } %pad, 0
  call ptr @__cxa_begin_catch(ptr %error)
  br label %report
report:
  %v = load i32, ptr %progress
  call i32 (ptr, ...) @printf(ptr @format, i32 %v)
  ret i32 0
}
