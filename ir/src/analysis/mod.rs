//! Analyses of one function, and constant folding.
//!
//! Each is a side table, built on demand in about linear time and without recursion. Editing the body makes it stale.

mod calls;
mod cfg;
mod conditions;
mod cycles;
mod dominators;
pub mod fold;
mod fp_class;
pub mod library;
mod lists;
mod loops;
mod range;
mod termination;
mod uses;

pub use cfg::Cfg;
pub use conditions::{Condition, guarding_edges};
pub use cycles::Cycles;
pub use dominators::Dominators;
pub use fp_class::{Denormals, Flush, FpClass};
pub use lists::Lists;
pub use loops::Loops;
pub use range::IntRange;
pub use termination::{all_cycles_bounded, unbounded_cycle};
pub use uses::{Use, Uses};
