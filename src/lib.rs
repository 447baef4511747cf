//! An interprocedural optimizer for LLVM 22 IR.
//!
//! ```
//! let mut module = surmise::parse("define i32 @one() { ret i32 1 }")?;
//!
//! let mut facts = surmise::Facts::new(&module);
//! assert!(facts.is_nounwind(facts.function("one")?));
//! drop(facts);
//!
//! surmise::optimize(&mut module, "attributor")?;
//! assert!(module.to_string().contains("nounwind"));
//! # Ok::<(), surmise::Error>(())
//! ```
//!
//! | To | Use |
//! | --- | --- |
//! | Read and write modules | [`load`], [`parse`], [`save`]; with statistics, or to compile, a [`Driver`] |
//! | Build or inspect one | [`ir`] |
//! | Run passes | [`optimize`], or an [`ipo::Pipeline`] |
//! | Ask what can be proved, and why | [`Facts`], [`explain`] |
//! | Write an attribute | [`prelude`], [`attributor::Attribute`], [`ipo::testing`] |
//!
//! `docs/library.md` is the introduction, and `docs/new-attribute.md` the tutorial.
//!
//! Text needs nothing else. Bitcode and machine code need libLLVM in a worker process: see [`codegen`].

#[cfg(feature = "cli")]
pub mod command;
mod diagnostic;
mod driver;
mod error;
mod facts;
mod output;
mod page;
pub mod prelude;
mod source;
mod splice;

use std::path::Path;

pub use diagnostic::Diagnostic;
pub use driver::{Driver, Format};
pub use error::Error;
pub use facts::{Facts, Reach};
pub use output::Destination;
pub use page::write_page;
pub use source::Source;
pub use splice::for_target;
pub use {
    surmise_attributor as attributor, surmise_codegen as codegen, surmise_explain as explain, surmise_ipo as ipo,
    surmise_ir as ir, surmise_openmp as openmp,
};

/// Every pass of the command: the [built-in ones](ipo::Registry::builtin), and those for OpenMP.
pub fn registry() -> ipo::Registry {
    let mut registry = ipo::Registry::builtin();
    openmp::register(&mut registry);
    registry
}

/// Reads and verifies a file of text or bitcode, with the default [`Driver`].
pub fn load(path: impl AsRef<Path>) -> Result<ir::Module, Error> {
    Driver::default().load(path)
}

/// Reads and verifies the text of a module.
pub fn parse(text: &str) -> Result<ir::Module, Error> {
    Driver::default().load_bytes("<text>", text.as_bytes())
}

/// Runs pipeline text, such as `attributor` or `default<O2>`, on a valid module, with the default [`Driver`].
pub fn optimize(module: &mut ir::Module, passes: &str) -> Result<(), Error> {
    let registry = for_target(&registry(), &module.triple, &[]);
    Driver::default().run(&ipo::Pipeline::parse(passes, &registry)?, module)
}

/// Writes bitcode if the path ends in `.bc` and else text, with the default [`Driver`].
pub fn save(module: &ir::Module, path: impl AsRef<Path>) -> Result<(), Error> {
    Driver::default().save(module, path)
}

/// The code in the manual runs as tests.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../docs/library.md")]
    struct Library;
    #[doc = include_str!("../docs/pipelines.md")]
    struct Pipelines;
    #[doc = include_str!("../docs/new-attribute.md")]
    struct NewAttribute;
}
