; Code is dead from an instruction that has undefined behavior.
; run: flow
; run: attributor
declare void @before()
declare void @after()
declare void @sink(i32)

define void @store_to_null() { call void @before() store i8 0, ptr null call void @after() ret void }
; has: @before ; lacks: store i8 ; lacks: @after
define void @null_is_address() null_pointer_is_valid { store i8 0, ptr null call void @after() ret void }
; has: store i8 ; has: @after
define void @other_space() { store i8 0, ptr addrspace(1) null call void @after() ret void }    ; has: @after
define void @meant_to_trap() { store volatile i8 0, ptr null call void @after() ret void }      ; has: store volatile
define void @stores_null(ptr %p) { store ptr null, ptr %p call void @after() ret void }         ; has: @after
define void @load_poison() { load i8, ptr poison call void @after() ret void }                  ; lacks: @after
define void @call_null() { call void null() call void @after() ret void }                       ; lacks: @after

define void @branch_on_undef() {                ; lacks: @after
  br i1 undef, label %a, label %a
a:
  call void @after()
  ret void
}

define void @branch_on_frozen() {               ; has: @after
  %c = freeze i1 poison
  br i1 %c, label %a, label %a
a:
  call void @after()
  ret void
}

; What is made of `undef` need not be `undef`.
define void @branch_on_masked() {               ; has: @after
  %low = and i32 undef, 1
  %c = icmp ult i32 %low, 2
  br i1 %c, label %a, label %b
a:
  call void @after()
  ret void
b:
  ret void
}

define void @select_on_undef(i32 %x) {          ; has: @sink ; lacks: poison
  %r = select i1 undef, i32 %x, i32 2
  call void @sink(i32 %r)
  ret void
}

; Null is only the first value that arrives.
define void @null_at_first(i1 %c, ptr %p) {     ; has: store ; has: @after
entry:
  br i1 %c, label %join, label %other
other:
  call void @before()
  br label %join
join:
  %q = phi ptr [ null, %entry ], [ %p, %other ]
  store i8 0, ptr %q
  call void @after()
  ret void
}
