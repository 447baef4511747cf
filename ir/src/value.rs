//! Operands.

use crate::metadata::MetadataArg;
use crate::{Alias, Block, Const, Func, Global, Inst, Var};

/// Anything that an instruction can take as an operand.
///
/// Instructions, arguments, blocks and metadata operands mean something only within one body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// The result of an instruction.
    Inst(Inst),
    /// The function's parameter at this position.
    Arg(u32),
    /// A constant other than a global's address.
    Const(Const),
    /// The address of a function, variable, alias or ifunc.
    Global(Global),
    /// A label.
    Block(Block),
    /// An operand of type `metadata`.
    Metadata(MetadataArg),
}

const _: () = assert!(size_of::<Value>() == 8 && size_of::<Option<Value>>() == 8);

impl Value {
    /// `i1 false`
    pub const FALSE: Self = Self::Const(Const(0));
    /// `i1 true`
    pub const TRUE: Self = Self::Const(Const(1));
    /// `ptr null`
    pub const NULL: Self = Self::Const(Const(2));

    /// Whether the value means the same in every function.
    #[inline]
    pub fn is_constant(self) -> bool {
        matches!(self, Self::Const(_) | Self::Global(_))
    }

    /// The instruction, if this is the result of one.
    #[inline]
    pub fn as_inst(self) -> Option<Inst> {
        if let Self::Inst(inst) = self { Some(inst) } else { None }
    }

    /// The block, if this is a label.
    #[inline]
    pub fn as_block(self) -> Option<Block> {
        if let Self::Block(block) = self { Some(block) } else { None }
    }

    /// The function, if this is the address of one.
    #[inline]
    pub fn as_func(self) -> Option<Func> {
        if let Self::Global(Global::Func(func)) = self { Some(func) } else { None }
    }
}

macro_rules! value_from {
    ($($source:ty => $variant:ident,)*) => {$(
        impl From<$source> for Value {
            #[inline]
            fn from(source: $source) -> Self {
                Self::$variant(source.into())
            }
        }
    )*};
}

value_from! {
    Inst => Inst,
    Const => Const,
    Block => Block,
    Global => Global,
    Func => Global,
    Var => Global,
    Alias => Global,
}
