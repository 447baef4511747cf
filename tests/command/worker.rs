//! Finding libLLVM, and surviving it.

use std::path::PathBuf;
use std::process::Command;

use crate::folder::{Folder, assert_has};

const COMPILE: &str = "surmise compile in.ll -O0 -o out.o";

fn toolchain() -> PathBuf {
    let output = Command::new("rustc").args(["--print", "sysroot"]).output().unwrap();
    String::from_utf8(output.stdout).unwrap().trim_end().into()
}

#[test]
fn without_libllvm_text_works_and_the_rest_says_how_to_get_it() {
    let folder = Folder::new();
    folder.run("surmise opt in.ll --passes verify -o in.bc");
    assert_has(&folder.run("SURMISE_LLVM=absent surmise opt in.ll"), "@main");
    for script in [COMPILE, "surmise opt in.bc", "surmise opt in.ll -o out.bc"] {
        let message = folder.fail(3, &format!("SURMISE_LLVM=absent {script}"));
        for part in ["libLLVM 22", "absent", "rustup", "--llvm PATH"] {
            assert_has(&message, part);
        }
    }
    assert_eq!(folder.listing(), ["in.bc", "in.ll"]);
}

#[test]
fn the_option_comes_before_the_variable_and_names_a_folder_a_library_or_a_linker_script() {
    let folder = Folder::new();
    let mut paths = vec![toolchain(), toolchain().join("lib")];
    let files = paths[1].read_dir().unwrap().map(|entry| entry.unwrap());
    paths
        .extend(files.filter(|file| file.file_name().to_string_lossy().starts_with("libLLVM")).map(|file| file.path()));
    for path in paths {
        folder.run(&format!("SURMISE_LLVM=absent {COMPILE} --llvm '{}'; rm out.o", path.display()));
    }
    assert_has(&folder.fail(3, &format!("mkdir empty; {COMPILE} --llvm empty")), "there is none in empty");
}

#[test]
fn a_library_that_is_not_llvm_22_is_refused() {
    let folder = Folder::new();
    folder.write("old.c", "void LLVMGetVersion(unsigned *a, unsigned *b, unsigned *c) { *a = 19, *b = 1, *c = 7; }");
    folder.write("other.c", "int other;");
    folder.run("cc -shared -fPIC old.c -o old.so; cc -shared -fPIC other.c -o other.so");
    assert_has(&folder.fail(3, &format!("{COMPILE} --llvm old.so")), "old.so is LLVM 19.1.7");
    assert_has(&folder.fail(3, &format!("{COMPILE} --llvm other.so")), "other.so is not LLVM");
}

#[test]
fn an_error_diagnostic_fails_the_command_and_a_warning_does_not() {
    let folder = Folder::with(r#"define void @f() { call void asm sideeffect "no_such_op", ""() ret void }"#);
    assert_has(&folder.fail(3, COMPILE), "no_such_op");
    assert_eq!(folder.listing(), ["in.ll"]);
    folder
        .write("in.ll", r#"declare void @g() "dontcall-warn"="careful" define void @f() { call void @g() ret void }"#);
    assert_has(&folder.fail(0, COMPILE), "careful");
    assert_eq!(folder.listing(), ["in.ll", "out.o"]);
}

#[test]
fn a_fatal_error_is_a_message() {
    let folder = Folder::with(
        "declare void @llvm.aarch64.clrex() define void @f() { call void @llvm.aarch64.clrex() ret void }",
    );
    assert_has(&folder.fail(3, &format!("{COMPILE} --target x86_64-unknown-linux-gnu")), "Cannot select");
    assert_eq!(folder.listing(), ["in.ll"]);
}

#[test]
fn a_worker_that_exits_with_no_reply_is_a_failure() {
    let message = Folder::new().fail(3, &format!("{COMPILE} --llvm-arg=-help-hidden"));
    assert_has(&message, "no result");
    assert_has(&message, "--inline-threshold");
}
