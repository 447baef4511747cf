//! Runs our passes.

use std::fmt;
use std::sync::Arc;

use surmise_ir::Module;

use crate::{Context, Pass, PassError};

/// Neighbouring passes of ours, which share their analyses. It displays as pipeline text.
#[derive(Clone)]
pub struct Group {
    pub(super) passes: Vec<Arc<dyn Pass>>,
}

impl Group {
    /// Runs each pass as a phase of `cx`, up to the first that fails.
    pub fn run(&self, module: &mut Module, cx: &mut Context) -> Result<(), PassError> {
        cx.verified = false;
        self.run_passes(module, cx)
    }

    /// Like [`run`](Self::run), for a module that has just been verified: `verify` is free until a pass edits it.
    pub fn run_verified(&self, module: &mut Module, cx: &mut Context) -> Result<(), PassError> {
        cx.verified = true;
        self.run_passes(module, cx)
    }

    fn run_passes(&self, module: &mut Module, cx: &mut Context) -> Result<(), PassError> {
        cx.analyses.clear();
        let outcome = self.passes.iter().try_for_each(|pass| run_pass(&**pass, module, cx));
        cx.analyses.clear();
        outcome
    }
}

fn run_pass(pass: &dyn Pass, module: &mut Module, cx: &mut Context) -> Result<(), PassError> {
    let (name, edits) = (pass.name(), !pass.changes().is_empty());
    cx.bisect.start_pass(name);
    if edits && !pass.is_required() && !cx.bisect.allows(|| "the pass runs".to_owned()) {
        return Ok(());
    }
    cx.watch.print_before.dump("Before", name, module);
    cx.remarks.start_pass(name);
    cx.analyses.start_pass(pass);
    let outcome = cx.phase(name, |cx| pass.run(module, cx));
    cx.analyses.end_pass();
    cx.verified &= !edits;
    outcome?;
    cx.watch.print_after.dump("After", name, module);
    if cx.watch.verify_each {
        let verdict = cx.phase("verify each", |_| surmise_ir::verify(module));
        verdict.map_err(|error| PassError::new(pass, format!("it left invalid IR: {error}")))?;
        cx.verified = true;
    }
    Ok(())
}

impl fmt::Display for Group {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spell = |pass: &Arc<dyn Pass>| match pass.parameters().as_slice() {
            [] => pass.name().to_owned(),
            parameters => format!("{}<{}>", pass.name(), parameters.join(";")),
        };
        out.write_str(&self.passes.iter().map(spell).collect::<Vec<_>>().join(","))
    }
}
