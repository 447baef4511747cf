//! What most attributes need, for `use surmise::prelude::*`.

pub use crate::attributor::lattice::{AtLeast, AtMost, Flat, Lattice, MaySet, MustSet};
pub use crate::attributor::queries::{Call, Code, ValueAttribute};
pub use crate::attributor::{
    Arg, Attribute, Cx, Edits, InformationCache, Key, Plan, Position, Stage, attributes, ordered_lattice,
    product_lattice,
};
pub use crate::ir::{Attr, Func, Inst, Module, Op, Slot, Type, Value};
