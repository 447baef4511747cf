//! The passes `attributor` and `attributor-light`.

mod session;

pub use session::{Session, Unsound};
use surmise_attributor::attributes::Flow;
use surmise_attributor::{Plan, Settings};
use surmise_ir::Module;

use crate::{Context, Pass, PassError};

/// `attributor-light`: deduces attributes, and changes no code.
#[derive(Clone, Debug, Default)]
pub struct AttributorLight {
    /// How it solves.
    pub settings: Settings,
}

impl Pass for AttributorLight {
    fn name(&self) -> &str {
        "attributor-light"
    }

    fn description(&self) -> &str {
        "Deduce attributes of functions, arguments and results, and change no code"
    }

    fn run(&self, module: &mut Module, cx: &mut Context) -> Result<(), PassError> {
        Session::new(module, cx, &self.settings)
            .deduce("attributes", &Plan::light())
            .map_err(|fault| PassError::new(self, fault))?;
        Ok(())
    }
}

/// `attributor`: removes dead code, propagates constants, and deduces attributes of what is left.
#[derive(Clone, Debug, Default)]
pub struct Attributor {
    /// How it solves.
    pub settings: Settings,
}

impl Pass for Attributor {
    fn name(&self) -> &str {
        "attributor"
    }

    fn description(&self) -> &str {
        "Remove dead code, propagate constants across functions, and deduce attributes"
    }

    fn run(&self, module: &mut Module, cx: &mut Context) -> Result<(), PassError> {
        let mut session = Session::new(module, cx, &self.settings);
        // Attributes are deduced from the simplified code, where more callees are known and fewer uses remain.
        let simplified = session.simplify("liveness and constants", &Plan::default().with_incremental::<Flow>());
        simplified
            .and_then(|_| session.deduce("attributes", &Plan::full()))
            .map_err(|fault| PassError::new(self, fault))?;
        Ok(())
    }
}
