//! The index of one body.

use std::sync::OnceLock;

use surmise_ir::analysis::{Cfg, Dominators, Use, Uses};
use surmise_ir::{Body, Bundles, CallConv, CastOp, Constant, EntityRef, Inst, Module, Op, Type, Value};

/// A body's instructions by kind, each list in source order, and its control and data flow.
pub struct BodyIndex {
    /// The edges between blocks.
    pub cfg: Cfg,
    /// The uses of instructions and arguments.
    pub uses: Uses,
    /// Each `call`, `invoke` and `callbr`.
    pub calls: Vec<Inst>,
    /// Each other instruction that touches memory.
    pub accesses: Vec<Inst>,
    /// Each `alloca`.
    pub slots: Vec<Inst>,
    /// Each `ret`.
    pub returns: Vec<Inst>,
    /// Each exception pad, `resume` and `cleanupret`.
    pub handlers: Vec<Inst>,
    /// Each operand that is a global, or a constant that may name one.
    pub(super) mentions: Vec<Mention>,
    /// Each call that has operand bundles.
    pub(super) bundled: Vec<Inst>,
    pub(super) casts_address_spaces: bool,
    order: Vec<u32>,
    dominators: OnceLock<Dominators>,
}

/// All that [`Symbols`](super::Symbols) needs of most operands, so that it seldom looks at a body.
#[derive(Clone, Copy)]
pub(super) struct Mention {
    pub(super) at: Use,
    pub(super) operand: Value,
    /// How the operand is called, if it is the callee of a `call` or an `invoke`.
    pub(super) called_as: Option<(Type, CallConv)>,
}

impl BodyIndex {
    pub(super) fn new(module: &Module, body: &Body) -> Self {
        let mut index = Self {
            cfg: Cfg::new(body),
            uses: Uses::new(body),
            calls: Vec::new(),
            accesses: Vec::new(),
            slots: Vec::new(),
            returns: Vec::new(),
            handlers: Vec::new(),
            mentions: Vec::new(),
            bundled: Vec::new(),
            casts_address_spaces: false,
            order: vec![0; body.inst_capacity()],
            dominators: OnceLock::new(),
        };
        for (place, inst) in body.insts().enumerate() {
            index.order[inst.index()] = place as u32;
            match body[inst].op {
                ref op if let Some(call) = op.call() => {
                    index.calls.push(inst);
                    index.bundled.extend((call.bundles != Bundles::NONE).then_some(inst));
                }
                Op::Load(_) | Op::Store(_) | Op::CmpXchg(..) | Op::AtomicRmw(..) | Op::Fence { .. } | Op::VaArg => {
                    index.accesses.push(inst);
                }
                Op::Alloca { .. } => index.slots.push(inst),
                Op::Cast(CastOp::AddrSpaceCast) => index.casts_address_spaces = true,
                Op::Ret => index.returns.push(inst),
                Op::Resume | Op::CleanupRet => index.handlers.push(inst),
                ref op if op.is_eh_pad() => index.handlers.push(inst),
                _ => {}
            }
            for (at, &operand) in body.operands(inst).iter().enumerate() {
                let may_name_global = match operand {
                    Value::Global(_) => true,
                    Value::Const(id) => !matches!(module[id], Constant::Int(..)) && module[id].parts().next().is_some(),
                    _ => false,
                };
                if may_name_global {
                    let called_as = match (body[inst].op, body.operands(inst).len() - at) {
                        (Op::Call(call), 1) | (Op::Invoke(call), 3) => Some((call.ty, call.conv)),
                        _ => None,
                    };
                    index.mentions.push(Mention { at: Use { inst, index: at as u32 }, operand, called_as });
                }
            }
        }
        index
    }

    /// The place of an instruction in source order.
    #[inline]
    pub fn order(&self, inst: Inst) -> u32 {
        self.order[inst.index()]
    }

    /// The dominator tree.
    pub fn dominators(&self) -> &Dominators {
        self.dominators.get_or_init(|| Dominators::new(&self.cfg))
    }

    /// Whether `first` has run, or at least begun, whenever `second` is reached.
    pub fn precedes(&self, body: &Body, first: Inst, second: Inst) -> bool {
        let (from, to) = (body.block_of(first), body.block_of(second));
        if from == to {
            return self.order(first) < self.order(second);
        }
        from == body.entry()
            || self.cfg.rpo_index(from) < self.cfg.rpo_index(to) && self.dominators().dominates(from, to)
    }
}
