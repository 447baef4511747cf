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
    /// A question names a function that the module lacks.
    #[error("unknown function '{0}'")]
    NoFunction(String),
    /// A question names a parameter that the function lacks.
    #[error("{function} has no parameter {index}: it has {count}, counted from 0")]
    NoParam {
        /// The function, with its `@`.
        function: String,
        /// The place that was asked for.
        index: u32,
        /// How many parameters it has.
        count: u32,
    },
    /// A request for an explanation or a graph names something that there is not.
    #[error(transparent)]
    Question(#[from] crate::explain::Error),
    /// A pass failed.
    #[error(transparent)]
    Pass(#[from] ipo::PassError),
    /// libLLVM is missing, or failed.
    #[error(transparent)]
    Llvm(#[from] codegen::Error),
}
