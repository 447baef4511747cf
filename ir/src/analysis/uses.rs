//! Where each instruction and argument is used.

use super::lists::Lists;
use crate::{Body, EntityRef, Inst, Value};

/// One operand of one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Use {
    /// The user.
    pub inst: Inst,
    /// The place among its [`Body::operands`].
    pub index: u32,
}

/// The uses of a body's instructions and arguments. A mention in metadata is no use.
#[derive(Clone, Debug)]
pub struct Uses {
    /// Arguments first, then instructions.
    lists: Lists<Use>,
    args: usize,
}

impl Uses {
    /// Indexes all instructions, unreachable ones too.
    pub fn new(body: &Body) -> Self {
        let args = body.arg_types().len();
        let lists = Lists::group(args + body.inst_capacity(), || {
            body.insts().flat_map(|inst| {
                let operands = body.operands(inst).iter().zip(0..);
                operands.filter_map(move |(&operand, index)| Some((key(args, operand)?, Use { inst, index })))
            })
        });
        Self { lists, args }
    }

    /// The uses of an instruction or an argument, in source order. Any other value has none.
    #[inline]
    pub fn of(&self, value: Value) -> &[Use] {
        key(self.args, value).map_or(&[], |key| self.lists.get(key))
    }
}

#[inline]
fn key(args: usize, value: Value) -> Option<usize> {
    match value {
        Value::Arg(index) => Some(index as usize),
        Value::Inst(inst) => Some(args + inst.index()),
        _ => None,
    }
}
