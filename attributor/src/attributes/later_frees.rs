//! Where in a body a call that may free memory is still to come.

use surmise_ir::{EntityRef, Func, Inst};

use crate::queries::Code;
use crate::{Cx, Stage, Summary};

/// For each block, the place in source order before which a free may follow. Empty if none ever does.
pub struct LaterFrees(Vec<u32>);

impl LaterFrees {
    /// Whether a call that may free memory can run after `inst` has.
    pub fn follow(&self, code: &Code<'_>, inst: Inst) -> bool {
        self.0.get(code.body.block_of(inst).index()).is_some_and(|&horizon| code.index.order(inst) < horizon)
    }
}

impl Summary for LaterFrees {
    const NAME: &'static str = "later-frees";
    const STAGE: Stage = Stage::Effects;
    type At = Func;
    type Value = Self;

    fn compute(cx: &Cx<'_>, func: Func) -> Self {
        let code = cx.body(func).expect("only a definition has calls");
        let (mut horizons, mut pending, mut can_resume) = (Vec::new(), Vec::new(), false);
        for call in code.live_calls() {
            can_resume |= cx.returns_twice(&call.site);
            if !call.is_nofree() {
                let block = code.body.block_of(call.inst);
                horizons.resize(code.body.block_capacity(), 0);
                horizons[block.index()] = code.index.order(call.inst);
                pending.extend((pending.last() != Some(&block)).then_some(block));
            }
        }
        if can_resume {
            horizons.fill(u32::MAX);
        }
        while let Some(block) = pending.pop() {
            let preds = code.index.cfg.preds(block).iter();
            pending.extend(preds.filter(|pred| std::mem::replace(&mut horizons[pred.index()], u32::MAX) != u32::MAX));
        }
        Self(horizons)
    }
}
