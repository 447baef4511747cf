; run: attributor
; counts: limits reached in range

declare i1 @flip()

define i32 @depth() {  ; want: ret range(i32 0, -2147483648)
  %deeper = call i1 @flip()
  br i1 %deeper, label %recurse, label %leaf
recurse:
  %below = call i32 @depth()
  %r = add nsw i32 %below, 1
  ret i32 %r
leaf:
  ret i32 0
}
