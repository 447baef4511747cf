//! Analyses of one function, and constant folding.
//!
//! Each is a side table, built on demand in about linear time and without recursion. Editing the body makes it stale.

mod cfg;
mod cycles;
mod dominators;
pub mod fold;
mod lists;
mod range;
mod uses;

pub use cfg::Cfg;
pub use cycles::Cycles;
pub use dominators::Dominators;
pub use range::IntRange;
pub use uses::{Use, Uses};
