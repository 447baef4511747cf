//! The README's commands do what it says.

use crate::folder::{EXAMPLE_PRINTS, Folder, assert_has};

const README: &str = include_str!("../../README.md");
const CARGO_RUN: &str = "cargo run --release --";

#[test]
fn the_first_command_builds_and_runs_the_example() {
    let command = README.lines().find(|line| line.starts_with(CARGO_RUN)).unwrap();
    let folder = Folder::new();
    std::os::unix::fs::symlink(concat!(env!("CARGO_MANIFEST_DIR"), "/examples"), folder.path("examples")).unwrap();
    assert_eq!(folder.run(&format!("mkdir target; {}", command.replace(CARGO_RUN, "surmise"))), EXAMPLE_PRINTS);
    assert_has(README, EXAMPLE_PRINTS.trim_end());
}

#[test]
fn ci_runs_the_test_command() {
    let command = README.lines().find(|line| line.starts_with("cargo test")).unwrap();
    assert!(include_str!("../../.ci/run").lines().any(|line| line == command), "{command}");
}
