; run: attributor

declare void @use(i32)

define i32 @intrinsics() {  ; has: ret i32 33554432
  %larger = call i32 @llvm.umax.i32(i32 1, i32 4)
  %halved = call i32 @llvm.fshr.i32(i32 0, i32 %larger, i32 33)
  %r = call i32 @llvm.bswap.i32(i32 %halved)
  ret i32 %r
}

define i32 @unknown_operand(i32 %x) {  ; has: ret i32 %r
  %r = call i32 @llvm.umax.i32(i32 %x, i32 4)
  ret i32 %r
}

define i1 @signed_overflow() {  ; has: ret i1 true
  %sum = call { i8, i1 } @llvm.sadd.with.overflow.i8(i8 100, i8 100)
  %r = extractvalue { i8, i1 } %sum, 1
  ret i1 %r
}

define i1 @unsigned_overflow() {  ; has: ret i1 false
  %sum = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 100, i8 100)
  %r = extractvalue { i8, i1 } %sum, 1
  ret i1 %r
}

define i32 @lanes() {  ; has: ret i32 27
  %first = insertelement <2 x i32> poison, i32 7, i32 0
  %both = shufflevector <2 x i32> %first, <2 x i32> poison, <2 x i32> zeroinitializer
  %sum = add <2 x i32> %both, <i32 10, i32 20>
  %r = extractelement <2 x i32> %sum, i32 1
  ret i32 %r
}

define { i32, i32 } @tagged(i1 %c, i32 %x) {
  %tag = insertvalue { i32, i32 } poison, i32 1, 0
  %pair = insertvalue { i32, i32 } %tag, i32 %x, 1
  br i1 %c, label %some, label %zero
some:
  ret { i32, i32 } %pair
zero:
  ret { i32, i32 } { i32 1, i32 0 }
}

define i32 @fields(i1 %c, i32 %x) {  ; has: @use(i32 1) ; has: ret i32 %payload
  %pair = call { i32, i32 } @tagged(i1 %c, i32 %x)
  %tag = extractvalue { i32, i32 } %pair, 0
  call void @use(i32 %tag)
  %payload = extractvalue { i32, i32 } %pair, 1
  ret i32 %payload
}

define weak { i32, i32 } @replaceable(i32 %x) {
  %pair = insertvalue { i32, i32 } { i32 1, i32 0 }, i32 %x, 1
  ret { i32, i32 } %pair
}

define i32 @field_of_replaceable(i32 %x) {  ; has: ret i32 %tag
  %pair = call { i32, i32 } @replaceable(i32 %x)
  %tag = extractvalue { i32, i32 } %pair, 0
  ret i32 %tag
}
