//! `range`: an integer lies on an arc, though it may be poison.
//!
//! `undef` has the full range, and whatever is made of it has one that holds for each choice.

use surmise_ir::analysis::{Condition, IntRange};
use surmise_ir::{Attr, AttrValue, Attrs, BinaryOp, Func, Inst, Op, Pool, Type, Value};

use super::NoUndef;
use crate::lattice::{Interval, Lattice};
use crate::queries::{Code, Guard, Point, ValueAttribute};
use crate::{Cx, Edits, InformationCache, Target, spell};

/// How many uses are searched for the rest of a counter's loop, and for its bounds.
const MAX_USES: usize = 8;

/// What operations make of ranges, less what branches and assumptions rule out.
#[doc(alias = "AAValueConstantRange")]
pub struct Range;

impl ValueAttribute for Range {
    const NAME: &'static str = "range";
    const CHANGES: u8 = 12;
    // A set is rounded up to an arc, and a smaller set may be rounded the other way round.
    const IS_MONOTONE: bool = false;
    const IS_DEMANDED: bool = false;
    type Fact = Interval;

    fn fits(pool: &Pool, ty: Type) -> bool {
        pool.int_bits(ty).is_some_and(|bits| bits <= 128)
    }

    fn stated(cache: &InformationCache<'_>, _: Func, _: Type, attrs: &Attrs) -> Interval {
        IntRange::of_attrs(cache.module, attrs).map_or(Interval::Full, Interval::from)
    }

    fn of_constant(cache: &InformationCache<'_>, _: Func, constant: Value) -> Interval {
        IntRange::of_constant(cache.module, constant).map_or(Interval::Full, Interval::from)
    }

    fn of_inst(code: &Code<'_>, inst: Inst, operand: &dyn Fn(Value) -> Interval) -> Interval {
        let (operands, counted) = (code.body.operands(inst), counted(code, inst));
        let range = IntRange::of_inst(code.module, code.body, inst, |value| {
            let full = IntRange::of_type(code.module, code.ty(value))?;
            let range = operand(value).to_range(full);
            Some(match (code.body[inst].op, counted) {
                (Op::Select, _) if operands[1] != operands[2] && value != operands[0] => {
                    as_chosen(code, value, Condition { value: operands[0], holds: value == operands[1] }, range)
                }
                (_, Some(step)) if value == operands[0] => {
                    let ahead = run_ahead(code, [value, inst.into()], step, range);
                    Self::at_point(code, value, inst.into(), ahead.into()).to_range(full)
                }
                _ => range,
            })
        });
        range.map_or(Interval::Full, Interval::from).join(&code.fact_of_extracted::<Self>(inst))
    }

    fn at_point(code: &Code<'_>, value: Value, point: Point, fact: Interval) -> Interval {
        let Some(full) = IntRange::of_type(code.module, code.ty(value)) else { return fact };
        let range_of = |other| at_definition(code, other);
        let narrowed = code.guards_of(value, point).into_iter().fold(fact.to_range(full), |range, guard| match guard {
            Guard::Holds(condition) => range.given(code.module, code.body, value, condition, range_of),
            Guard::Switched(from, to) => range.on_edge(code.module, code.body, value, (from, to), range_of),
        });
        narrowed.into()
    }

    fn write(cx: &Cx<'_>, edits: &mut Edits, target: Target, ty: Type, fact: &Interval) {
        let stated = Self::stated(cx, target.func, ty, target.attrs(cx.module));
        if let Interval::Within(range) = fact
            && let Some((start, end)) = range.to_half_open()
            && fact.implies(&stated)
            && !cx.is_tail_call_result(target)
        {
            let [start, end] = [start, end].map(|bound| cx.module.int(ty, bound as i128));
            edits.set_attr(target, Attr::Range, AttrValue::Range(start, end));
        }
    }

    fn in_words(cache: &InformationCache<'_>, fact: &Interval) -> String {
        match fact {
            Interval::Within(range) if let Some((start, end)) = range.to_half_open() => {
                let [start, end] =
                    [start, end].map(|bound| cache.module.int(cache.module.int_type(range.bits()), bound as i128));
                spell(cache.module, Attr::Range, AttrValue::Range(start, end))
            }
            Interval::Empty => "without a value".to_owned(),
            _ => "any number".to_owned(),
        }
    }

    fn why_unwritten(cx: &Cx<'_>, target: Target, _: &Interval) -> Option<&'static str> {
        cx.is_tail_call_result(target).then_some("a musttail call has this result")
    }
}

fn at_definition(code: &Code<'_>, value: Value) -> Option<IntRange> {
    let full = IntRange::of_type(code.module, code.ty(value))?;
    Some(code.fact_at_definition::<Range>(value).to_range(full))
}

/// What is left of an operand's range when a `select` chooses it.
fn as_chosen(code: &Code<'_>, value: Value, condition: Condition, range: IntRange) -> IntRange {
    let narrowed = range.given(code.module, code.body, value, condition, |other| at_definition(code, other));
    // Unlike a branch, a `select` may test `undef`, and then see another number than it chooses.
    let is_defined = || condition.value.as_inst().is_some_and(|test| code.fact::<NoUndef>(value, test));
    if narrowed != range && is_defined() { narrowed } else { range }
}

/// The constant that an instruction adds to a phi, if the sum goes back into that phi.
fn counted(code: &Code<'_>, inst: Inst) -> Option<i128> {
    let (Op::Binary(op @ (BinaryOp::Add | BinaryOp::Sub)), &[Value::Inst(counter), step]) =
        (code.body[inst].op, code.body.operands(inst))
    else {
        return None;
    };
    let step = code.module.as_signed(step).filter(|&step| step != 0 && matches!(code.body[counter].op, Op::Phi))?;
    let phis_of = |inst: Inst| {
        let users = code.index.uses.of(inst.into()).iter().take(MAX_USES).map(|at| at.inst);
        users.filter(|&user| matches!(code.body[user].op, Op::Phi))
    };
    let returns = phis_of(inst).any(|phi| phi == counter || phis_of(phi).any(|next| next == counter));
    returns.then_some(if op == BinaryOp::Add { step } else { step.saturating_neg() })
}

/// Grows a counter's range at once to the next bound that it is compared with, or else to the end of its type.
/// Any larger range is sound, and this one spares the solver a round for each trip.
fn run_ahead(code: &Code<'_>, counters: [Value; 2], step: i128, range: IntRange) -> IntRange {
    let (Some((least, greatest)), Some((min, max))) =
        (range.signed_bounds(), IntRange::full(range.bits()).signed_bounds())
    else {
        return range;
    };
    let users = counters.into_iter().flat_map(|counter| code.index.uses.of(counter).iter().take(MAX_USES));
    let tests = users.filter(|at| matches!(code.body[at.inst].op, Op::ICmp(_)));
    let bounds = tests.filter_map(|at| code.module.as_signed(code.body.operands(at.inst)[1 - at.index as usize]));
    let stops = bounds.flat_map(|bound| [bound.saturating_sub(step), bound]).filter(|stop| (min..=max).contains(stop));
    let (least, greatest) = match step > 0 {
        true => (least, stops.filter(|&stop| stop >= greatest).min().unwrap_or(max)),
        false => (stops.filter(|&stop| stop <= least).max().unwrap_or(min), greatest),
    };
    let ahead = IntRange::inclusive(range.bits(), least as u128, greatest as u128);
    if ahead.is_full() { range } else { ahead }
}
