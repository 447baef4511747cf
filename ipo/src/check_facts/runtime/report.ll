; Reports, and the checks that need no watcher.

; A claim: the function, the position, the callee of a call site (or empty text) and the attribute.
%claim = type { ptr, ptr, ptr, ptr }

@format = constant [40 x i8] c"check-facts: %s: %s%s: %s is false: %s\0A\00"
@saw.value = constant [20 x i8] c"the value breaks it\00"
@saw.return = constant [12 x i8] c"it returned\00"
@saw.exception = constant [18 x i8] c"an exception left\00"
@saw.null = constant [20 x i8] c"the pointer is null\00"
@saw.end = constant [23 x i8] c"the object ends sooner\00"
@saw.freed = constant [21 x i8] c"the object was freed\00"
@saw.unmapped = constant [25 x i8] c"the memory is not mapped\00"

; Addresses, divided by 4096, that were found to be mapped.
@mapped = thread_local global [64 x i64] zeroinitializer

declare void @abort()
declare i32 @dprintf(i32, ptr, ...)
declare i32 @fflush(ptr)
declare i32 @getpagesize()
declare i32 @msync(ptr, i64, i32)

; Stops the program. %instead, unless it is null, replaces the claim's attribute.
define void @fail(ptr %claim, ptr %instead, ptr %saw) cold noinline noreturn {
  %fields = load %claim, ptr %claim
  %function = extractvalue %claim %fields, 0
  %position = extractvalue %claim %fields, 1
  %callee = extractvalue %claim %fields, 2
  %own = extractvalue %claim %fields, 3
  %keeps = icmp eq ptr %instead, null
  %attribute = select i1 %keeps, ptr %own, ptr %instead
  call i32 @fflush(ptr null)
  call i32 (i32, ptr, ...) @dprintf(i32 2, ptr @format, ptr %function, ptr %position, ptr %callee, ptr %attribute, ptr %saw)
  call void @abort()
  unreachable
}

define void @forbid(i1 %broken, ptr %claim) noinline {
  br i1 %broken, label %fail, label %done
fail:
  call void @fail(ptr %claim, ptr null, ptr @saw.value)
  unreachable
done:
  ret void
}

define void @returned(ptr %claim) noinline {
  call void @fail(ptr %claim, ptr null, ptr @saw.return)
  unreachable
}

; An exception is passing a place where %claim, unless it is null, forbids one.
define void @unwound(ptr %exception, ptr %claim) noinline {
  %allowed = icmp eq ptr %claim, null
  br i1 %allowed, label %done, label %claimed
claimed:
  ; `pthread_exit` and cancellation unwind through any C function. The unwinder keeps their stop function here.
  %stop.at = getelementptr i8, ptr %exception, i64 16
  %stop = load i64, ptr %stop.at
  %forced = icmp ne i64 %stop, 0
  br i1 %forced, label %done, label %fail
fail:
  call void @fail(ptr %claim, ptr null, ptr @saw.exception)
  unreachable
done:
  ret void
}

define void @dereferenceable(ptr %pointer, i64 %tag, i64 %size, i1 %or.null, ptr %claim) noinline {
entry:
  %address = ptrtoint ptr %pointer to i64
  %is.null = icmp eq i64 %address, 0
  br i1 %is.null, label %null, label %bounds
null:
  br i1 %or.null, label %done, label %fail
bounds:
  %end = lshr i64 %tag, 48
  %distance = sub i64 %end, %address
  %room = and i64 %distance, 65535
  %short = icmp ult i64 %room, %size
  %flag = and i64 %tag, SIZED
  %sized = icmp ne i64 %flag, 0
  br i1 %sized, label %known, label %freed
known:
  br i1 %short, label %fail, label %freed
freed:
  %last.freed = load i64, ptr @last_freed
  %dangles = icmp eq i64 %address, %last.freed
  br i1 %dangles, label %fail, label %first
first:
  %first.mapped = call i1 @is_mapped(i64 %address)
  br i1 %first.mapped, label %last, label %fail
last:
  %past = add i64 %address, %size
  %last.byte = sub i64 %past, 1
  %last.mapped = call i1 @is_mapped(i64 %last.byte)
  br i1 %last.mapped, label %done, label %fail
fail:
  %saw = phi ptr [ @saw.null, %null ], [ @saw.end, %known ], [ @saw.freed, %freed ], [ @saw.unmapped, %first ], [ @saw.unmapped, %last ]
  call void @fail(ptr %claim, ptr null, ptr %saw)
  unreachable
done:
  ret void
}

define i1 @is_mapped(i64 %address) {
  %page = lshr i64 %address, 12
  ; Zero is an empty entry.
  %key = add i64 %page, 1
  %high = lshr i64 %page, 6
  %mixed = xor i64 %page, %high
  %index = and i64 %mixed, 63
  %entry.at = getelementptr i64, ptr @mapped, i64 %index
  %entry = load i64, ptr %entry.at
  %seen = icmp eq i64 %entry, %key
  br i1 %seen, label %yes, label %ask
ask:
  %page.size = call i32 @getpagesize()
  %page.bytes = zext i32 %page.size to i64
  %page.mask = sub i64 0, %page.bytes
  %start = and i64 %address, %page.mask
  %start.pointer = inttoptr i64 %start to ptr
  ; MS_ASYNC waits for nothing. `errno` changes only if the program is about to stop.
  %status = call i32 @msync(ptr %start.pointer, i64 1, i32 1)
  %is.mapped = icmp eq i32 %status, 0
  br i1 %is.mapped, label %remember, label %no
remember:
  store i64 %key, ptr %entry.at
  br label %yes
yes:
  ret i1 true
no:
  ret i1 false
}
