; run: realtime

declare ptr @malloc(i64)
declare void @lock(ptr) "never-allocates"
declare i64 @strlen(ptr) nosync willreturn memory(argmem: read)

define i64 @measure(ptr %text) {    ; want: "never-allocates", "never-blocks"
  %length = call i64 @strlen(ptr %text)
  ret i64 %length
}

define void @enter(ptr %mutex) {    ; want: "never-allocates", !"never-blocks"
  call void @lock(ptr %mutex)
  ret void
}

define ptr @grow() {                ; want: !"never-allocates", !"never-blocks"
  %block = call ptr @malloc(i64 64)
  ret ptr %block
}
