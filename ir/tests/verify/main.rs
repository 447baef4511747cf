//! The verifier.

mod built;
mod rules;

fn error_of(text: &str) -> Option<String> {
    match surmise_ir::read(text.as_bytes()) {
        Ok(module) => surmise_ir::verify(&module).err().map(|error| error.message),
        Err(error) => Some(error.to_string()),
    }
}

#[test]
fn each_rule_tells_its_twins_apart() {
    let mut failures = Vec::new();
    for rule in rules::rules(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/verify/rules")) {
        failures.extend(error_of(&rule.valid).map(|error| format!("{}is valid, but got: {error}", rule.valid)));
        for text in &rule.invalid {
            let error = error_of(text).unwrap_or_default();
            if !error.contains(&rule.error) {
                failures.push(format!("{text}should get \"{}\", but got: {error}", rule.error));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}
