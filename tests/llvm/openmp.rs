//! Runs the programs in `tests/openmp` through the judge: see `docs/openmp.md`.

use std::path::{Path, PathBuf};

use crate::tools::{SURMISE, run, try_run};

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/openmp")
}

/// The judge's report on a program, if any configuration fails.
fn faults(program: &Path, optimizer: &str, options: &[&str]) -> Option<String> {
    let args = [&[program.to_str().unwrap(), "--optimizer", optimizer], options].concat();
    let output = try_run(folder().join("judge.py"), &args, "");
    (!output.status.success()).then(|| String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
}

fn assert_all_pass(programs: &[PathBuf], options: &[&str]) {
    assert!(!programs.is_empty());
    let reports: String = programs.iter().filter_map(|program| faults(program, SURMISE, options)).collect();
    assert!(reports.is_empty(), "{reports}");
}

fn programs(kind: &str) -> Vec<PathBuf> {
    let mut programs: Vec<_> = folder().join(kind).read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    programs.sort();
    programs
}

fn assert_generated_pass(generator_options: &[&str]) {
    let scratch = tempfile::tempdir().unwrap();
    let generate = |seed: u32| {
        let (path, seed) = (scratch.path().join(format!("seed{seed}.c")), seed.to_string());
        let source = run(folder().join("generate.py"), &[&[seed.as_str()], generator_options].concat(), "");
        std::fs::write(&path, source).unwrap();
        path
    };
    assert_all_pass(&Vec::from_iter((1..=3).map(generate)), &[]);
}

#[test]
fn host_programs_pass() {
    assert_all_pass(&programs("host"), &[]);
    assert_all_pass(&programs("host"), &["--passes", "default<O2>"]);
}

#[test]
fn offload_programs_pass() {
    assert_all_pass(&programs("offload"), &[]);
}

#[test]
fn offload_programs_pass_after_the_standard_pipelines() {
    let options = ["--only", "linked", "--passes", "lto-pre-link<O2>", "--link-passes", "lto<O2>"];
    assert_all_pass(&programs("offload"), &options);
}

#[test]
fn generated_kernels_pass() {
    assert_generated_pass(&[]);
}

#[test]
fn generated_host_regions_pass() {
    assert_generated_pass(&["--host"]);
}

#[test]
fn the_judge_fails_what_llvm_makes_of_the_traps() {
    for (trap, symptom) in [
        ("offload/trap_memmove.c", "out: got"),
        ("offload/trap_read_then_write.c", "slot: got"),
        ("offload/trap_recursion.c", "v: got"),
        ("offload/trap_large_local.c", "local memory"),
        ("host/trap_dead_region_clause.c", "crew: got 5"),
    ] {
        let (program, options) = (folder().join(trap), ["--only", "amdgcn", "--compile"]);
        let passes = if trap.starts_with("host") { "default<O2>" } else { "openmp-opt" };
        let report = faults(&program, "llvm", &[&options[..], &["--passes", passes]].concat()).unwrap_or_default();
        assert!(report.contains(symptom), "{trap}: {report}");
        assert_eq!(faults(&program, "none", &options), None);
        assert_eq!(faults(&program, SURMISE, &options), None);
    }
}
