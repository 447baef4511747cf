//! Runs the small modules of `accepted.txt` and `refused.txt`. A blank line ends each.

use crate::{refusal, respelled};

/// Each `; want: TEXT` is in the output, and each `; lacks: TEXT` is not.
#[test]
fn accepted() {
    for case in include_str!("accepted.txt").split("\n\n") {
        let output = respelled(case);
        assert!(case.contains("; want: "), "this expects nothing:\n{case}");
        for line in case.lines() {
            if let Some(wanted) = line.strip_prefix("; want: ") {
                assert!(output.contains(wanted), "'{wanted}' is missing:\n{case}\n\n{output}");
            } else if let Some(unwanted) = line.strip_prefix("; lacks: ") {
                assert!(!output.contains(unwanted), "'{unwanted}' is left:\n{case}\n\n{output}");
            }
        }
    }
}

/// The error is at the `»`, and its message holds the text after `; error: `.
#[test]
fn refused() {
    let mut failures = Vec::new();
    for case in include_str!("refused.txt").split("\n\n") {
        let (marked, message) = case.trim_end().split_once("\n; error: ").unwrap();
        let error = refusal(marked.replace('»', ""));
        if Some(error.offset) != marked.find('»') || !error.message.contains(message) {
            failures.push(format!("{case}\n{error}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}
