//! The bridge from surmise to LLVM's bitcode and back ends. It takes and returns bytes.
//!
//! libLLVM 22 is loaded at run time, and only ever in a worker process: its options are process-wide, and its fatal
//! errors abort. A program is its own worker if it calls [`worker_main`] first thing; any other names one, such as
//! the `surmise` command, in [`Llvm::worker`].
//!
//! ```no_run
//! use surmise_codegen::{Compile, Job, Llvm};
//!
//! surmise_codegen::worker_main();
//! let text = b"define i32 @main() { ret i32 0 }";
//! let object = Llvm::default().run(&Job::Compile(Compile::default()), text)?;
//! std::fs::write("main.o", object.bytes)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod back_end;
mod client;
mod error;
mod job;
mod merge;
mod progress;
mod protocol;
mod search;
mod targets;
#[allow(unsafe_code)]
mod worker;

pub use back_end::BackEndPass;
pub use client::{Llvm, Output, Standby, Target, Worker};
pub use error::Error;
pub use job::{Compile, Emit, Job, Product, RelocationModel, Run};
pub use progress::{Observer, Progress};
pub use surmise_ir::stage::{ExtensionPoint, Level, LtoPhase, Unit};
pub use targets::{CpuScope, Stage, TargetConfig, check_triple};
pub use worker::worker_main;

/// The major version of the libLLVM that is needed.
pub const LLVM_MAJOR: u32 = 22;

/// Whether `bytes` start as LLVM bitcode does, bare or in its wrapper.
pub fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(b"BC\xC0\xDE") || bytes.starts_with(b"\xDE\xC0\x17\x0B")
}
