//! Operands by their role.

use crate::{Block, Body, Bundles, Call, Inst, Op, Pool, Symbol, Value};

/// A `call`, `invoke` or `callbr` with its operands told apart.
#[derive(Clone, Copy, Debug)]
pub struct CallSite<'a> {
    /// Type, attributes and convention.
    pub call: &'a Call,
    /// What is called.
    pub callee: Value,
    /// The arguments, variadic ones included.
    pub args: &'a [Value],
    /// The operands of all bundles, one after another.
    pub bundle_operands: &'a [Value],
}

impl<'a> CallSite<'a> {
    /// The tag and operands of each bundle.
    pub fn bundles(&self, pool: &'a Pool) -> impl Iterator<Item = (Symbol, &'a [Value])> + use<'a> {
        let mut rest = self.bundle_operands;
        pool[self.call.bundles].iter().map(move |bundle| {
            let (own, others) = rest.split_at(bundle.len as usize);
            rest = others;
            (bundle.tag, own)
        })
    }
}

impl Body {
    /// The parts of a `call`, `invoke` or `callbr`.
    #[inline]
    pub fn call_site<'a>(&'a self, pool: &Pool, inst: Inst) -> Option<CallSite<'a>> {
        let operands = self.operands(inst);
        let (call, callee_at) = match &self[inst].op {
            Op::Call(call) => (call, operands.len() - 1),
            Op::Invoke(call) => (call, operands.len() - 3),
            Op::CallBr(call) => (call, operands.iter().rposition(|operand| operand.as_block().is_none())?),
            _ => return None,
        };
        let bundled = match call.bundles {
            Bundles::NONE => 0,
            bundles => pool[bundles].iter().map(|bundle| bundle.len as usize).sum(),
        };
        let (args, bundle_operands) = operands[..callee_at].split_at(callee_at - bundled);
        Some(CallSite { call, callee: operands[callee_at], args, bundle_operands })
    }

    /// Makes a `call`, `invoke` or `callbr` call something else.
    pub fn set_callee(&mut self, call: Inst, callee: Value) {
        let mut operands = self.operands_mut(call).iter_mut();
        *operands.rfind(|operand| operand.as_block().is_none()).expect("a call has a callee") = callee;
    }

    /// The instruction that ends a block.
    ///
    /// # Panics
    /// If the block is empty.
    #[inline]
    pub fn terminator(&self, block: Block) -> Inst {
        self.last_inst(block).expect("a block ends in a terminator")
    }

    /// The target of each edge that leaves `block`, in operand order. A target may repeat.
    #[inline]
    pub fn successors(&self, block: Block) -> impl DoubleEndedIterator<Item = Block> + '_ {
        let terminator = self.terminator(block);
        let operands = self.operands(terminator);
        // A call may pass a label as an argument, which is no edge.
        let first = match self[terminator].op {
            Op::Invoke(_) | Op::CallBr(_) => {
                operands.iter().rposition(|operand| operand.as_block().is_none()).unwrap_or(0)
            }
            _ => 0,
        };
        operands[first..].iter().filter_map(|operand| operand.as_block())
    }

    /// The phis at the top of a block.
    #[inline]
    pub fn phis(&self, block: Block) -> impl Iterator<Item = Inst> + '_ {
        self.block_insts(block).take_while(|&inst| matches!(self[inst].op, Op::Phi))
    }

    /// Each value of a phi with the predecessor that it comes from.
    #[inline]
    pub fn incoming(&self, phi: Inst) -> impl Iterator<Item = (Value, Block)> + '_ {
        labelled(self.operands(phi))
    }

    /// Each case of a `switch` with its target.
    #[inline]
    pub fn cases(&self, switch: Inst) -> impl Iterator<Item = (Value, Block)> + '_ {
        labelled(&self.operands(switch)[2..])
    }
}

#[inline]
fn labelled(pairs: &[Value]) -> impl Iterator<Item = (Value, Block)> + '_ {
    pairs.chunks_exact(2).map(|pair| (pair[0], pair[1].as_block().expect("every second operand is a label")))
}
