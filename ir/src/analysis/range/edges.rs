//! The ranges that branches imply.

use super::IntRange;
use crate::analysis::Condition;
use crate::analysis::conditions::Conclusion;
use crate::{BinaryOp, Block, Body, CastOp, Flags, Inst, IntPredicate, Module, Op, Value};

/// How many operations may lie between a value and a test that says something of it.
const MOST_STEPS: u32 = 3;

impl Conclusion for IntRange {
    fn both(self, other: Self) -> Self {
        self.intersection(other)
    }

    fn either(self, other: Self) -> Self {
        self.union(other)
    }
}

impl IntRange {
    /// What is left of this range of `value` where `from` goes to `to`, one of its successors.
    ///
    /// `range_of` has the range of an integer that `value` is compared with. A `switch` on `value` costs its size.
    pub fn on_edge(
        self,
        module: &Module,
        body: &Body,
        value: Value,
        (from, to): (Block, Block),
        range_of: impl FnMut(Value) -> Option<Self>,
    ) -> Self {
        if let Some(condition) = Condition::on_edge(body, from, to) {
            return self.given(module, body, value, condition, range_of);
        }
        let switch = body.terminator(from);
        let (Op::Switch, &[tested, default, ..]) = (body[switch].op, body.operands(switch)) else { return self };
        let taken = || {
            let full = Self::of_type(module, module.type_of(body, tested))?;
            let is_default = default == to.into();
            let listed = body.cases(switch).filter(|&(_, target)| (target == to) != is_default);
            let mut cases: Vec<u128> = listed.filter_map(|(case, _)| module.as_unsigned(case)).collect();
            if !is_default {
                return Some(Self::around(full.bits, cases.into_iter().map(|case| Self::single(full.bits, case))));
            }
            cases.sort_unstable();
            Some(if tested == value { self } else { full }.without(&cases))
        };
        self.traced(module, body, value, tested, taken)
    }

    /// What is left of this range of `value` where `condition` is known, as after a branch or an `llvm.assume`.
    ///
    /// `range_of` has the range of an integer that `value` is compared with.
    pub fn given(
        self,
        module: &Module,
        body: &Body,
        value: Value,
        condition: Condition,
        mut range_of: impl FnMut(Value) -> Option<Self>,
    ) -> Self {
        condition.conclude(body, &mut |Condition { value: test, holds }| {
            let range = self.traced(module, body, value, test, || Some(Self::single(1, holds.into())));
            let Some((Op::ICmp(predicate), &[left, right])) = test.as_inst().map(|i| (body[i].op, body.operands(i)))
            else {
                return range;
            };
            let predicate = if holds { predicate } else { predicate.inverse() };
            let mut narrow = |range: Self, side, predicate: IntPredicate, other| {
                range.traced(module, body, value, side, || {
                    let full = Self::of_type(module, module.type_of(body, other))?;
                    Some(Self::satisfying(predicate, range_of(other).unwrap_or(full)))
                })
            };
            let range = narrow(range, left, predicate, right);
            narrow(range, right, predicate.swapped(), left)
        })
    }

    /// Narrows this range of `value` by the range of `result`, which is asked for only if it is made from `value`.
    fn traced(
        self,
        module: &Module,
        body: &Body,
        value: Value,
        result: Value,
        range: impl FnOnce() -> Option<Self>,
    ) -> Self {
        let source = |&result: &Value| Some(Step::of(module, body, result.as_inst()?)?.source);
        let Some(steps) =
            std::iter::successors(Some(result), source).take(MOST_STEPS as usize + 1).position(|v| v == value)
        else {
            return self;
        };
        let undone = range().and_then(|range| {
            (0..steps).try_fold((result, range), |(result, range), _| {
                let step = Step::of(module, body, result.as_inst()?)?;
                Some((step.source, step.undo(module, body, range)?))
            })
        });
        undone.map_or(self, |(_, range)| self.intersection(range))
    }

    /// The smallest range around what is left without these numbers, which are sorted.
    fn without(self, numbers: &[u128]) -> Self {
        let after = numbers.iter().cycle().skip(1);
        let gaps =
            numbers.iter().zip(after).map(|(&below, &above)| Self::half_open(self.bits, below.wrapping_add(1), above));
        if numbers.is_empty() { self } else { Self::around(self.bits, gaps.map(|gap| self.intersection(gap))) }
    }
}

/// An operation on one value that is not constant.
struct Step {
    inst: Inst,
    source: Value,
    constant: u128,
}

impl Step {
    fn of(module: &Module, body: &Body, inst: Inst) -> Option<Self> {
        use BinaryOp::*;
        match (body[inst].op, body.operands(inst)) {
            (Op::Binary(Add | Sub | And | Or | LShr | UDiv), &[source, right]) => {
                Some(Self { inst, source, constant: module.as_unsigned(right)? })
            }
            (Op::Cast(CastOp::ZExt | CastOp::SExt | CastOp::Trunc), &[source]) => {
                Some(Self { inst, source, constant: 0 })
            }
            _ => None,
        }
    }

    /// The sources that give a result in `range`.
    fn undo(&self, module: &Module, body: &Body, range: IntRange) -> Option<IntRange> {
        let full = IntRange::of_type(module, module.type_of(body, self.source))?;
        let (flags, none, constant) =
            (body[self.inst].flags, Flags::empty(), IntRange::single(range.bits, self.constant));
        let scaled = |factor: u128| {
            let (least, greatest) = range.unsigned_bounds()?;
            let last = greatest.saturating_mul(factor).saturating_add(factor.checked_sub(1)?);
            Some(full.clamped((least.saturating_mul(factor), last)))
        };
        Some(match body[self.inst].op {
            Op::Binary(BinaryOp::Add) => range.binary(BinaryOp::Sub, flags, constant),
            Op::Binary(BinaryOp::Sub) => range.binary(BinaryOp::Add, flags, constant),
            Op::Binary(BinaryOp::And) => IntRange::satisfying(IntPredicate::Uge, range),
            Op::Binary(BinaryOp::Or) => IntRange::satisfying(IntPredicate::Ule, range),
            Op::Binary(BinaryOp::LShr) => scaled(1u128.checked_shl(self.constant.try_into().ok()?)?)?,
            Op::Binary(BinaryOp::UDiv) => scaled(self.constant)?,
            Op::Cast(CastOp::ZExt) => range.cast(CastOp::Trunc, Flags::NUW, full.bits),
            Op::Cast(CastOp::SExt) => range.cast(CastOp::Trunc, Flags::NSW, full.bits),
            _ if flags.contains(Flags::NUW) => range.cast(CastOp::ZExt, none, full.bits),
            _ if flags.contains(Flags::NSW) => range.cast(CastOp::SExt, none, full.bits),
            _ => IntRange::satisfying(IntPredicate::Uge, range.cast(CastOp::ZExt, none, full.bits)),
        })
    }
}
