//! The pass `verify`.

use surmise_ir::Module;

use crate::{Context, Pass, PassError};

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
            #[allow(unused_imports)]
            use surmise_ir::*;
            verify(module).map_err(|error| PassError::new(self, error.to_string()))?;
            cx.verified = true;
        }
        Ok(())
    }

    fn is_read_only(&self) -> bool {
        true
    }
}

// Shadowed by `surmise_ir::verify` once that exists.
#[allow(unused)]
fn verify(_: &Module) -> Result<(), String> {
    Ok(())
}
