//! A fixpoint solver for interprocedural facts about LLVM IR, and its attributes.
//!
//! An [`Attribute`] is a key, a [lattice](lattice::Lattice) and an equation. The [`Solver`] borrows a module and
//! solves the equations that a question needs. A [`Plan`] turns settled facts into [`Edits`].
//!
//! ```
//! use surmise_attributor::attributes::NoUnwind;
//! use surmise_attributor::{Plan, Solver};
//! use surmise_ir::Attr;
//!
//! let mut module = surmise_ir::read(b"define void @leaf() { ret void }")?;
//! let leaf = module.func("leaf").unwrap();
//! assert!(Solver::new(&module).get::<NoUnwind>(leaf));
//!
//! let edits = Solver::new(&module).edits(&Plan::default().with::<NoUnwind>());
//! edits.apply(&mut module);
//! assert!(module.has_attr(leaf, Attr::NoUnwind));
//! # Ok::<(), surmise_ir::ReadError>(())
//! ```

pub mod attributes;
pub mod cache;
mod edits;
mod hooks;
pub mod lattice;
pub mod queries;
mod solver;
mod type_map;

pub use cache::{BodyIndexes, InformationCache};
pub use edits::{Applied, Edits, FlowEdit, Target};
pub use hooks::{Domain, Hooks};
pub use solver::*;
