//! Pointers that are other pointers plus something.

use smallvec::SmallVec;
use surmise_ir::analysis::Use;
use surmise_ir::{Align, Body, Flags, GepStep, Inst, Module, Op, Value, sign_extend};

use super::Code;

/// The distance from one pointer to another that `getelementptr`s make of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Offset {
    /// The sum of the constant steps.
    constant: i64,
    /// What all other steps are multiples of; zero if there are none.
    stride: u64,
    /// The width of an index, up to 32 bits.
    bits: u8,
    /// Whether every step stays within one object.
    pub in_bounds: bool,
}

impl Offset {
    /// No step at all.
    pub const ZERO: Self = Self { constant: 0, stride: 0, bits: 32, in_bounds: true };

    /// What a `getelementptr` adds to its base, unless the instruction is something else or gives a vector.
    pub fn of(module: &Module, body: &Body, inst: Inst) -> Option<Self> {
        let Op::Gep(source) = body[inst].op else { return None };
        let bits = module.data_layout.index_bits(module.address_space(body[inst].ty)?);
        let mut offset =
            Self { bits: bits.clamp(1, 32) as u8, in_bounds: body[inst].flags.contains(Flags::INBOUNDS), ..Self::ZERO };
        for step in module.data_layout.gep_steps(module, source, &body.operands(inst)[1..]) {
            let (constant, stride) = match step {
                Some(GepStep::Field(bytes)) => (bytes as i64, 0),
                Some(GepStep::Scaled(index, size)) => match module.as_signed(index) {
                    Some(index) => ((index as i64).wrapping_mul(size as i64), 0),
                    None => (0, size),
                },
                None => return Some(Self { stride: 1, ..offset }),
            };
            offset = offset.then(Self { constant, stride, ..Self::ZERO });
        }
        // A sum that the index width cannot hold has wrapped.
        if bits > 64 || sign_extend(offset.constant as u128, bits) != offset.constant.into() {
            offset.stride = offset.align().bytes();
        }
        Some(offset)
    }

    /// This distance, and then another.
    pub fn then(self, next: Self) -> Self {
        Self {
            constant: self.constant.wrapping_add(next.constant),
            stride: gcd(self.stride, next.stride),
            bits: self.bits.min(next.bits),
            in_bounds: self.in_bounds && next.in_bounds,
        }
    }

    /// The distance in bytes, if it is always the same. Far ones count as unknown, since they may have wrapped.
    pub fn exact(self) -> Option<i64> {
        (self.stride == 0 && self.constant.unsigned_abs() < 1 << (self.bits - 1)).then_some(self.constant)
    }

    /// The sum of the constant steps.
    pub fn constant(self) -> i64 {
        self.constant
    }

    /// What the sum of the other steps is a multiple of, unless it wraps; zero if there are none.
    pub fn stride(self) -> u64 {
        self.stride
    }

    /// The largest alignment that the distance is sure to keep.
    pub fn align(self) -> Align {
        Align::of_offset(self.constant as u64).min(Align::of_offset(self.stride))
    }

    /// The pointer that `pointer` is made of by a few `getelementptr`s, and the distance from that.
    pub fn strip(module: &Module, body: &Body, mut pointer: Value) -> (Value, Self) {
        const MAX_STEPS: usize = 8;
        let mut offset = Self::ZERO;
        for _ in 0..MAX_STEPS {
            let Some((gep, step)) = pointer.as_inst().and_then(|inst| Some((inst, Self::of(module, body, inst)?)))
            else {
                break;
            };
            (pointer, offset) = (body.operands(gep)[0], step.then(offset));
        }
        (pointer, offset)
    }
}

/// The greatest common divisor. Every number divides zero.
pub(crate) fn gcd(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

impl<'a> Code<'a> {
    /// Visits the live uses of `root` and of the `getelementptr`s made of it, apart from those themselves.
    ///
    /// Only instructions that `admits` accepts are visited or followed, and at most `limit` uses are looked at.
    /// Returns whether that was enough.
    pub fn for_each_offset_use(
        &self,
        root: Value,
        mut limit: usize,
        admits: impl Fn(Inst) -> bool,
        mut visit: impl FnMut(Use, Offset),
    ) -> bool {
        let mut is_complete = true;
        let mut pending: SmallVec<[(Value, Offset); 8]> = SmallVec::new();
        pending.push((root, Offset::ZERO));
        while let Some((pointer, offset)) = pending.pop() {
            let uses = self.index.uses.of(pointer);
            is_complete &= uses.len() <= limit;
            let uses = &uses[..uses.len().min(limit)];
            limit -= uses.len();
            for &at in uses.iter().filter(|&&at| admits(at.inst) && self.is_use_live(at)) {
                match (at.index == 0).then(|| Offset::of(self.module, self.body, at.inst)).flatten() {
                    Some(step) => pending.push((at.inst.into(), offset.then(step))),
                    None => visit(at, offset),
                }
            }
        }
        is_complete
    }
}
