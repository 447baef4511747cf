//! Counters that take a fixed step, and may wrap.
//!
//! With a step that is an odd multiple of `2^k`, a counter comes to every number that agrees with it in `k` low bits.

use super::{MOST_DEPTH, Test};
use crate::analysis::range::values::checked_arithmetic;
use crate::analysis::{Condition, IntRange};
use crate::{BinaryOp, CastOp, Flags, GepStep, Inst, IntPredicate, Op, Value, truncate};

/// How many constant additions may lie between two values of a counter, as in an unrolled loop.
const MOST_STEPS: usize = 32;

/// A value that is `counter + offset` in its low `bits` bits.
struct Sequence {
    counter: Inst,
    offset: u128,
    bits: u32,
    /// How many low bits never change.
    fixed_bits: u32,
    /// How the bits are widened, if they are.
    extension: Option<CastOp>,
}

impl Test<'_> {
    /// Whether a counter comes to a number for which `stay` is wrong.
    pub(super) fn steps_past(&self, stay: Condition) -> bool {
        let Some(test) = self.varying(stay.value) else { return false };
        let (Op::ICmp(predicate), &[left, right]) = (self.body[test].op, self.body.operands(test)) else {
            return false;
        };
        let predicate = if stay.holds { predicate } else { predicate.inverse() };
        self.passes(left, predicate, right) == Some(true) || self.passes(right, predicate.swapped(), left) == Some(true)
    }

    fn passes(&self, value: Value, stay: IntPredicate, bound: Value) -> Option<bool> {
        let (sequence, width) = (self.sequence(value)?, self.width(value)?);
        let Sequence { bits, fixed_bits, extension, .. } = sequence;
        let widened = |range: IntRange| extension.map_or(range, |op| range.cast(op, Flags::empty(), width));
        let bounds = self.guarded_range(bound, self.block, 2).unwrap_or(IntRange::full(width));
        let is_fixed = self.varying(bound).is_none();
        Some(match stay {
            IntPredicate::Eq if is_fixed => true,
            IntPredicate::Ne => {
                let in_reach = widened(IntRange::full(bits)).contains_range(bounds);
                is_fixed && in_reach && (fixed_bits == 0 || self.meets(&sequence, bound)?)
            }
            _ => {
                // It comes to one of the first and one of the last `2^k` numbers, in either order of numbers.
                let (span, middle) = ((1 << fixed_bits) - 1, 1u128 << (bits - 1));
                let firsts = [0, !span, middle, middle.wrapping_sub(span + 1)];
                let mut ends =
                    firsts.into_iter().map(|first| IntRange::inclusive(bits, first, first.wrapping_add(span)));
                ends.any(|end| widened(end).compare(stay, bounds) == Some(false))
            }
        })
    }

    /// The width of an integer, or of a pointer that is a plain number.
    fn width(&self, value: Value) -> Option<u32> {
        let (ty, layout) = (self.module.type_of(self.body, value), &self.module.data_layout);
        let of_pointer =
            || self.module.address_space(ty).filter(|&s| !layout.is_non_integral(s)).map(|s| layout.pointer_bits(s));
        self.module.int_bits(ty).or_else(of_pointer).filter(|&bits| bits <= 128)
    }

    fn cast_of(&self, value: Value) -> Option<(CastOp, Value)> {
        let inst = self.varying(value)?;
        let Op::Cast(op) = self.body[inst].op else { return None };
        Some((op, self.body.operands(inst)[0]))
    }

    fn sequence(&self, value: Value) -> Option<Sequence> {
        let extended = self.cast_of(value).filter(|(op, _)| matches!(op, CastOp::ZExt | CastOp::SExt));
        let narrow = extended.map_or(value, |(_, source)| source);
        let bits = self.width(narrow)?;
        let (mut root, mut offset) = self.offset(narrow)?;
        if let Some((CastOp::Trunc, source)) = self.cast_of(root) {
            let (inner, more) = self.offset(source)?;
            (root, offset) = (inner, offset.wrapping_add(more));
        }
        let counter = root.as_inst().filter(|&inst| self.is_counter(inst))?;
        let mut steps = self.entries(counter, true).map(|next| self.offset(next));
        let (_, step) = steps.next()?.filter(|&first| first.0 == root && steps.all(|other| other == Some(first)))?;
        let fixed_bits = Some(step.trailing_zeros()).filter(|&zeros| zeros < bits)?;
        Some(Sequence { counter, offset, bits, fixed_bits, extension: extended.map(|(op, _)| op) })
    }

    /// `value` as another value plus a constant, through the operations in the loop.
    pub(super) fn offset(&self, mut value: Value) -> Option<(Value, u128)> {
        let (module, body, bits) = (self.module, self.body, self.width(value)?);
        let step = |inst: Inst| {
            let (op, left, right) = match (body[inst].op, body.operands(inst)) {
                (Op::Gep(ty), &[base, ref indices @ ..]) if indices.len() <= MOST_STEPS => {
                    let space = module.address_space(body[inst].ty)?;
                    return Some((
                        base,
                        i128::from(module.data_layout.gep_offset(module, ty, space, indices)?) as u128,
                    ));
                }
                (Op::Binary(BinaryOp::Or), &[a, b]) if body[inst].flags.contains(Flags::DISJOINT) => {
                    (BinaryOp::Add, a, b)
                }
                (Op::Binary(op), &[left, right]) => (op, left, right),
                (Op::ExtractValue(path), &[Value::Inst(call)]) if module[path] == [0] => {
                    checked_arithmetic(module, body, call)?
                }
                _ => return None,
            };
            match (op, module.as_unsigned(left), module.as_unsigned(right)) {
                (BinaryOp::Add, _, Some(amount)) => Some((left, amount)),
                (BinaryOp::Add, Some(amount), _) => Some((right, amount)),
                (BinaryOp::Sub, _, Some(amount)) => Some((left, amount.wrapping_neg())),
                _ => None,
            }
        };
        let mut sum = 0u128;
        for _ in 0..MOST_STEPS {
            let Some((source, amount)) = self.varying(value).and_then(step) else { break };
            (value, sum) = (source, sum.wrapping_add(amount));
        }
        Some((value, truncate(sum, bits)))
    }

    /// Whether the sequence agrees with `bound` in the bits that never change.
    fn meets(&self, sequence: &Sequence, bound: Value) -> Option<bool> {
        let bits = sequence.fixed_bits;
        let (base, goal) = self.low_bits(bound, bits, MOST_DEPTH);
        Some(self.entries(sequence.counter, false).all(|start| {
            let (start_base, offset) = self.low_bits(start, bits, MOST_DEPTH);
            start_base == base && truncate(offset.wrapping_add(sequence.offset).wrapping_sub(goal), bits) == 0
        }))
    }

    /// The low `bits` bits of `value`, as those of another value, if any, plus a constant.
    fn low_bits(&self, value: Value, bits: u32, depth: u32) -> (Option<Value>, u128) {
        let (module, body) = (self.module, self.body);
        let low = |value| self.low_bits(value, bits, depth - 1);
        let constant = |value| if let (None, number) = low(value) { Some(number) } else { None };
        let vanishes = |value| constant(value).is_some_and(|number| number.trailing_zeros() >= bits);
        let simpler = || {
            let inst = value.as_inst().filter(|_| depth > 0)?;
            match (body[inst].op, body.operands(inst)) {
                (Op::Binary(BinaryOp::Add), &[left, right]) => match (low(left), low(right)) {
                    ((None, a), (base, b)) | ((base, a), (None, b)) => Some((base, a.wrapping_add(b))),
                    _ => None,
                },
                (Op::Binary(BinaryOp::Sub), &[left, right]) => {
                    let ((a_base, a), (b_base, b)) = (low(left), low(right));
                    (b_base.is_none() || a_base == b_base)
                        .then(|| (a_base.filter(|_| b_base.is_none()), a.wrapping_sub(b)))
                }
                (Op::Binary(BinaryOp::And | BinaryOp::Mul), &[a, b]) if vanishes(a) || vanishes(b) => Some((None, 0)),
                (Op::Binary(BinaryOp::And), &[a, mask]) if module.as_unsigned(mask)?.trailing_ones() >= bits => {
                    Some(low(a))
                }
                (Op::Binary(BinaryOp::Shl), &[_, by]) => (module.as_unsigned(by)? >= bits.into()).then_some((None, 0)),
                (Op::Cast(CastOp::ZExt | CastOp::SExt | CastOp::Trunc), &[source]) if self.width(source)? >= bits => {
                    Some(low(source))
                }
                (Op::Gep(ty), &[base, ref indices @ ..]) if indices.len() <= MOST_DEPTH as usize => {
                    module.data_layout.gep_steps(module, ty, indices).try_fold(low(base), |(base, sum), step| {
                        let bytes = match step? {
                            GepStep::Field(bytes) => bytes.into(),
                            GepStep::Scaled(_, stride) if stride.trailing_zeros() >= bits => 0,
                            GepStep::Scaled(index, _) if self.width(index)? < bits => return None,
                            GepStep::Scaled(index, stride) => constant(index)?.wrapping_mul(stride.into()),
                        };
                        Some((base, sum.wrapping_add(bytes)))
                    })
                }
                _ => None,
            }
        };
        module.as_unsigned(value).map(|number| (None, number)).or_else(simpler).unwrap_or((Some(value), 0))
    }
}
