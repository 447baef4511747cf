//! Stock questions that attributes share. Each records its dependencies, and sees only live code.

mod call;
mod call_sites;
mod callee_set;
mod code;
mod conditions;
mod fields;
mod guards;
mod offsets;
mod paths;
mod reach;
mod stack;
mod trace;
mod values;

pub use call::{Call, MemoryCopy};
pub(crate) use call::{is_passed_in_memory, is_volatile_intrinsic};
pub use code::{Code, MemoryAccess, Passed, synchronizes};
pub use conditions::Guard;
pub use guards::Point;
pub use offsets::Offset;
pub(crate) use offsets::gcd;
pub use reach::Callers;
pub use stack::OnStack;
pub use trace::{Sources, Tracer};
pub use values::{Crossing, Source, ValueAttribute};
