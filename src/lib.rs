//! An interprocedural optimizer for LLVM 22 IR.
//!
//! This crate is the front door: it moves modules between files and memory, and re-exports the rest.
//!
//! ```
//! use surmise::ipo::{Pipeline, Registry};
//!
//! let mut driver = surmise::Driver::default();
//! let mut module = driver.load_bytes("one.ll", b"define i32 @one() { ret i32 1 }")?;
//! driver.run(&Pipeline::parse("verify", &Registry::builtin())?, &mut module)?;
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("one.ll");
//! driver.save(&module, &path)?;
//! assert!(surmise::load(&path)?.func("one").is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Text needs nothing else. Bitcode and machine code need libLLVM in a worker process: see [`codegen`].

#[cfg(feature = "cli")]
pub mod command;
mod diagnostic;
mod driver;
mod error;
mod output;
mod page;
mod source;
mod splice;

use std::path::Path;

pub use diagnostic::Diagnostic;
pub use driver::{Driver, Format};
pub use error::Error;
pub use output::Destination;
pub use page::write_page;
pub use source::Source;
pub use splice::for_target;
pub use {surmise_attributor as attributor, surmise_codegen as codegen, surmise_ipo as ipo, surmise_ir as ir};

/// Reads and verifies a file of text or bitcode, with the default [`Driver`].
pub fn load(path: impl AsRef<Path>) -> Result<ir::Module, Error> {
    Driver::default().load(path)
}

/// Writes bitcode if the path ends in `.bc` and else text, with the default [`Driver`].
pub fn save(module: &ir::Module, path: impl AsRef<Path>) -> Result<(), Error> {
    Driver::default().save(module, path)
}
