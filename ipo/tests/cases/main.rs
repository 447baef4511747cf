//! Runs every `.ll` file below this folder; `CASE=TEXT` picks those whose paths contain the text.
//! The format is described in [`surmise_ipo::testing`].

use surmise_ipo::Registry;
use surmise_ipo::testing::{Failures, check_directory};

#[test]
fn every_case_meets_its_expectations() -> Result<(), Failures> {
    check_directory(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases"), &Registry::builtin())
}
