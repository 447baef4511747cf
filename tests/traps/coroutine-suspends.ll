; A presplit coroutine returns at its suspend point: the caller runs in the middle of the body,
; and the argument, though only read, is kept in the frame past the return.
; prints: 2
; forbid: ^define .*@task\(.*captures\(none\).*presplitcoroutine
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
@format = private constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)
declare noalias ptr @malloc(i64)
declare ptr @llvm.coro.begin(token, ptr writeonly) nounwind
declare void @llvm.coro.end(ptr, i1, token) nounwind
declare token @llvm.coro.id(i32, ptr readnone, ptr readonly captures(none), ptr) nocallback nofree nosync nounwind willreturn memory(argmem: read)
declare void @llvm.coro.resume(ptr)
declare i64 @llvm.coro.size.i64() nounwind memory(none)
declare i8 @llvm.coro.suspend(token, i1) nounwind

define ptr @task(ptr %cell) presplitcoroutine {
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %size = call i64 @llvm.coro.size.i64()
  %memory = call ptr @malloc(i64 %size)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  %state = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %state, label %leave [ i8 0, label %resumed ]
resumed:
  %v = load i32, ptr %cell
  call i32 (ptr, ...) @printf(ptr @format, i32 %v)
  br label %leave
leave:
  call void @llvm.coro.end(ptr %handle, i1 false, token none)
  ret ptr %handle
}

define i32 @main() norecurse {
  %cell = alloca i32
  store i32 1, ptr %cell
  %handle = call ptr @task(ptr %cell)
  store i32 2, ptr %cell
  call void @llvm.coro.resume(ptr %handle)
  ret i32 0
}
