; run: attributor-light
@kept = global ptr null
declare void @unknown()
declare void @fills(ptr captures(none) writeonly initializes((0, 4))) nosync nocallback
declare void @reads(ptr captures(none))
declare void @exit() noreturn
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare i32 @personality(...)

define void @stores(ptr %p) { store i32 0, ptr %p ret void }                            ; want: %p initializes((0, 4))
define void @then_reads(ptr %p) { store i32 0, ptr %p load i32, ptr %p ret void }       ; want: %p initializes((0, 4))
define void @reads_first(ptr %p) { load i32, ptr %p store i32 0, ptr %p ret void }      ; want: !%p initializes
define void @reads_part(ptr %p) { load i8, ptr %p store i32 0, ptr %p ret void }        ; want: %p initializes((1, 4))
define void @volatile(ptr %p) { store volatile i32 0, ptr %p store i32 0, ptr %p ret void }     ; want: !%p initializes
define void @atomic(ptr %p) { store atomic i32 0, ptr %p monotonic, align 4 ret void }  ; want: !%p initializes
define void @after_atomic(ptr %p) { call void @atomic(ptr %p) store i32 0, ptr %p ret void }    ; want: !%p initializes
define void @may_unwind(ptr %p) { call void @unknown() store i32 0, ptr %p ret void }   ; want: %p initializes((0, 4))
define void @lent_first(ptr %p) { call void @reads(ptr %p) store i32 0, ptr %p ret void }       ; want: !%p initializes
define void @kept_first(ptr %p) { store ptr %p, ptr @kept store i32 0, ptr %p ret void }        ; want: !%p initializes
define void @kept_later(ptr %p) { store i32 0, ptr %p store ptr %p, ptr @kept ret void }        ; want: %p initializes((0, 4))
define void @scalable(ptr %p) { store <vscale x 4 x i32> zeroinitializer, ptr %p ret void }     ; want: !%p initializes((0, 17))
define void @recurs(ptr %p, i1 %c) {                                                    ; want: !%p initializes
  br i1 %c, label %recur, label %leave
recur:
  call void @recurs(ptr %p, i1 %c)
  store i32 0, ptr %p
  ret void
leave:
  ret void
}

define void @fields(ptr %p) {                                           ; want: %p initializes((-4, 0), (8, 16))
  %before = getelementptr i8, ptr %p, i64 -4
  call void @fills(ptr %before)
  %after = getelementptr i8, ptr %p, i64 8
  call void @llvm.memset.p0.i64(ptr %after, i8 0, i64 8, i1 false)
  ret void
}

define void @anywhere(ptr %p, i64 %i) {                                 ; want: !%p initializes
  %q = getelementptr i8, ptr %p, i64 %i
  store i32 0, ptr %q
  ret void
}

define void @after_plain(ptr %p, i64 %i) {                              ; want: %p initializes((0, 4))
  call void @anywhere(ptr %p, i64 %i)
  store i32 0, ptr %p
  ret void
}

define void @moves(ptr %p) {                                            ; want: %p initializes((0, 4))
  %from = getelementptr i8, ptr %p, i64 4
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %from, i64 8, i1 false)
  ret void
}

define void @writes_copy(ptr byval(i32) %p) { store i32 0, ptr %p ret void }
define void @by_value(ptr %p) { call void @writes_copy(ptr byval(i32) %p) ret void }    ; want: !%p initializes

define void @branches(ptr %both, ptr %one, i1 %c) {                     ; want: %both initializes((0, 2)), !%one initializes
  br i1 %c, label %left, label %right
left:
  store i32 0, ptr %both
  store i32 0, ptr %one
  ret void
right:
  store i16 0, ptr %both
  ret void
}

define void @or_exits(ptr %p, i1 %c) {                                  ; want: %p initializes((0, 4))
  br i1 %c, label %write, label %leave
write:
  store i32 0, ptr %p
  ret void
leave:
  call void @exit()
  unreachable
}

define void @read_in_loop(ptr %p, ptr %q, i1 %c) {                      ; want: !%p initializes, %q initializes((0, 4))
  br label %head
head:
  br i1 %c, label %body, label %exit
body:
  load i32, ptr %p
  br label %head
exit:
  store i32 0, ptr %p
  store i32 0, ptr %q
  ret void
}

; A callee that unwinds need not have written.
define void @handles(ptr %p) personality ptr @personality {             ; want: !%p initializes
  invoke void @fills(ptr %p) to label %done unwind label %pad
pad:
  landingpad { ptr, i32 } catch ptr null
  br label %done
done:
  ret void
}

define void @passes_on(ptr %p) personality ptr @personality {           ; want: %p initializes((0, 4))
  invoke void @fills(ptr %p) to label %done unwind label %pad
pad:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
done:
  ret void
}
