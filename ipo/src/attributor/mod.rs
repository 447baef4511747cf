//! The passes `attributor` and `attributor-light`, and their `-cgscc` forms.

mod address_spaces;
mod bodies;
mod changes;
mod comparisons;
mod dead_code;
mod indirect;
mod memory;
mod options;
mod privatize;
mod report;
mod session;
mod signature;
mod wrappers;

use std::sync::Arc;

pub use options::Options;
pub use session::{Session, Unsound};
pub use signature::{Replacement, SignatureChange};
use surmise_attributor::{BodyIndexes, Plan, Settings};
use surmise_ir::Module;
pub use wrappers::{add_private_copy, is_copyable};

use crate::{Analysis, Context, Parameter, Pass, PassError};

/// One round makes work for the next: a forwarded constant decides a branch, and a removed store ends an escape.
/// Each looks only at what the one before has changed.
const MAX_ROUNDS: usize = 5;
const MAX_MEMORY_ROUNDS: usize = 3;

/// `attributor`: removes dead code, propagates constants, and deduces attributes of what is left.
#[derive(Clone, Debug, Default)]
pub struct Attributor {
    /// How it solves.
    pub settings: Settings,
    /// What it may do.
    pub options: Options,
}

impl Attributor {
    /// The names that [`Session::rewrite`] is given, for [`Options`] to allow or deny.
    pub const REWRITES: &[&str] = &[
        "promote",
        "memory",
        "heap-to-stack",
        "indirect-calls",
        "privatize",
        "comparisons",
        "dead-code",
        "address-spaces",
    ];

    /// The names of the attributes that [`Options`] may allow or deny.
    pub fn attributes() -> Vec<&'static str> {
        Plan::flow().names().chain(Plan::full().names()).collect()
    }

    /// Does all that the pass does before it deduces attributes, and gives the settings with which it would do that.
    pub fn simplify(&self, module: &mut Module, cx: &mut Context) -> Result<Settings, PassError> {
        cx.verified = false;
        let mut settings = Settings::default();
        let steps = |session: &mut Session<'_>| Self::rewrites(session).map(|()| settings = session.settings.clone());
        self.options.run(module, cx, &self.settings, steps).map_err(|fault| PassError::new(self, fault))?;
        Ok(settings)
    }

    fn rewrites(session: &mut Session<'_>) -> Result<(), Unsound> {
        session.rewrite("promote", |session| {
            session.promote(|_| true);
            Ok(())
        })?;
        session.simplify()?;
        session.rewrite("indirect-calls", indirect::run)?;
        session.rewrite("privatize", Session::privatize)?;
        session.rewrite("comparisons", comparisons::run)?;
        for round in 0..MAX_ROUNDS {
            let has_traced = round < MAX_MEMORY_ROUNDS && memory::rewrite(session)?;
            if !session.simplify()? && !has_traced {
                break;
            }
        }
        session.rewrite("dead-code", Session::remove_dead_code)?;
        session.rewrite("address-spaces", address_spaces::run)
    }

    fn steps(session: &mut Session<'_>) -> Result<(), Unsound> {
        Self::rewrites(session)?;
        // Attributes are deduced from the simplified code, where more callees are known and fewer uses remain.
        session.deduce_parts("attributes", &Plan::full_parts())?;
        Ok(())
    }
}

impl Pass for Attributor {
    fn name(&self) -> &str {
        if self.options.bottom_up { "attributor-cgscc" } else { "attributor" }
    }

    fn description(&self) -> &str {
        match self.options.bottom_up {
            true => "Like attributor, but take no facts from callers, and keep every function and its signature",
            false => "Remove dead code, propagate constants across functions, and deduce attributes",
        }
    }

    fn run(&self, module: &mut Module, cx: &mut Context) -> Result<(), PassError> {
        self.options.run(module, cx, &self.settings, Self::steps).map_err(|fault| PassError::new(self, fault))
    }

    fn maintains(&self) -> &'static [&'static str] {
        &[BodyIndexes::NAME]
    }

    fn with_parameters(&self, parameters: &[Parameter<'_>]) -> Result<Arc<dyn Pass>, String> {
        Ok(Arc::new(Self { options: self.options.with_parameters(parameters)?, ..self.clone() }))
    }

    fn parameters(&self) -> Vec<String> {
        self.options.parameters()
    }
}

/// `attributor-light`: deduces attributes, and changes no code.
#[derive(Clone, Debug, Default)]
pub struct AttributorLight {
    /// How it solves.
    pub settings: Settings,
    /// What it may do.
    pub options: Options,
}

impl Pass for AttributorLight {
    fn name(&self) -> &str {
        if self.options.bottom_up { "attributor-light-cgscc" } else { "attributor-light" }
    }

    fn description(&self) -> &str {
        match self.options.bottom_up {
            true => "Like attributor-light, but take no facts from callers",
            false => "Deduce attributes of functions, arguments and results, and change no code",
        }
    }

    fn run(&self, module: &mut Module, cx: &mut Context) -> Result<(), PassError> {
        let steps = |session: &mut Session<'_>| session.deduce_parts("attributes", &Plan::light_parts()).map(drop);
        self.options.run(module, cx, &self.settings, steps).map_err(|fault| PassError::new(self, fault))
    }

    fn maintains(&self) -> &'static [&'static str] {
        &[BodyIndexes::NAME]
    }

    fn with_parameters(&self, parameters: &[Parameter<'_>]) -> Result<Arc<dyn Pass>, String> {
        Ok(Arc::new(Self { options: self.options.with_parameters(parameters)?, ..self.clone() }))
    }

    fn parameters(&self) -> Vec<String> {
        self.options.parameters()
    }
}
