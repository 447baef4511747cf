//! A profile-guided build, from the counters to the faster program.

use crate::instructions;
use crate::tools::{SURMISE, run, text, try_run};

#[test]
fn a_profile_makes_the_program_run_fewer_instructions() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).display().to_string();
    let (object, counts, profile) = (path("out.o"), path("counts.profraw"), path("counts.profdata"));
    let raw = ["-x", "c", "-O2", "-Xclang", "-disable-llvm-passes", "-c", "-emit-llvm", "-o", "-", "-"];
    let module = run("clang-22", &raw, include_str!("inputs/shapes.c"));
    let build = |name: &str, options: &[&str], link_options: &[&str]| {
        let compiled =
            try_run(SURMISE, &[&["compile", "-", "--whole-program", "-o", &object], options].concat(), &module);
        // A profile that does not fit the code gets only a warning.
        assert!(
            compiled.status.success() && compiled.stderr.is_empty(),
            "{}",
            String::from_utf8_lossy(&compiled.stderr)
        );
        run("clang-22", &[&[&object, "-o", &path(name)], link_options].concat(), "");
        path(name)
    };
    let measure = |program: &str| {
        let output = try_run("valgrind", &[&instructions::VALGRIND[..], &[program, "1000"]].concat(), "");
        assert!(output.status.success());
        (output.stdout, instructions::count(&output.stderr).unwrap())
    };

    let counting = build("counting", &["--profile-generate"], &["-fprofile-generate"]);
    let plain = build("plain", &[], &[]);
    let trained = text("env", &[&format!("LLVM_PROFILE_FILE={counts}"), &counting, "50"], "");
    assert_eq!(trained, text(&plain, &["50"], ""));
    run("llvm-profdata-22", &["merge", &counts, "-o", &profile], "");
    let guided = build("guided", &["--profile-use", &profile], &[]);

    let ((expected, before), (printed, after)) = (measure(&plain), measure(&guided));
    assert_eq!(printed, expected);
    assert!(after * 10 < before * 9, "{before} instructions became {after}");
}
