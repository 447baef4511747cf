//! A pass made of attributes alone.

use surmise_attributor::{Plan, Settings};
use surmise_ir::Module;

use crate::{Context, Pass, PassError, Session};

/// Solves the attributes of a [`Plan`], and applies their edits.
///
/// [`Registry::register_attribute`](crate::Registry::register_attribute) makes one for a single attribute.
#[derive(Clone)]
pub struct Deduce {
    name: String,
    description: String,
    plan: Plan,
}

impl Deduce {
    /// A pass that pipeline text calls `name`.
    pub fn new(name: &str, description: &str, plan: Plan) -> Self {
        Self { name: name.to_owned(), description: description.to_owned(), plan }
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
        let applied = Session::new(module, cx, &Settings::default()).deduce("attributes", &self.plan);
        applied.map(drop).map_err(|fault| PassError::new(self, fault))
    }

    fn plan(&self) -> Plan {
        self.plan.clone()
    }
}
