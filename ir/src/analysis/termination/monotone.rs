//! Counters that move one way and may not wrap.

use smallvec::SmallVec;

use super::Test;
use crate::analysis::IntRange;
use crate::{BinaryOp, Flags, GepStep, Inst, Op, Value};

/// How many values may lie between a counter and its next value.
const MOST_SEEN: usize = 48;

#[derive(Clone, Copy)]
struct Direction {
    signed: bool,
    up: bool,
}

impl Test<'_> {
    /// Whether `tested` is at last poison, or loaded from an address that is.
    pub(super) fn runs_into_poison(&self, tested: Value) -> bool {
        let poisoning = |inst| match self.body[inst].op {
            Op::Binary(_) | Op::Cast(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Gep(_) | Op::Load(_) => {
                self.body.operands(inst)
            }
            _ => &[],
        };
        let directions = [(true, true), (false, true), (true, false), (false, false)];
        self.counters_behind(tested, poisoning)
            .any(|counter| directions.iter().any(|&(signed, up)| self.always_moves(counter, Direction { signed, up })))
    }

    /// Whether each way from the counter to its next value has a step in this direction, and none against it.
    fn always_moves(&self, counter: Inst, direction: Direction) -> bool {
        // Each value comes with whether a step follows it.
        let mut seen: SmallVec<[(Value, bool); 8]> = self.entries(counter, true).map(|value| (value, false)).collect();
        let mut next = 0;
        while let Some(&(value, moved)) = seen.get(next) {
            next += 1;
            let Some(inst) = self.varying(value).filter(|_| seen.len() <= MOST_SEEN) else { return false };
            let mut add = |source| {
                if !seen.contains(&source) {
                    seen.push(source);
                }
            };
            match (self.body[inst].op, self.body.operands(inst)) {
                _ if inst == counter && moved => {}
                (Op::Phi, entries) if self.body.block_of(inst) != self.header && entries.len() <= MOST_SEEN => {
                    self.body.incoming(inst).for_each(|(source, _)| add((source, moved)));
                }
                (Op::Select, &[_, then, otherwise]) => {
                    [then, otherwise].into_iter().for_each(|source| add((source, moved)))
                }
                _ => match self.step(inst, counter, direction) {
                    Some((source, moves)) => add((source, moved || moves)),
                    None => return false,
                },
            }
        }
        true
    }

    /// The operand that `inst` never falls behind, and whether it is always ahead of it.
    fn step(&self, inst: Inst, counter: Inst, direction: Direction) -> Option<(Value, bool)> {
        let (body, flags) = (self.body, self.body[inst].flags);
        let range = |value| self.guarded_range(value, body.block_of(inst), 2);
        let (op, source, amount) = match (body[inst].op, body.operands(inst)) {
            (Op::Gep(ty), &[base, ref indices @ ..]) if !direction.signed => {
                let signed = flags.intersects(Flags::INBOUNDS | Flags::NUSW);
                if !(signed || flags.contains(Flags::NUW)) || indices.len() > MOST_SEEN {
                    return None;
                }
                // These flags also rule out that an index loses bits, or that its product with the stride wraps.
                let moves =
                    self.module.data_layout.gep_steps(self.module, ty, indices).try_fold(false, |moves, step| {
                        let direction = Direction { signed, ..direction };
                        Some(
                            moves
                                | match step? {
                                    GepStep::Field(0) | GepStep::Scaled(_, 0) => false,
                                    GepStep::Field(bytes) => {
                                        (direction.up && self.is_small(base, bytes)).then_some(true)?
                                    }
                                    GepStep::Scaled(index, stride) if self.is_small(base, stride) => {
                                        adds(range(index)?, direction)?
                                    }
                                    GepStep::Scaled(..) => return None,
                                },
                        )
                    });
                return Some((base, moves?));
            }
            (Op::Binary(op @ (BinaryOp::Add | BinaryOp::Mul)), &[left, right])
                if right == counter.into() || self.varying(left).is_none() =>
            {
                (op, right, left)
            }
            (Op::Binary(op), &[left, right]) => (op, left, right),
            _ => return None,
        };
        let exact = flags.contains(if direction.signed { Flags::NSW } else { Flags::NUW });
        let moves = match op {
            BinaryOp::Add if exact => adds(range(amount)?, direction)?,
            BinaryOp::Sub if exact => adds(range(amount)?, Direction { up: !direction.up, ..direction })?,
            BinaryOp::Or if flags.contains(Flags::DISJOINT) => adds(range(amount)?, direction)?,
            // Without wrapping, a positive counter stays positive and grows.
            BinaryOp::Shl | BinaryOp::Mul if exact && direction.up && source == counter.into() => {
                let least_factor = if op == BinaryOp::Shl { 1 } else { 2 };
                let at_least = |range: Option<IntRange>, least| {
                    range.and_then(IntRange::signed_bounds).is_some_and(|bounds| bounds.0 >= least)
                };
                let only_step = self.entries(counter, true).all(|next| next == inst.into());
                let positive =
                    self.entries(counter, false).all(|start| at_least(self.guarded_range(start, self.header, 2), 1));
                (only_step && positive && at_least(range(amount), least_factor)).then_some(true)?
            }
            _ => return None,
        };
        Some((source, moves))
    }

    /// Whether `bytes` is positive when it is read as an offset from `pointer`.
    fn is_small(&self, pointer: Value, bytes: u64) -> bool {
        let space = self.module.address_space(self.module.type_of(self.body, pointer));
        space.is_some_and(|space| bytes.ilog2() + 1 < self.module.data_layout.index_bits(space))
    }
}

/// Whether adding one of these numbers always moves in the direction, if it never moves against it.
fn adds(amount: IntRange, direction: Direction) -> Option<bool> {
    let along = match (direction.signed, direction.up) {
        (true, true) => amount.signed_bounds()?.0 >= 0,
        (true, false) => amount.signed_bounds()?.1 <= 0,
        (false, up) => up || amount.as_single() == Some(0),
    };
    along.then(|| !amount.contains(0))
}
