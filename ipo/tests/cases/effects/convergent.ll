; run: attributor-light
declare void @unknown()
declare void @reads() memory(read)
declare void @barrier() convergent memory(none)
declare void @shuffle() convergent nosync
declare token @llvm.experimental.convergence.entry()

define void @leaf() convergent { ret void }                                   ; want: !convergent, nosync
define void @marked_call() convergent { call void @leaf() convergent ret void }        ; want: !convergent ; lacks: convergent
define void @recurs() convergent { call void @recurs() convergent ret void }  ; want: !convergent
define void @waits() convergent { call void @barrier() ret void }             ; want: convergent, !nosync
define void @relays() convergent { call void @waits() ret void }              ; want: convergent, !nosync
define void @shuffles() convergent { call void @shuffle() ret void }          ; want: convergent, nosync
define void @plain_call() convergent { call void @unknown() ret void }        ; want: !convergent, !nosync
define void @only_reads() { call void @reads() ret void }                     ; want: nosync, nofree
define void @convergent_call() convergent { call void @reads() convergent ret void }   ; want: convergent, !nosync
define void @indirect(ptr %f) convergent { call void %f() convergent memory(none) ret void }   ; want: convergent, !nosync
define weak void @replaceable() convergent { ret void }                       ; want: convergent

; A call that has a token must stay convergent.
define void @gets_token() convergent { ret void }                             ; want: convergent
define void @passes_token() convergent {                                      ; want: convergent
  %token = call token @llvm.experimental.convergence.entry()
  call void @gets_token() [ "convergencectrl"(token %token) ]
  ret void
}
