//! The pass `verify`.

use surmise_ir::Module;

use crate::{Context, Parts, Pass, PassError};

/// `verify`: fails unless the module is valid IR.
pub struct Verify;

impl Pass for Verify {
    fn name(&self) -> &str {
        "verify"
    }

    fn description(&self) -> &str {
        "Check that the module is valid IR"
    }

    fn run(&self, module: &mut Module, cx: &mut Context) -> Result<(), PassError> {
        if !cx.verified {
            surmise_ir::verify(module).map_err(|error| PassError::new(self, error))?;
            cx.verified = true;
        }
        Ok(())
    }

    fn changes(&self) -> Parts {
        Parts::empty()
    }
}
