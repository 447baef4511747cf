//! Stretches of a body within which no memory can be freed, by this thread or by another that it has signalled.

use surmise_ir::analysis::Cycles;
use surmise_ir::{Block, EntityRef, Func, Inst, Intrinsic, Op, Value};

use super::NoSync;
use crate::queries::{Code, Point};
use crate::{Cx, Stage, Summary};

/// Numbers the stretches. A new one starts after each instruction that may free, and where different ones join.
#[derive(Default)]
pub struct Epochs {
    /// The places in source order of the instructions that may free. A stretch is named by one more than that.
    frees: Vec<u32>,
    /// Empty if nothing may free.
    at_block_start: Vec<u32>,
}

impl Epochs {
    /// Whether memory that is live just after an argument or instruction, which dominates `point`, still is there.
    pub fn nothing_freed(&self, code: &Code<'_>, since: Value, point: Point) -> bool {
        let epoch = |inst: Inst, is_after: bool| {
            self.before(code, code.body.block_of(inst), code.index.order(inst) + u32::from(is_after))
        };
        self.at_block_start.is_empty()
            || since.as_inst().map_or(0, |inst| epoch(inst, true)) == epoch(point.inst, point.towards.is_some())
    }

    /// Whether an instruction may itself end a stretch.
    pub fn may_free(&self, code: &Code<'_>, inst: Inst) -> bool {
        self.frees.binary_search(&code.index.order(inst)).is_ok()
    }

    fn before(&self, code: &Code<'_>, block: Block, place: u32) -> u32 {
        let start = code.body.first_inst(block).map_or(0, |first| code.index.order(first));
        let last = self.frees[..self.frees.partition_point(|&free| free < place)].last();
        last.filter(|&&free| free >= start).map_or(self.at_block_start[block.index()], |free| free + 1)
    }
}

impl Summary for Epochs {
    const NAME: &'static str = "epochs";
    const STAGE: Stage = Stage::Values;
    type At = Func;
    type Value = Self;

    fn compute(cx: &Cx<'_>, func: Func) -> Self {
        let code = cx.body(func).expect("only a definition has code");
        // A function that is `nofree` may still free what it has allocated, so only its calls can tell.
        let calls = code.live_calls().filter(|call| {
            !(call.is_nofree() && call.is_nosync())
                || cx.returns_twice(&call.site)
                || call.intrinsic() == Some(Intrinsic::Stackrestore)
        });
        let may_sync = !cx.get::<NoSync>(func);
        let orderings = code.index.accesses.iter().copied().filter(|&inst| {
            may_sync
                && code
                    .access(inst)
                    .map_or(matches!(code.body[inst].op, Op::Fence { .. }), |access| access.orders_others())
        });
        let mut frees: Vec<Inst> = calls.map(|call| call.inst).chain(orderings).collect();
        if frees.is_empty() {
            return Self::default();
        }
        frees.sort_unstable_by_key(|&inst| code.index.order(inst));

        let (cfg, cycles) = (&code.index.cfg, Cycles::new(&code.index.cfg));
        let mut cycle_frees = vec![false; code.body.block_capacity()];
        frees
            .iter()
            .filter_map(|&inst| cycles.component(code.body.block_of(inst)))
            .for_each(|first| cycle_frees[first.index()] = true);
        let own = |block: Block| u32::MAX - block.index() as u32;
        let frees = frees.into_iter().map(|inst| code.index.order(inst)).collect();
        let mut epochs = Self {
            frees,
            at_block_start: (0..code.body.block_capacity()).map(|block| own(Block::new(block))).collect(),
        };
        epochs.at_block_start[code.body.entry().index()] = 0;
        for &block in &cfg.rpo()[1..] {
            // A loop in which nothing frees brings back the stretch that it was entered in.
            let is_quiet_back_edge = |pred: Block| {
                cfg.rpo_index(pred) >= cfg.rpo_index(block)
                    && cycles.component(block).is_some_and(|first| !cycle_frees[first.index()])
                    && code.index.dominators().dominates(block, pred)
            };
            let preds = cfg.preds(block).iter().filter(|&&pred| cfg.is_reachable(pred) && !is_quiet_back_edge(pred));
            let mut arriving =
                preds.map(|&pred| epochs.before(&code, pred, code.index.order(code.body.terminator(pred)) + 1));
            let first = arriving.next().filter(|&first| arriving.all(|other| other == first));
            epochs.at_block_start[block.index()] = first.unwrap_or(own(block));
        }
        epochs
    }
}
