//! What the code before a point has found out about a value.

use surmise_ir::analysis::Condition;
use surmise_ir::{BinaryOp, Block, Inst, Intrinsic, Op, Value};

use super::Code;

/// How many uses of one value are searched. The first ones in source order are the likeliest to come before.
const MAX_USES: usize = 48;

/// How many `and`s, `or`s and `not`s may lie between a test and its branch.
const MAX_LEVELS: u32 = 3;

/// A place in the code at which a value is asked about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Point {
    /// The point is just before this instruction.
    pub inst: Inst,
    /// For a terminator, the successor that it is known to take.
    pub towards: Option<Block>,
}

impl From<Inst> for Point {
    fn from(inst: Inst) -> Self {
        Self { inst, towards: None }
    }
}

impl Code<'_> {
    /// Each comparison of `value` whose outcome is known at `point`, with that outcome.
    pub fn tests_before(&self, value: Value, point: Point) -> impl Iterator<Item = (Inst, bool)> {
        let users = self.index.uses.of(value).iter().take(MAX_USES).map(|at| at.inst);
        let tests = users.filter(|&user| matches!(self.body[user].op, Op::ICmp(_) | Op::FCmp(_)));
        tests.filter_map(move |test| Some((test, self.outcome(test, test, point, MAX_LEVELS)?)))
    }

    /// The outcome of `test` at `point`, as told by the branches and assumptions on `condition`, which is made of it.
    fn outcome(&self, test: Inst, condition: Inst, point: Point, levels: u32) -> Option<bool> {
        const MAX_USERS: usize = 4;
        self.index.uses.of(condition.into()).iter().take(MAX_USERS).find_map(|at| {
            let known = match self.body[at.inst].op {
                Op::CondBr => self.taken_edge(at.inst, point)?,
                Op::Call(_) if self.call(at.inst)?.intrinsic() == Some(Intrinsic::Assume) && at.index == 0 => {
                    let is_assumed = self.index.precedes(self.body, at.inst, point.inst);
                    is_assumed.then_some(Condition { value: condition.into(), holds: true })?
                }
                Op::Select | Op::Binary(BinaryOp::And | BinaryOp::Or | BinaryOp::Xor) if levels > 0 => {
                    return self.outcome(test, at.inst, point, levels - 1);
                }
                _ => return None,
            };
            let mut outcome = None;
            known.for_each_implied(self.body, &mut |implied| {
                outcome = outcome.or((implied.value == test.into()).then_some(implied.holds));
            });
            outcome
        })
    }

    /// What a two-way branch has decided, if every path to `point` takes the same edge of it last.
    pub(super) fn taken_edge(&self, branch: Inst, point: Point) -> Option<Condition> {
        Condition::on_edge(self.body, self.body.block_of(branch), self.taken_successor(branch, point)?)
    }

    /// Where a terminator has gone last, if that is the same on every path to `point`.
    pub(super) fn taken_successor(&self, branch: Inst, point: Point) -> Option<Block> {
        const MAX_PREDS: usize = 8;
        let (from, cfg) = (self.body.block_of(branch), &self.index.cfg);
        if branch == point.inst {
            return point.towards;
        }
        if !self.index.precedes(self.body, branch, point.inst) {
            return None;
        }
        let dominators = self.index.dominators();
        let to = cfg.succs(from).iter().find(|&&to| {
            let is_only_way_in = |preds: &[Block]| {
                preds.len() <= MAX_PREDS && preds.iter().all(|&pred| pred == from || dominators.dominates(to, pred))
            };
            !dominators.dominates(to, from)
                && dominators.dominates(to, self.body.block_of(point.inst))
                && is_only_way_in(cfg.preds(to))
        });
        to.copied()
    }
}
