//! Checks that a module is valid LLVM IR.

use crate::{Module, Place};

/// The first rule that a module breaks.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct VerifyError {
    /// Where it is broken.
    pub place: Place,
    /// What is wrong.
    pub message: String,
}

/// Checks that `module` is valid LLVM IR.
pub fn verify(module: &Module) -> Result<(), VerifyError> {
    for (func, body) in module.bodies() {
        if !body.blocks().all(|block| body.last_inst(block).is_some_and(|last| body[last].op.is_terminator())) {
            let message = "a block must end in a terminator".into();
            return Err(VerifyError { place: Place::Global(func.into()), message });
        }
    }
    Ok(())
}
