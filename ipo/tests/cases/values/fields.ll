; run: facts
define internal { ptr, i32 } @pair(i1 %c, i8 %x, ptr nonnull align 8 %p) {
  %wide = zext i8 %x to i32
  %half = insertvalue { ptr, i32 } poison, ptr %p, 0
  %whole = insertvalue { ptr, i32 } %half, i32 %wide, 1
  ret { ptr, i32 } %whole
}

define internal { ptr, i32 } @half_undefined(ptr %p) {
  %half = insertvalue { ptr, i32 } undef, ptr %p, 0
  ret { ptr, i32 } %half
}

define ptr @first(i1 %c, i8 %x, ptr nonnull align 8 %p) {       ; want: ret nonnull, ret align 8
  %pair = call { ptr, i32 } @pair(i1 %c, i8 %x, ptr %p)
  %field = extractvalue { ptr, i32 } %pair, 0
  ret ptr %field
}

define i32 @second(i1 %c, i8 %x, ptr nonnull align 8 %p) {      ; want: ret range(i32 0, 256)
  %pair = call { ptr, i32 } @pair(i1 %c, i8 %x, ptr %p)
  %field = extractvalue { ptr, i32 } %pair, 1
  ret i32 %field
}

define ptr @unknown(ptr %p) {                                   ; want: !ret nonnull
  %pair = call { ptr, i32 } @half_undefined(ptr %p)
  %field = extractvalue { ptr, i32 } %pair, 0
  ret ptr %field
}

define i32 @undefined(ptr %p) {                                 ; want: !ret range
  %pair = call { ptr, i32 } @half_undefined(ptr %p)
  %field = extractvalue { ptr, i32 } %pair, 1
  ret i32 %field
}
