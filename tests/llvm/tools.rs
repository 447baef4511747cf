//! Runs programs under limits, so that a runaway fails one test and not the machine.

use std::ffi::OsStr;
use std::io::Write;
use std::process::{Command, Output, Stdio};

/// The command under test.
pub const SURMISE: &str = env!("CARGO_BIN_EXE_surmise");

const LIMITS: &str = "ulimit -v 8000000; ulimit -c 0; exec timeout 120 \"$@\"";
const NOT_FOUND: i32 = 127;

/// Runs a program, such as `opt-22` or [`SURMISE`], with `input` on its standard input. It may fail, but must exist.
pub fn try_run(program: impl AsRef<OsStr>, args: &[&str], input: impl AsRef<[u8]>) -> Output {
    let (program, input) = (program.as_ref(), input.as_ref());
    let mut command = Command::new("sh");
    command.args(["-c", LIMITS, "sh"]).arg(program).args(args);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // A program that fails early closes its input, and its status tells of that.
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output().unwrap()
    });
    assert_ne!(output.status.code(), Some(NOT_FOUND), "{program:?} is missing; .ci/run installs what these tests need");
    output
}

/// The standard output of a program that must succeed.
pub fn run(program: impl AsRef<OsStr>, args: &[&str], input: impl AsRef<[u8]>) -> Vec<u8> {
    let Output { status, stdout, stderr } = try_run(&program, args, input);
    assert!(status.success(), "{:?} {args:?}: {status}\n{}", program.as_ref(), String::from_utf8_lossy(&stderr));
    stdout
}

/// Like [`run`], for output that is text.
pub fn text(program: impl AsRef<OsStr>, args: &[&str], input: impl AsRef<[u8]>) -> String {
    String::from_utf8(run(program, args, input)).unwrap()
}
