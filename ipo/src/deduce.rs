//! A pass made of attributes alone.

use std::sync::Arc;

use surmise_attributor::{Plan, Settings};
use surmise_ir::Module;

use crate::{Context, Options, Parameter, Pass, PassError, Session};

/// Solves the attributes of a [`Plan`], and applies their edits.
///
/// [`Registry::register_attribute`](crate::Registry::register_attribute) makes one for a single attribute.
#[derive(Clone)]
pub struct Deduce {
    name: String,
    description: String,
    plan: Plan,
    /// What it may do, as for the pass `attributor`. Pipeline text sets them with the same parameters.
    pub options: Options,
}

impl Deduce {
    /// A pass that pipeline text calls `name`.
    pub fn new(name: &str, description: &str, plan: Plan) -> Self {
        Self { name: name.to_owned(), description: description.to_owned(), plan, options: Options::default() }
    }
}

impl Pass for Deduce {
    fn name(&self) -> &str {
        &self.name
    }

    fn description(&self) -> &str {
        &self.description
    }

    fn run(&self, module: &mut Module, cx: &mut Context) -> Result<(), PassError> {
        let steps = |session: &mut Session<'_>| session.deduce("attributes", &self.plan).map(drop);
        self.options.run(module, cx, &Settings::default(), steps).map_err(|fault| PassError::new(self, fault))
    }

    fn with_parameters(&self, parameters: &[Parameter<'_>]) -> Result<Arc<dyn Pass>, String> {
        Ok(Arc::new(Self { options: self.options.with_parameters(parameters)?, ..self.clone() }))
    }

    fn parameters(&self) -> Vec<String> {
        self.options.parameters()
    }

    fn plan(&self) -> Plan {
        self.plan.clone()
    }
}
