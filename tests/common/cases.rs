//! Runs the cases in a module of tests for `check-facts`.
//!
//! A case is a function `void @NAME()` under a comment: `; quiet`, or `; stops: ` and the start of the report.

use std::fmt::Write;
use std::os::unix::process::ExitStatusExt;
use std::process::Command;

const SIGABRT: i32 = 6;

/// Compiles `module` with checks at two levels, links it with `linker`, and runs each case in a process of its own.
pub fn run(module: &str, linker: &str) {
    let cases = cases(module);
    assert!(!cases.is_empty());
    let folder = tempfile::tempdir().unwrap();
    let command = |program: &str, args: &[&str]| {
        let mut command = Command::new("sh");
        command.args(["-c", "ulimit -c 0; ulimit -t 120; exec \"$@\"", "sh", program]).args(args);
        command.current_dir(&folder).output().unwrap()
    };
    std::fs::write(folder.path().join("in.ll"), format!("{module}{}", main(&cases))).unwrap();
    let mut failures = String::new();
    for level in ["-O0", "-O2"] {
        let compile = ["compile", "in.ll", level, "--passes=check-facts,verify", "-o", "out.o"];
        for output in [command(env!("CARGO_BIN_EXE_surmise"), &compile), command(linker, &["out.o", "-pthread"])] {
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        }
        for (number, (name, report)) in cases.iter().enumerate() {
            let output = command("./a.out", &[&number.to_string()]);
            let (status, printed) = (output.status, String::from_utf8_lossy(&output.stderr));
            let is_right = match report {
                Some(report) => {
                    status.signal() == Some(SIGABRT) && printed.starts_with(&format!("check-facts: {report}"))
                }
                None => status.success() && printed.is_empty(),
            };
            if !is_right {
                writeln!(failures, "{name} at {level}: wanted {report:?}, got {status} {printed}").unwrap();
            }
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

/// The name of each case, and its report if it has one.
fn cases(module: &str) -> Vec<(&str, Option<&str>)> {
    let pairs = module.lines().zip(module.lines().skip(1));
    let marked = pairs.filter(|(comment, _)| comment.starts_with("; quiet") || comment.starts_with("; stops: "));
    let name = |line| str::strip_prefix(line, "define void ")?.split('(').next();
    marked.map(|(comment, line)| (name(line).expect(comment), comment.strip_prefix("; stops: "))).collect()
}

/// A `main` that runs the case whose number is its argument.
fn main(cases: &[(&str, Option<&str>)]) -> String {
    let table: Vec<_> = cases.iter().map(|(name, _)| format!("ptr {name}")).collect();
    format!(
        "@cases = constant [{} x ptr] [{}]
         declare i64 @atol(ptr)
         define i32 @main(i32 %count, ptr %words) {{
           %word.at = getelementptr ptr, ptr %words, i64 1
           %word = load ptr, ptr %word.at
           %number = call i64 @atol(ptr %word)
           %case.at = getelementptr ptr, ptr @cases, i64 %number
           %case = load ptr, ptr %case.at
           call void %case()
           ret i32 0
         }}",
        table.len(),
        table.join(", ")
    )
}
