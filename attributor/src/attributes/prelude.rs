//! The part of a body that runs before anything may exit, unwind or spin.

use rustc_hash::FxHashMap;
use surmise_ir::{Attr, Block, Func, Inst, ModRef, Op};

use super::{NoUnwind, WillReturn};
use crate::queries::Code;
use crate::{Cx, Stage, Summary};

/// The instructions that some path from the entry reaches without passing one that may keep control for good.
pub struct Prelude {
    /// For each block that is reached, the instruction at which paths stop.
    stops: FxHashMap<Block, Option<Inst>>,
}

impl Prelude {
    /// Whether an instruction belongs to the prelude. The one that may keep control is its last.
    pub fn contains(&self, code: &Code<'_>, inst: Inst) -> bool {
        let stop = self.stops.get(&code.body.block_of(inst));
        stop.is_some_and(|stop| stop.is_none_or(|stop| code.index.order(inst) <= code.index.order(stop)))
    }

    /// Whether control that enters `block` is sure to go on to a successor, or to have undefined behavior.
    pub fn passes(&self, block: Block) -> bool {
        self.stops.get(&block) == Some(&None)
    }
}

impl Summary for Prelude {
    const NAME: &'static str = "prelude";
    const STAGE: Stage = Stage::Demands;
    type At = Func;
    type Value = Self;

    fn compute(cx: &Cx<'_>, func: Func) -> Self {
        let code = cx.body(func).expect("only a definition has a prelude");
        let (mut stops, mut pending) = (FxHashMap::default(), vec![code.body.entry()]);
        while let Some(block) = pending.pop() {
            stops.entry(block).or_insert_with(|| {
                let stop = code.body.block_insts(block).find(|&inst| !code.hands_on_control(inst));
                let is_entered = |&&next: &&Block| stop.is_none() && code.is_edge_live(block, next);
                pending.extend(code.index.cfg.succs(block).iter().filter(is_entered));
                stop
            });
        }
        Self { stops }
    }
}

impl Code<'_> {
    /// Whether another instruction of this body is sure to run after this one, unless behavior is undefined.
    pub fn hands_on_control(&self, inst: Inst) -> bool {
        match self.body[inst].op {
            Op::Call(_) | Op::Invoke(_) | Op::CallBr(_) => self.call(inst).is_some_and(|call| {
                let ends = self.cx.states(self.func, Attr::WillReturn)
                    || call.holds::<WillReturn>(Attr::WillReturn) && !call.is_volatile();
                ends && call.holds::<NoUnwind>(Attr::NoUnwind)
            }),
            Op::Store(_) | Op::CmpXchg(..) | Op::AtomicRmw(..) => {
                self.access(inst).is_some_and(|access| !(access.is_volatile && access.kind.contains(ModRef::WRITE)))
            }
            Op::Ret | Op::Resume | Op::CleanupRet | Op::CatchSwitch { .. } | Op::CatchPad => false,
            _ => true,
        }
    }
}
