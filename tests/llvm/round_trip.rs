//! LLVM sees the same module in each of the writer's fixtures before and after we read and write it.

use std::fs;
use std::path::{Path, PathBuf};

use crate::tools::{SURMISE, text};

/// The module as LLVM spells it, without the predecessors of blocks, whose order follows its use lists.
pub fn as_llvm_sees(module: &str) -> String {
    let spelled = text("opt-22", &["-S", "-passes=verify"], module);
    spelled
        .lines()
        .map(|line| line.split("; preds = ").next().unwrap_or(line).trim_end())
        .collect::<Vec<_>>()
        .join("\n")
}

fn files_in(folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty());
    paths
}

#[test]
fn old_forms_are_upgraded_as_llvm_does_it() {
    for path in files_in("ir/tests/upgrade/old") {
        let old = fs::read_to_string(&path).unwrap();
        let ours = text(SURMISE, &["opt", "-", "--passes", "verify"], &old);
        assert_eq!(as_llvm_sees(&ours), as_llvm_sees(&old), "{path:?}");
    }
}

#[test]
fn fixtures_keep_their_meaning() {
    for path in files_in("ir/tests/write/fixtures") {
        let fixture = fs::read_to_string(&path).unwrap();
        let expected = as_llvm_sees(&fixture);
        // LLVM drops debug info that it finds broken, which would leave nothing to compare.
        assert_eq!(expected.matches("#dbg_").count(), fixture.matches("#dbg_").count(), "{path:?}");
        for input in [&fixture, &text("opt-22", &["-S", "-passes=verify"], &fixture)] {
            let ours = text(SURMISE, &["opt", "-", "--passes", "verify"], input);
            assert_eq!(as_llvm_sees(&ours), as_llvm_sees(input), "{path:?}");
        }
    }
}
