//! Interprocedural passes over LLVM IR, and pipelines of them.
//!
//! A [`Registry`] maps names to [`Pass`]es, a [`Pipeline`] is a list of them parsed from text, and a [`Context`]
//! collects [`Stats`] while they run. Pipeline text may also name LLVM's passes, which this crate only gathers in
//! [`Batch`]es.
//!
//! ```
//! use surmise_ipo::{Context, Pass, PassError, Pipeline, Registry};
//! use surmise_ir::Module;
//!
//! struct DropAsm;
//!
//! impl Pass for DropAsm {
//!     fn name(&self) -> &str {
//!         "drop-asm"
//!     }
//!
//!     fn description(&self) -> &str {
//!         "Remove module-level assembly"
//!     }
//!
//!     fn run(&self, module: &mut Module, cx: &mut Context) -> Result<(), PassError> {
//!         cx.stats.count("assembly bytes dropped", module.asm.len() as u64);
//!         module.asm.clear();
//!         Ok(())
//!     }
//! }
//!
//! let mut registry = Registry::builtin();
//! registry.register(DropAsm);
//! let mut module = Module::new();
//! module.asm = b"nop\n".to_vec();
//! let mut cx = Context::default();
//! Pipeline::parse("drop-asm,verify", &registry)?.run(&mut module, &mut cx)?;
//! assert_eq!(cx.stats.counter("assembly bytes dropped"), 4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod analysis;
mod attributor;
mod bisect;
mod builder;
mod catalog;
mod check_facts;
mod deduce;
mod grammar;
mod internalize;
pub mod names;
mod pass;
mod pipeline;
mod registry;
mod remarks;
mod stats;
pub mod testing;
mod verify;
mod watch;

pub use analysis::{Analyses, Analysis, Parts};
pub use attributor::{
    Attributor, AttributorLight, Options, Replacement, Session, SignatureChange, Unsound, add_private_copy, is_copyable,
};
pub use bisect::Bisect;
pub use builder::{Build, Profile};
pub use catalog::{LlvmName, Role};
pub use check_facts::CheckFacts;
pub use deduce::Deduce;
pub use grammar::{Parameter, PipelineError};
pub use internalize::Internalize;
pub use names::unknown as unknown_name;
pub use pass::{Context, Pass, PassError};
pub use pipeline::{Batch, Group, Pipeline, Stage};
pub use registry::Registry;
pub use remarks::{Remark, RemarkKind, Remarks, SourceLocation, Subject};
pub use stats::{Row, Stats};
pub use surmise_ir::stage::{ExtensionPoint, Level, LtoPhase, Unit};
pub use verify::Verify;
pub use watch::{Selection, Watch};
