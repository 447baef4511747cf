//! Runs every `.ll` file in `tests/cases`; `CASE=TEXT` picks those whose paths contain the text.

use surmise_ipo::Registry;
use surmise_ipo::testing::{Failures, check_directory};

#[test]
fn every_case_meets_its_expectations() -> Result<(), Failures> {
    let mut registry = Registry::builtin();
    surmise_openmp::register(&mut registry);
    check_directory(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases"), &registry)
}
