; run: attributor

declare void @use(i32)
declare i1 @flip()
declare void @llvm.assume(i1)

define i32 @low_bits(i32 %x) {  ; want: ret range(i32 0, 8)
  %r = and i32 %x, 7
  ret i32 %r
}

define weak i32 @replaceable(i32 %x) {  ; want: !ret range
  %r = and i32 %x, 7
  ret i32 %r
}

define i32 @through_call(i32 %x) {  ; want: ret range(i32 1, 9)
  %low = call i32 @low_bits(i32 %x)
  %r = add i32 %low, 1
  ret i32 %r
}

define i8 @wraps(i8 %x) {  ; want: ret range(i8 126, -126)
  %low = and i8 %x, 3
  %r = add i8 %low, 126
  ret i8 %r
}

define internal void @all_callers(i32 %x) {  ; want: %x range(i32 -1, 10)
  call void @use(i32 %x)
  ret void
}

define void @exported(i32 %x) {  ; want: !%x range
  call void @use(i32 %x)
  ret void
}

define internal void @on_other_edge(i32 %x) {  ; want: %x range(i32 10, 0)
  call void @use(i32 %x)
  ret void
}

define internal void @after_join(i32 %x) {  ; want: !%x range
  call void @use(i32 %x)
  ret void
}

define void @branches(i32 %x) {
  call void @all_callers(i32 -1)
  call void @exported(i32 1)
  %small = icmp ult i32 %x, 10
  br i1 %small, label %then, label %else
then:
  call void @all_callers(i32 %x)
  br label %join
else:
  call void @on_other_edge(i32 %x)
  br label %join
join:
  call void @after_join(i32 %x)
  ret void
}

define i32 @by_case(i32 %x) {  ; want: ret range(i32 3, 8)
  switch i32 %x, label %other [ i32 3, label %listed
                                i32 7, label %listed ]
listed:
  ret i32 %x
other:
  ret i32 5
}

define i32 @assumed(i32 %x) {  ; want: ret range(i32 0, 100)
  %small = icmp ult i32 %x, 100
  call void @llvm.assume(i1 %small)
  ret i32 %x
}

define internal void @before_assumption(i32 %x) {  ; want: !%x range
  call void @use(i32 %x)
  ret void
}

define void @assumed_later(i32 %x) {
  %small = icmp ult i32 %x, 100
  call void @before_assumption(i32 %x)
  call void @llvm.assume(i1 %small)
  ret void
}

define i32 @clamp(i32 noundef %x) {  ; want: ret range(i32 0, 11)
  %small = icmp ult i32 %x, 10
  %r = select i1 %small, i32 %x, i32 10
  ret i32 %r
}

; The test and the result may each see another number.
define i32 @clamp_of_undef(i32 %x) {  ; want: !ret range
  %small = icmp ult i32 %x, 10
  %r = select i1 %small, i32 %x, i32 10
  ret i32 %r
}

define i32 @may_be_undef(i1 %c, i32 %x) {  ; want: !ret range
  %low = and i32 %x, 7
  %r = select i1 %c, i32 %low, i32 undef
  ret i32 %r
}

define i32 @frozen_poison(i32 range(i32 0, 4) %x) {  ; want: !ret range
  %r = freeze i32 %x
  ret i32 %r
}

define internal void @each_trip(i32 %i) {  ; want: %i range(i32 0, 1000)
  call void @use(i32 %i)
  ret void
}

define i32 @counts() {  ; want: ret range(i32 1000, 1001)
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @each_trip(i32 %i)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 1000
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %next
}

define i32 @counts_without_wrapping() {  ; want: ret range(i32 0, -2147483648)
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  %again = call i1 @flip()
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %i
}

define i32 @counts_around() {  ; want: !ret range
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %again = call i1 @flip()
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %i
}

define range(i32 0, 8) i32 @keeps_promise(i32 noundef %x) {  ; want: ret noundef
  %r = and i32 %x, 7
  ret i32 %r
}

define range(i32 0, 7) i32 @may_break_promise(i32 noundef %x) {  ; want: !ret noundef, ret range(i32 0, 7)
  %r = and i32 %x, 7
  ret i32 %r
}
