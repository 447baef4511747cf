//! Runs each `.ll` file in `tests/cases`.

use surmise::ipo::testing::{Failures, check_directory};

#[test]
fn every_case_meets_its_expectations() -> Result<(), Failures> {
    check_directory("tests/cases", &tutorial::registry())
}
