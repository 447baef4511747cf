//! Where in a module a fault lies.

use crate::metadata::Md;
use crate::{Func, Global, Inst};

/// A part of a module. [`locate`](crate::locate) finds it in the text that the module was read from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// A function, variable, alias or ifunc.
    Global(Global),
    /// An instruction of a function.
    Inst(Func, Inst),
    /// A metadata node.
    Metadata(Md),
    /// The module as a whole.
    Module,
}
