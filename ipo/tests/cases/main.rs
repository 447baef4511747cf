//! Runs every `.ll` file below this folder; `CASE=TEXT` picks those whose paths contain the text.
//! The format is described in [`surmise_ipo::testing`].

mod harness;

use surmise_attributor::attributes::Flow;
use surmise_attributor::{Plan, Settings};
use surmise_ipo::testing::{Failures, check_directory};
use surmise_ipo::{Context, Pass, PassError, Registry, Session};
use surmise_ir::Module;

/// One step of `attributor`, so that its cases do not depend on what the other steps make of them.
struct FlowAlone;

impl Pass for FlowAlone {
    fn name(&self) -> &str {
        "flow"
    }

    fn description(&self) -> &str {
        "Remove dead code and propagate constants"
    }

    fn run(&self, module: &mut Module, cx: &mut Context) -> Result<(), PassError> {
        let plan = Plan::default().with_incremental::<Flow>();
        let applied = Session::new(module, cx, &Settings::default()).simplify("flow", &plan);
        applied.map(drop).map_err(|fault| PassError::new(self, fault))
    }
}

#[test]
fn every_case_meets_its_expectations() -> Result<(), Failures> {
    let mut registry = Registry::builtin();
    registry.register(FlowAlone);
    check_directory(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases"), &registry)
}
