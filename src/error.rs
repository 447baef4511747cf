//! The front door's errors.

use std::io;

use crate::{Diagnostic, codegen, ipo};

/// Why a module could not be loaded, optimized, questioned, compiled or saved.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input could not be read.
    #[error("cannot read {name}: {cause}")]
    Read {
        /// The file.
        name: String,
        /// The system's reason.
        cause: io::Error,
    },
    /// The output could not be written.
    #[error("cannot write {name}: {cause}")]
    Write {
        /// The file.
        name: String,
        /// The system's reason.
        cause: io::Error,
    },
    /// The text is not valid IR, by the reader or by the verifier.
    #[error(transparent)]
    Invalid(#[from] Diagnostic),
    /// The input starts as bitcode does, but LLVM cannot read it.
    #[error("{name}: invalid bitcode: {message}")]
    Bitcode {
        /// The file.
        name: String,
        /// LLVM's reason.
        message: String,
    },
    /// Pipeline text is wrong.
    #[error(transparent)]
    Pipeline(#[from] ipo::PipelineError),
    /// A question, or a request for an explanation or a graph, names something that there is not.
    #[error(transparent)]
    Question(#[from] crate::explain::Error),
    /// A pass failed.
    #[error(transparent)]
    Pass(#[from] ipo::PassError),
    /// libLLVM is missing, or failed.
    #[error(transparent)]
    Llvm(#[from] codegen::Error),
}
