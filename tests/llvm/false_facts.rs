//! Facts that LLVM's Attributor deduces and ours does not, each with a program that breaks it.

use crate::tools::{SURMISE, run, text, try_run};

const FREED_THROUGH_A_COPY: &str = "
@kept = global ptr null
declare ptr @malloc(i64)
declare void @free(ptr)
define void @release() noinline {
  %p = load ptr, ptr @kept
  call void @free(ptr %p)
  ret void
}
define void @subject(ptr %p) noinline {
  store ptr %p, ptr @kept
  call void @release()
  ret void
}
define i32 @main() {
  %p = call ptr @malloc(i64 8)
  call void @subject(ptr %p)
  ret i32 0
}";

const FREED_SINCE_THE_ACCESS: &str = "
@nothing = constant i8 0
declare i32 @printf(ptr, ...)
declare ptr @malloc(i64)
declare void @free(ptr)
define internal void @subject(ptr %p) noinline {
  call i32 (ptr, ...) @printf(ptr @nothing, ptr %p)
  ret void
}
define void @finish(ptr %p) noinline {
  store i64 1, ptr %p
  call void @free(ptr %p)
  call void @subject(ptr %p)
  ret void
}
define i32 @main() {
  %p = call ptr @malloc(i64 8)
  call void @finish(ptr %p)
  ret i32 0
}";

/// The first line of `@subject`.
fn header(module: &str) -> &str {
    module.lines().find(|line| line.starts_with("define") && line.contains("@subject")).unwrap()
}

fn optimized(module: &str) -> [String; 2] {
    [text("opt-22", &["-S", "-passes=attributor"], module), text(SURMISE, &["opt", "-"], module)]
}

/// What `check-facts` says when the program runs.
fn report(module: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let [object, program] = ["out.o", "program"].map(|name| folder.path().join(name).display().to_string());
    run(SURMISE, &["compile", "-", "-O0", "--passes=check-facts", "-o", &object], module);
    run("clang-22", &[&object, "-o", &program], "");
    String::from_utf8(try_run(&program, &[], "").stderr).unwrap()
}

#[test]
fn llvms_facts_about_freed_memory_fail_at_run_time() {
    for (module, attribute) in [(FREED_THROUGH_A_COPY, "nofree"), (FREED_SINCE_THE_ACCESS, "dereferenceable")] {
        let [theirs, ours] = optimized(module);
        assert!(header(&theirs).contains(attribute) && !header(&ours).contains(attribute), "{theirs}\n{ours}");
        let report_on_theirs = report(&theirs);
        assert!(report_on_theirs.contains(attribute) && report_on_theirs.contains("is false"), "{report_on_theirs}");
        assert_eq!(report(&ours), "");
    }
}

#[test]
fn llvm_takes_a_choice_by_poison_for_defined() {
    let [theirs, ours] = optimized(
        "define i32 @subject(i1 %may_be_poison) {
           %chosen = select i1 %may_be_poison, i32 1, i32 2
           ret i32 %chosen
         }",
    );
    assert!(header(&theirs).starts_with("define noundef"), "{theirs}");
    assert!(!header(&ours).contains("noundef"), "{ours}");
}

#[test]
fn llvms_lasting_dereferenceable_moves_a_load_onto_an_unmapped_page() {
    let runs = |module: &str| {
        let folder = tempfile::tempdir().unwrap();
        let program = folder.path().join("program").display().to_string();
        run("clang-22", &["-w", "-xir", "-", "-o", &program], text("opt-22", &["-S", "-O2"], module));
        try_run(&program, &[], "").status.success()
    };
    let [theirs, ours] = optimized(include_str!("../traps/load-moves-above-its-test.ll"));
    assert!(!runs(&theirs) && runs(&ours), "{theirs}\n{ours}");
}
