//! LLVM draws the line between valid and invalid modules where our verifier's tests do.

#[path = "../../ir/tests/verify/rules.rs"]
mod rules;

use crate::tools::try_run;

#[test]
fn llvm_agrees_with_each_rule() {
    let mut failures = Vec::new();
    for rule in rules::rules(concat!(env!("CARGO_MANIFEST_DIR"), "/ir/tests/verify/rules")) {
        for text in [&rule.valid].into_iter().chain(&rule.invalid) {
            let output = try_run("llvm-as-22", &["-o", "/dev/null"], text);
            if output.status.success() != (*text == rule.valid) {
                failures.push(format!("{}:\n{text}{}", rule.error, String::from_utf8_lossy(&output.stderr)));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
