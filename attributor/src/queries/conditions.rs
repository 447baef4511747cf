//! The branches and assumptions that say something of a number.

use smallvec::SmallVec;
use surmise_ir::analysis::Condition;
use surmise_ir::{BinaryOp, Block, CastOp, Inst, Intrinsic, Op, Type, Value};

use super::{Code, Point};

/// How many uses of a value, and of what is made of it, one search looks at.
const MAX_USES: usize = 64;

/// How many instructions may lie between a value and the branch that depends on it.
const MAX_STEPS: u32 = 5;

/// The most operands of a `switch` that is read. Each question about it costs its size.
const MAX_SWITCH_OPERANDS: usize = 256;

/// Something that is known to have happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guard {
    /// A branch or an assumption has had this condition.
    Holds(Condition),
    /// The `switch` of the first block has gone to the second.
    Switched(Block, Block),
}

impl Code<'_> {
    /// The guards of `point` that are made of `value`, by a few comparisons, casts and operations with constants.
    pub fn guards_of(&self, value: Value, point: Point) -> SmallVec<[Guard; 2]> {
        let mut guards = SmallVec::new();
        self.add_guards(value, point, MAX_STEPS, &mut { MAX_USES }, &mut guards);
        guards
    }

    fn add_guards(
        &self,
        value: Value,
        point: Point,
        steps: u32,
        budget: &mut usize,
        guards: &mut SmallVec<[Guard; 2]>,
    ) {
        let reach = self.index.cfg.rpo_index(self.body.block_of(point.inst));
        for at in self.index.uses.of(value) {
            let Some(rest) = budget.checked_sub(1) else { return };
            *budget = rest;
            let (user, block) = (at.inst, self.body.block_of(at.inst));
            if self.index.cfg.rpo_index(block) > reach {
                continue;
            }
            match self.body[user].op {
                Op::CondBr => guards.extend(self.taken_edge(user, point).map(Guard::Holds)),
                Op::Switch if self.body.operands(user).len() <= MAX_SWITCH_OPERANDS => {
                    guards.extend(self.taken_successor(user, point).map(|to| Guard::Switched(block, to)));
                }
                Op::Call(_) if at.index == 0 && self.intrinsic_of(user) == Some(Intrinsic::Assume) => {
                    let is_assumed = self.index.precedes(self.body, user, point.inst);
                    guards.extend(is_assumed.then_some(Guard::Holds(Condition { value, holds: true })));
                }
                _ if steps > 0 && self.is_traceable(user) => {
                    self.add_guards(user.into(), point, steps - 1, budget, guards)
                }
                _ => {}
            }
        }
    }

    /// Whether what is known of an instruction's result may say something of its operands.
    fn is_traceable(&self, inst: Inst) -> bool {
        use BinaryOp::*;
        match self.body[inst].op {
            Op::ICmp(_) | Op::FCmp(_) | Op::FNeg | Op::Cast(CastOp::ZExt | CastOp::SExt | CastOp::Trunc) => true,
            Op::Select | Op::Binary(And | Or | Xor) if self.body[inst].ty == Type::I1 => true,
            Op::Binary(Add | Sub | And | Or | LShr | UDiv) => self.body.operands(inst)[1].is_constant(),
            Op::Call(_) => matches!(self.intrinsic_of(inst), Some(Intrinsic::Fabs | Intrinsic::IsFpclass)),
            _ => false,
        }
    }

    fn intrinsic_of(&self, inst: Inst) -> Option<Intrinsic> {
        self.call(inst)?.intrinsic()
    }
}
