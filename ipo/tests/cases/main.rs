//! Runs every `.ll` file below this folder; `CASE=TEXT` picks those whose paths contain the text.
//! The format is described in [`surmise_ipo::testing`].

mod harness;

use surmise_attributor::{Plan, Settings};
use surmise_ipo::testing::{Failures, check_directory};
use surmise_ipo::{Context, Pass, PassError, Registry, Session};
use surmise_ir::Module;

/// One step of `attributor`, so that its cases do not depend on what the other steps make of them.
enum Step {
    Flow,
    Facts,
}

impl Pass for Step {
    fn name(&self) -> &str {
        match self {
            Self::Flow => "flow",
            Self::Facts => "facts",
        }
    }

    fn description(&self) -> &str {
        "Run one solve of the attributor"
    }

    fn run(&self, module: &mut Module, cx: &mut Context) -> Result<(), PassError> {
        let mut session = Session::new(module, cx, &Settings::default());
        let applied = match self {
            Self::Flow => session.simplify().map(drop),
            Self::Facts => session.deduce("facts", &Plan::full()).map(drop),
        };
        applied.map_err(|fault| PassError::new(self, fault))
    }
}

#[test]
fn every_case_meets_its_expectations() -> Result<(), Failures> {
    let mut registry = Registry::builtin();
    registry.register(Step::Flow);
    registry.register(Step::Facts);
    check_directory(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases"), &registry)
}
