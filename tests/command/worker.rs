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

#[cfg(target_os = "linux")]
mod processes {
    use std::fs;
    use std::io::Write;
    use std::process::{Child, Stdio};
    use std::time::{Duration, Instant};

    use crate::folder::{EXAMPLE, Folder, assert_has};

    #[track_caller]
    fn eventually<T>(mut poll: impl FnMut() -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            match poll() {
                Some(found) => return found,
                None => assert!(start.elapsed() < Duration::from_secs(60), "waited for a minute"),
            }
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    /// A compilation that waits for its input, and the id of its worker, which has loaded libLLVM.
    fn start(folder: &Folder) -> (Child, u32) {
        let mut shell = folder.shell("exec surmise compile - -O0 -o out.o");
        let command = shell.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let children = format!("/proc/{0}/task/{0}/children", command.id());
        let worker = eventually(|| fs::read_to_string(&children).ok()?.trim().parse().ok());
        eventually(|| fs::read_to_string(format!("/proc/{worker}/maps")).ok()?.find("libLLVM"));
        (command, worker)
    }

    fn has_ended(id: u32) -> bool {
        fs::read_to_string(format!("/proc/{id}/status")).map_or(true, |status| status.contains("(zombie)"))
    }

    #[test]
    fn a_crash_of_the_worker_is_status_3() {
        let folder = Folder::new();
        let (mut command, worker) = start(&folder);
        folder.run(&format!("kill -ABRT {worker}"));
        command.stdin.take().unwrap().write_all(EXAMPLE.as_bytes()).unwrap();
        let output = command.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(3));
        assert_has(&String::from_utf8_lossy(&output.stderr), "SIGABRT");
        assert_eq!(folder.listing(), ["in.ll"]);
    }

    #[test]
    fn no_worker_outlives_the_command() {
        let folder = Folder::new();
        let (mut command, worker) = start(&folder);
        command.stdin.take().unwrap().write_all(b"not a module").unwrap();
        assert_eq!(command.wait().unwrap().code(), Some(1));
        assert!(has_ended(worker));

        // A stopped worker stands for a busy one: it cannot notice that its input has closed.
        let (mut command, worker) = start(&folder);
        folder.run(&format!("kill -STOP {worker}"));
        command.kill().unwrap();
        command.wait().unwrap();
        eventually(|| has_ended(worker).then_some(()));
    }
}
