//! Reads the files in `rules/`, which pair each rule of the verifier with a module that obeys it.
//!
//! A file has sections, parted by `===`. Each is a module with the word `CASE` in it, then `---`, then cases. A case
//! is the text that replaces `CASE`, and after ` ; ` a part of the error. Within backticks, the first choice makes a
//! valid module and each other one breaks the rule. Several pairs of backticks in a case choose together.

use std::fs;
use std::path::Path;

/// Modules that differ in one spot.
pub struct Rule {
    pub valid: String,
    pub invalid: Vec<String>,
    /// A part of the error that each invalid one gets.
    pub error: String,
}

/// The rules of every file in `folder`.
pub fn rules(folder: impl AsRef<Path>) -> Vec<Rule> {
    let mut rules = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        for section in fs::read_to_string(entry.unwrap().path()).unwrap().split("===\n") {
            let (frame, mut cases) = section.split_once("---\n").unwrap();
            while let Some((case, rest)) = cases.split_once(" ; ") {
                let error;
                (error, cases) = rest.split_once('\n').unwrap();
                let count = case.split('`').nth(1).unwrap().split('|').count();
                let mut modules = (0..count).map(|choice| frame.replace("CASE", &choose(case, choice)));
                rules.push(Rule { valid: modules.next().unwrap(), invalid: modules.collect(), error: error.into() });
            }
        }
    }
    assert!(!rules.is_empty() && rules.iter().all(|rule| !rule.invalid.is_empty() && !rule.error.is_empty()));
    rules
}

fn choose(case: &str, choice: usize) -> String {
    let parts = case.split('`').enumerate();
    parts.map(|(at, part)| if at % 2 == 0 { part } else { part.split('|').nth(choice).unwrap() }).collect()
}
