//! What a pass is, and what it is given.

use std::sync::Arc;

use surmise_attributor::{Plan, Schedule};
use surmise_ir::Module;

use crate::{Analyses, Bisect, Parameter, Parts, Remarks, Stats, Unit, Watch};

/// One step of a [`Pipeline`](crate::Pipeline), which reads or edits a whole module.
pub trait Pass: Send + Sync {
    /// Its name in pipeline text.
    fn name(&self) -> &str;

    /// What it does, in one line.
    fn description(&self) -> &str;

    /// Runs on a valid module, and leaves it valid.
    fn run(&self, module: &mut Module, cx: &mut Context) -> Result<(), PassError>;

    /// What [`run`](Self::run) may change. The [analyses](crate::Analysis) that rest on other parts stay cached.
    fn changes(&self) -> Parts {
        Parts::all()
    }

    /// The names of the analyses that it keeps true through its changes.
    fn maintains(&self) -> &'static [&'static str] {
        &[]
    }

    /// The innermost adaptor that it may be written in, unless a namesake of LLVM's settles that. It runs on the whole
    /// module all the same, and splits the adaptor in two.
    fn unit(&self) -> Unit {
        Unit::Module
    }

    /// Whether it runs even after a [`Bisect`] has reached its limit.
    fn is_required(&self) -> bool {
        false
    }

    /// Whether it has nothing to do on this module, nor on whatever other passes make of it. Then
    /// [`Pipeline::for_module`](crate::Pipeline::for_module) leaves it out.
    fn is_idle_on(&self, _module: &Module) -> bool {
        false
    }

    /// The attributes that it adds to the built-in ones. A [`Registry`](crate::Registry) that has the pass
    /// [lists them](crate::Registry::plan) for graphs and explanations.
    fn plan(&self) -> Plan {
        Plan::default()
    }

    /// This pass as `name<parameters>` in pipeline text sets it up, or what is wrong with those.
    fn with_parameters(&self, _parameters: &[Parameter<'_>]) -> Result<Arc<dyn Pass>, String> {
        Err(format!("pass '{}' takes no parameters", self.name()))
    }

    /// The parameters that set it up as it is.
    fn parameters(&self) -> Vec<String> {
        Vec::new()
    }
}

/// What the passes of a pipeline share.
#[derive(Debug, Default)]
pub struct Context {
    /// Times and counts. Rows that a pass adds are nested under the pass's own.
    pub stats: Stats,
    /// What passes have to say of their changes. None are kept by default.
    pub remarks: Remarks,
    /// What earlier passes have worked out.
    pub analyses: Analyses,
    /// What is checked and printed around each pass.
    pub watch: Watch,
    /// Which edits may be made.
    pub bisect: Bisect,
    /// Whether each attribute's row gets a time. Measuring that slows a solve by about a tenth.
    pub times_attributes: bool,
    /// For tests: every [`Session`](crate::Session) solves on this schedule, rechecks its facts, and fails on an update
    /// that is not monotone.
    pub trial: Option<Schedule>,
    /// Whether the module has passed the verifier and not been edited since.
    pub(crate) verified: bool,
}

impl Context {
    /// Runs `work` as a phase called `name`: it gets a row with its time, and the rows that it adds nest under that.
    pub fn phase<T>(&mut self, name: impl Into<String>, work: impl FnOnce(&mut Self) -> T) -> T {
        let phase = self.stats.open(name.into());
        let result = work(self);
        self.stats.close(phase);
        result
    }
}

/// Why a pass gave up.
#[derive(Debug, thiserror::Error)]
#[error("pass '{pass}' failed: {cause}")]
pub struct PassError {
    /// The name of the pass.
    pub pass: String,
    /// What went wrong.
    pub cause: Box<dyn std::error::Error + Send + Sync>,
}

impl PassError {
    /// A failure of `pass`. The cause is an error or a message.
    pub fn new(pass: &(impl Pass + ?Sized), cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self { pass: pass.name().to_owned(), cause: cause.into() }
    }
}
