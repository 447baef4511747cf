//! The pass `check-facts`: each check stops a false attribute, and lets its true twin run.

use crate::cases;
use crate::folder::{EXAMPLE_PRINTS, Folder, assert_has, assert_lacks};

macro_rules! case_files {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            cases::run(include_str!(concat!(stringify!($name), ".ll")), "cc");
        }
    )*};
}

case_files!(values dereferenceable control memory pointers noalias initializes nofree foreign);

#[test]
fn deduced_facts_pass_their_checks() {
    let folder = Folder::new();
    for passes in ["attributor-light", "attributor"] {
        let script = format!("surmise compile in.ll --passes {passes},check-facts -o out.o; cc out.o; ./a.out");
        assert_eq!(folder.run(&script), EXAMPLE_PRINTS);
    }
}

#[test]
fn facts_are_removed_and_the_calling_convention_is_kept() {
    let folder = Folder::with(
        "define zeroext i8 @f(ptr nonnull align 4 %p, ptr byval(i64) align 32 %q) speculatable memory(none) { ret i8 0 }",
    );
    let text = folder.run("surmise opt in.ll --passes check-facts");
    assert_has(&text, "define zeroext i8 @f(ptr %p, ptr byval(i64) align 32 %q) {");
    assert_eq!(folder.run("surmise opt in.ll --passes check-facts,check-facts -j3"), text);
}

#[test]
fn checked_modules_link_together_and_keep_their_own_names() {
    let folder = Folder::with(
        "declare i32 @other(ptr)
         define internal i32 @abort(ptr readonly %p) { %v = call i32 @other(ptr %p) ret i32 %v }
         define i32 @main() { %slot = alloca i32 store i32 7, ptr %slot %v = call i32 @abort(ptr %slot) ret i32 %v }",
    );
    folder.write("other.ll", "define i32 @other(ptr readonly %p) nounwind { %v = load i32, ptr %p ret i32 %v }");
    folder.run("for name in in other; do surmise compile $name.ll -O0 --passes check-facts -o $name.o; done");
    assert_lacks(&folder.fail(7, "cc in.o other.o; ./a.out"), "check-facts");
}

#[test]
fn what_was_printed_is_flushed_before_the_report() {
    let folder = Folder::with(
        "declare i32 @putchar(i32)
         define i32 @main() noreturn { call i32 @putchar(i32 120) ret i32 0 }",
    );
    folder.run("surmise compile in.ll --passes check-facts -o out.o; cc out.o");
    let printed = folder.run("(exec ./a.out > log 2>&1) & wait $! 2> /dev/null || cat log");
    assert_eq!(printed, "xcheck-facts: @main: function: noreturn is false: it returned\n");
}

#[test]
fn a_module_that_cannot_be_checked_is_refused() {
    let script = "surmise opt in.ll --passes check-facts";
    assert_has(&Folder::with(r#"target datalayout = "e-p:32:32""#).fail(1, script), "64-bit pointers");
    assert_has(&Folder::with("@abort = global i32 0").fail(1, script), "'abort'");
}
