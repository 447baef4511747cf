//! The part of a body that runs before anything may exit, unwind or spin.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use surmise_ir::{Attr, Block, Func, Inst, ModRef, Op};

use super::{NoUnwind, WillReturn};
use crate::queries::Code;
use crate::{Incremental, InformationCache, Signals, Stage, Wake};

/// The instructions that some path from the entry reaches without passing one that may keep control for good.
pub struct Prelude;

/// What [`Prelude`] has found: for each block that it reaches, the instruction at which it stops.
#[derive(Default)]
pub struct PreludeFacts(OnceCell<FxHashMap<Block, Option<Inst>>>);

impl PreludeFacts {
    /// Whether an instruction belongs to the prelude. The one that may keep control is its last.
    pub fn contains(&self, code: &Code<'_>, inst: Inst) -> bool {
        let stop = self.0.get().and_then(|blocks| blocks.get(&code.body.block_of(inst)));
        stop.is_some_and(|stop| stop.is_none_or(|stop| code.index.order(inst) <= code.index.order(stop)))
    }

    /// Whether control that enters `block` is sure to go on to a successor, or to have undefined behavior.
    pub fn passes(&self, block: Block) -> bool {
        self.0.get().is_some_and(|blocks| blocks.get(&block) == Some(&None))
    }
}

impl Incremental for Prelude {
    const NAME: &'static str = "prelude";
    const STAGE: Stage = Stage::Summaries;
    type At = Func;
    type Facts = PreludeFacts;
    type Work = ();

    fn empty(_: &InformationCache<'_>, _: Func) -> PreludeFacts {
        PreludeFacts::default()
    }

    fn update(signals: Signals<'_>, func: Func, facts: &PreludeFacts, (): &mut (), _: Wake<'_>) {
        let code = signals.cx.body(func).expect("only a definition has a prelude");
        facts.0.get_or_init(|| {
            let (mut blocks, mut pending) = (FxHashMap::default(), vec![code.body.entry()]);
            while let Some(block) = pending.pop() {
                blocks.entry(block).or_insert_with(|| {
                    let stop = code.body.block_insts(block).find(|&inst| !code.hands_on_control(inst));
                    let next = code
                        .index
                        .cfg
                        .succs(block)
                        .iter()
                        .filter(|&&next| stop.is_none() && code.is_edge_live(block, next));
                    pending.extend(next);
                    stop
                });
            }
            blocks
        });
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
