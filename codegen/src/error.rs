//! What can go wrong across the bridge.

use std::io;
use std::path::PathBuf;

use crate::LLVM_MAJOR;

/// Why a [`Job`](crate::Job) gave no output.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No usable libLLVM was found. The text says what was tried.
    #[error(
        "bitcode and code generation need libLLVM {LLVM_MAJOR}: {0}\n\
         Rust 1.95 ships it (rustup toolchain install 1.95.0), and so does Debian's libllvm{LLVM_MAJOR}. \
         Name the file or its folder with --llvm PATH or SURMISE_LLVM. Optimizing .ll text needs no libLLVM."
    )]
    Missing(String),
    /// The program has no worker.
    #[error("libLLVM runs in a worker process: call worker_main() at the start of main, or name one in Llvm::worker")]
    NoWorker,
    /// The worker could not be started.
    #[error("cannot start the LLVM worker {}: {cause}", worker.display())]
    Start {
        /// The program.
        worker: PathBuf,
        /// The system's reason.
        cause: io::Error,
    },
    /// The input starts as bitcode does, but is not a valid module.
    #[error("invalid bitcode: {0}")]
    BadBitcode(String),
    /// The module was made for another target than the one asked for.
    #[error("the module is for another target: {0}")]
    OtherTarget(String),
    /// The inputs cannot be linked, as when two define one symbol.
    #[error("cannot link the inputs: {0}")]
    Link(String),
    /// LLVM does not accept the pipeline text or the list of alias analyses.
    #[error("{0}")]
    BadPipeline(String),
    /// LLVM reported an error, or its process died.
    #[error("LLVM failed: {0}")]
    Failed(String),
}
