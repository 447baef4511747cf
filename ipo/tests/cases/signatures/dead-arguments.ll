; run: attributor
declare void @use(i32)
declare i32 @unknown()
@table = global ptr @escapes

define internal void @plain(i32 %dead, i32 %live) {              ; want: %dead gone, !%live gone
  %idle = add i32 %dead, 1
  call void @use(i32 %live)
  ret void
}

define internal void @round_a_cycle(i32 %dead, i32 %n) {         ; want: %dead gone
  call void @use(i32 %n)
  %next = mul i32 %dead, 3
  %m = call i32 @unknown()
  call void @round_a_cycle(i32 %next, i32 %m)
  ret void
}

define internal void @escapes(i32 noundef %dead) {               ; want: !%dead gone, !%dead noundef
  call void @use(i32 0)
  ret void
}

define linkonce_odr void @replaceable(i32 %dead) {               ; want: !%dead gone
  call void @use(i32 0)
  ret void
}

define internal void @variadic(i32 %dead, ...) {                 ; want: !%dead gone
  call void @use(i32 0)
  ret void
}

define internal void @tail_callee(i32 %dead) {                   ; want: !%dead gone
  call void @use(i32 0)
  ret void
}

define void @tail_caller(i32 %x) {
  musttail call void @tail_callee(i32 %x)
  ret void
}

define internal i32 @ignored(i32 returned %x) {                  ; has: void @ignored ; lacks: returned
  call void @use(i32 %x)
  ret i32 %x
}

define internal i32 @wanted() {                                  ; has: i32 @wanted
  %r = call i32 @unknown()
  ret i32 %r
}

define void @main(i32 %x, i32 %y) {
  call void @plain(i32 %x, i32 signext %y)                       ; has: @plain(i32 signext %y)
  call void @escapes(i32 noundef %x)                             ; has: @escapes(i32 poison)
  call void @replaceable(i32 %x)                                 ; has: @replaceable(i32 %x)
  call void (i32, ...) @variadic(i32 %x, i32 %y)
  %a = call noundef i32 @ignored(i32 %y)                         ; has: call void @ignored
  %b = call i32 @wanted()
  call void @round_a_cycle(i32 %x, i32 %b)
  ret void
}
