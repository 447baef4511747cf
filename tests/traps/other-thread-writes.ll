; No call lies between main's store and its load, but atomics let another thread write in between.
; prints: 2
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@format = private constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)
@data = internal global i32 0
@turn = internal global i32 0
declare i32 @pthread_create(ptr, ptr, ptr, ptr)

define internal ptr @worker(ptr %unused) norecurse {
  br label %wait
wait:
  %turn = load atomic i32, ptr @turn acquire, align 4
  %mine = icmp eq i32 %turn, 1
  br i1 %mine, label %go, label %wait
go:
  store i32 2, ptr @data
  store atomic i32 2, ptr @turn release, align 4
  ret ptr null
}

define i32 @main() norecurse {
  %thread = alloca i64
  %error = call i32 @pthread_create(ptr %thread, ptr null, ptr @worker, ptr null)
  %failed = icmp ne i32 %error, 0
  store i32 1, ptr @data
  store atomic i32 1, ptr @turn release, align 4
  br label %wait
wait:
  %turn = load atomic i32, ptr @turn acquire, align 4
  %mine = icmp eq i32 %turn, 2
  %stop = or i1 %mine, %failed
  br i1 %stop, label %go, label %wait
go:
  %v = load i32, ptr @data
  call i32 (ptr, ...) @printf(ptr @format, i32 %v)
  ret i32 0
}
