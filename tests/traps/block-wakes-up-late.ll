; A block assumed dead can come alive later in the solve. Facts drawn while it was dead must fall:
; the second call takes the other branch, recurses and returns null.
; prints: 0 1
; forbid: ^define [^@]*(nonnull|dereferenceable\()[^@]*@take\(
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@format = private constant [7 x i8] c"%d %d\0A\00"
declare i32 @printf(ptr, ...)
@taken = internal global i1 false
@token = global i32 0

define ptr @take(i1 %retry) noinline {
  %gone = load i1, ptr @taken
  br i1 %gone, label %empty, label %first
first:
  store i1 true, ptr @taken
  ret ptr @token
empty:
  br i1 %retry, label %again, label %none
again:
  %r = call ptr @take(i1 false)
  ret ptr %r
none:
  ret ptr null
}

define i32 @main() norecurse {
  %p = call ptr @take(i1 true)
  %q = call ptr @take(i1 true)
  %p.null = icmp eq ptr %p, null
  %q.null = icmp eq ptr %q, null
  %a = zext i1 %p.null to i32
  %b = zext i1 %q.null to i32
  call i32 (ptr, ...) @printf(ptr @format, i32 %a, i32 %b)
  ret i32 0
}
