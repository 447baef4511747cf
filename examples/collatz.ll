; Finds the longest Collatz chain that starts below 100,000.
;
; Seen alone, @steps may print, and @advance divides by an unknown number. Across the module, %trace is false in
; every call and %divisor is 2, although both go round a cycle of calls. So the tracing code is dead, @trace goes
; with it, the divisions are by a constant, and neither function touches memory or unwinds.
;
; The module names no target, so it compiles for any host.

@trace.format = private constant [9 x i8] c"at %llu\0A\00"
@result.format = private constant [21 x i8] c"%llu takes %u steps\0A\00"

declare i32 @printf(ptr, ...)

define internal void @trace(i64 %n) {
  call i32 (ptr, ...) @printf(ptr @trace.format, i64 %n)
  ret void
}

; The number of steps from %n to 1.
define internal i32 @steps(i64 %n, i64 %divisor, i1 %trace) {
entry:
  br i1 %trace, label %print, label %test

print:
  call void @trace(i64 %n)
  br label %test

test:
  %arrived = icmp eq i64 %n, 1
  br i1 %arrived, label %done, label %more

more:
  %rest = call i32 @advance(i64 %n, i64 %divisor, i1 %trace)
  %count = add i32 %rest, 1
  ret i32 %count

done:
  ret i32 0
}

; Takes one step from %n, and counts the rest.
define internal i32 @advance(i64 %n, i64 %divisor, i1 %trace) {
  %remainder = urem i64 %n, %divisor
  %divides = icmp eq i64 %remainder, 0
  %down = udiv i64 %n, %divisor
  %triple = mul i64 %n, 3
  %up = add i64 %triple, 1
  %next = select i1 %divides, i64 %down, i64 %up
  %rest = call i32 @steps(i64 %next, i64 %divisor, i1 %trace)
  ret i32 %rest
}

define i32 @main() {
entry:
  br label %loop

loop:
  %n = phi i64 [ 1, %entry ], [ %n.next, %loop ]
  %best = phi i64 [ 1, %entry ], [ %best.next, %loop ]
  %most = phi i32 [ 0, %entry ], [ %most.next, %loop ]
  %count = call i32 @steps(i64 %n, i64 2, i1 false)
  %longer = icmp ugt i32 %count, %most
  %best.next = select i1 %longer, i64 %n, i64 %best
  %most.next = select i1 %longer, i32 %count, i32 %most
  %n.next = add i64 %n, 1
  %again = icmp ult i64 %n.next, 100000
  br i1 %again, label %loop, label %done

done:
  call i32 (ptr, ...) @printf(ptr @result.format, i64 %best.next, i32 %most.next)
  ret i32 0
}
