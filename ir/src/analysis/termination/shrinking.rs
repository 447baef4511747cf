//! Counters that lose bits in each round.

use super::{MOST_DEPTH, Test};
use crate::analysis::{Condition, IntRange};
use crate::{BinaryOp, Inst, Op, Value};

impl Test<'_> {
    /// Whether a counter gets stuck at a number for which `stay` is wrong.
    pub(super) fn shrinks_past(&self, stay: Condition) -> bool {
        let operands = |inst| if self.body[inst].op == Op::Phi { &[] } else { self.body.operands(inst) };
        self.counters_behind(stay.value, operands).any(|counter| {
            let mut nexts = self.entries(counter, true);
            let next = nexts.next().filter(|&next| nexts.all(|other| other == next));
            let stuck = next.and_then(|next| self.limit(counter, self.varying(next)?));
            let outcomes = stuck.and_then(|stuck| self.range(stay.value, Some((counter.into(), stuck)), MOST_DEPTH));
            outcomes.is_some_and(|outcomes| !outcomes.contains(stay.holds.into()))
        })
    }

    /// The numbers that a counter ends up among, if `next` is its next value.
    fn limit(&self, counter: Inst, next: Inst) -> Option<IntRange> {
        let (body, bits) = (self.body, IntRange::of_type(self.module, self.body[counter].ty)?.bits());
        let (Op::Binary(op), &[left, right]) = (body[next].op, body.operands(next)) else { return None };
        let commutes = matches!(op, BinaryOp::And | BinaryOp::Mul);
        let other =
            if left == counter.into() { right } else { (commutes && right == counter.into()).then_some(left)? };
        let avoids = |numbers: &[i128]| {
            let range = self.guarded_range(other, body.block_of(next), 2);
            range.is_some_and(|range| numbers.iter().all(|&number| !range.contains(number as u128)))
        };
        let shrinks = match op {
            BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr => avoids(&[0]),
            BinaryOp::UDiv => avoids(&[1]),
            BinaryOp::SDiv => avoids(&[1, -1]),
            BinaryOp::Mul => self.module.as_unsigned(other)?.is_multiple_of(2),
            // `x & (x - 1)` clears the lowest bit.
            BinaryOp::And => self.offset(other)? == (counter.into(), crate::truncate(u128::MAX, bits)),
            _ => false,
        };
        let is_natural = |start: Value| self.guarded_range(start, self.header, 2)?.signed_bounds().filter(|b| b.0 >= 0);
        let keeps_sign = op == BinaryOp::AShr && !self.entries(counter, false).all(|start| is_natural(start).is_some());
        shrinks.then(|| IntRange::inclusive(bits, if keeps_sign { u128::MAX } else { 0 }, 0))
    }
}
