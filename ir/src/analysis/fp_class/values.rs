//! The classes of constants and instructions.

use super::arithmetic::{INF, NORMAL, SUB, ZERO};
use super::{Denormals, FpClass, lanes};
use crate::analysis::IntRange;
use crate::{
    BinaryOp, Body, CastOp, Constant, Flags, FloatKind, Func, Inst, Intrinsic, Module, Op, Pool, Slot, Type, TypeKind,
    Value, truncate,
};

/// The fields of an IEEE format.
#[derive(Clone, Copy)]
struct Format {
    exponent_bits: u32,
    fraction_bits: u32,
    /// Whether the bit before the fraction is stored.
    explicit_one: bool,
}

impl Format {
    /// The format of a type or of its lanes. `ppc_fp128` is a pair of numbers, and has none.
    fn of(pool: &Pool, ty: Type) -> Option<Self> {
        let TypeKind::Float(kind) = pool[pool.scalar_type(ty)] else { return None };
        let (exponent_bits, fraction_bits) = match kind {
            FloatKind::Half => (5, 10),
            FloatKind::BFloat => (8, 7),
            FloatKind::Float => (8, 23),
            FloatKind::Double => (11, 52),
            FloatKind::X86Fp80 => (15, 63),
            FloatKind::Fp128 => (15, 112),
            FloatKind::PpcFp128 => return None,
        };
        Some(Self { exponent_bits, fraction_bits, explicit_one: kind == FloatKind::X86Fp80 })
    }

    /// The sign, exponent and fraction, unless this is an encoding that no operation makes.
    fn split(self, bits: u128) -> Option<(bool, u128, u128)> {
        let upper = bits >> (self.fraction_bits + u32::from(self.explicit_one));
        let exponent = truncate(upper, self.exponent_bits);
        let is_regular = !self.explicit_one || (bits >> self.fraction_bits & 1 != 0) == (exponent != 0);
        is_regular.then(|| (upper >> self.exponent_bits != 0, exponent, truncate(bits, self.fraction_bits)))
    }

    fn classify(self, bits: u128) -> Option<FpClass> {
        let (negative, exponent, fraction) = self.split(bits)?;
        let class = match (exponent, fraction) {
            (0, 0) => ZERO,
            (0, _) => SUB,
            _ if exponent.count_ones() < self.exponent_bits => NORMAL,
            (_, 0) => INF,
            _ if fraction >> (self.fraction_bits - 1) != 0 => FpClass::QNAN,
            _ => FpClass::SNAN,
        };
        Some(class.negated_if(negative))
    }
}

/// Whether `value` is the normal number that is closest to zero, of either sign.
pub(super) fn is_least_normal(pool: &Pool, value: Value) -> bool {
    let Some(&Constant::Float(ty, bits)) = pool.as_constant(value) else { return false };
    matches!(Format::of(pool, ty).and_then(|format| format.split(bits)), Some((_, 1, 0)))
}

impl FpClass {
    /// The classes of a floating-point constant or of a vector's lanes; all, for any other value.
    pub fn of_constant(pool: &Pool, value: Value) -> Self {
        let of_scalar = |value| match *pool.as_constant(value)? {
            Constant::Float(ty, bits) => Format::of(pool, ty)?.classify(bits),
            Constant::Zero(_) => Some(ZERO),
            Constant::Poison(_) => Some(Self::empty()),
            _ => None,
        };
        let classes = match pool.as_constant(value) {
            Some(vector @ (Constant::Splat(..) | Constant::Aggregate(..))) => vector.parts().map(of_scalar).collect(),
            _ => of_scalar(value),
        };
        classes.unwrap_or(Self::all())
    }

    /// The classes of the numbers of type `ty` whose encodings are in a range, as a `bitcast` makes them.
    pub fn of_encodings(pool: &Pool, ty: Type, encodings: IntRange) -> Self {
        let Some(format) = Format::of(pool, ty).filter(|format| !format.explicit_one) else { return Self::all() };
        let (one, sign) = (1u128 << format.fraction_bits, 1u128 << (format.fraction_bits + format.exponent_bits));
        if encodings.bits() != format.fraction_bits + format.exponent_bits + 1 {
            return Self::all();
        }
        let infinity = sign - one;
        let starts = [0, 1, one, infinity, infinity + 1, infinity + one / 2, sign];
        let runs = starts.windows(2).flat_map(|ends| [0, sign].map(|sign| (sign | ends[0], sign | (ends[1] - 1))));
        let met = runs.filter(|&(first, last)| {
            !IntRange::inclusive(encodings.bits(), first, last).intersection(encodings).is_empty()
        });
        met.filter_map(|(first, _)| format.classify(first)).collect()
    }

    /// The results of an instruction of `func`, where `class_of` has the classes of any floating-point operand.
    ///
    /// It heeds fast-math flags, denormal modes, and `nofpclass` on a call and its callee. It asks nothing about the
    /// operands of a `phi` or a `freeze`. `is_noundef` is asked about `x` in `x * x`, since two uses of `undef` differ.
    pub fn of_inst(
        module: &Module,
        (func, body): (Func, &Body),
        inst: Inst,
        mut class_of: impl FnMut(Value) -> Self,
        mut is_noundef: impl FnMut(Value) -> bool,
    ) -> Self {
        let flags = body[inst].flags;
        let mut allowed = Self::all();
        allowed.set(Self::NAN, !flags.contains(Flags::NNAN));
        allowed.set(Self::INF, !flags.contains(Flags::NINF));
        let zeros = if flags.contains(Flags::NSZ) { Self::ZERO } else { Self::empty() };
        let loosened = |classes: Self| classes.with_if(Self::ZERO, zeros) & allowed;

        let mut operand = |value| loosened(class_of(value));
        let mut rules = Rules { module, func, body, zeros, operand: &mut operand, is_noundef: &mut is_noundef };
        let computed = loosened(rules.result(inst).unwrap_or(Self::all()));
        module.stated_attrs(body, inst, Slot::Return).map(Self::of_attrs).fold(computed, Self::intersection)
    }
}

struct Rules<'a> {
    module: &'a Module,
    func: Func,
    body: &'a Body,
    /// What else a zero may be.
    zeros: FpClass,
    operand: &'a mut dyn FnMut(Value) -> FpClass,
    is_noundef: &'a mut dyn FnMut(Value) -> bool,
}

impl Rules<'_> {
    fn result(&mut self, inst: Inst) -> Option<FpClass> {
        let (module, body, ty) = (self.module, self.body, self.body[inst].ty);
        let call = module.intrinsic_call(body, inst);
        // These only move bits.
        match (body[inst].op, body.operands(inst), call) {
            (Op::FNeg, &[value], _) => return Some((self.operand)(value).negated()),
            (Op::ExtractValue(_), &[value], _) if module.holds_only_floats(module.type_of(body, value)) => {
                return Some((self.operand)(value));
            }
            (_, _, Some((Intrinsic::ArithmeticFence, &[value]))) => return Some((self.operand)(value)),
            (Op::ExtractElement | Op::InsertElement | Op::ShuffleVector, ..) => {
                return Some(lanes::sources(module, body, inst).into_iter().map(&mut self.operand).collect());
            }
            (Op::Select, &[_, a, b], _) | (Op::InsertValue(_), &[a, b], _) => {
                return Some((self.operand)(a) | (self.operand)(b));
            }
            (_, _, Some((Intrinsic::Fabs, &[value]))) => return Some((self.operand)(value).abs()),
            (_, _, Some((Intrinsic::Copysign, &[a, b]))) => {
                return Some((self.operand)(a).with_sign_of((self.operand)(b)));
            }
            // With these flags, later passes may compute something else.
            _ if body[inst].flags.intersects(Flags::REWRITING) => return None,
            _ => {}
        }
        let flush = Denormals::of(module, self.func, ty);
        let Some(format) = Format::of(module, ty) else { return self.rounded_pair(call?) };
        let exact = match (body[inst].op, body.operands(inst), call) {
            (Op::ExtractValue(_), &[Value::Inst(parts)], _) => match module.intrinsic_call(body, parts)? {
                (Intrinsic::Frexp, args) => self.intrinsic(Intrinsic::Frexp, args)?,
                _ => return None,
            },
            // The rules of these casts hold in every rounding mode.
            (_, _, Some((Intrinsic::FptruncRound, &[value, _]))) => {
                self.cast(CastOp::FpTrunc, Flags::empty(), value, format)?
            }
            (_, _, Some((Intrinsic::ExperimentalConstrainedSitofp, &[value, ..]))) => {
                self.cast(CastOp::SiToFp, Flags::empty(), value, format)?
            }
            (_, _, Some((Intrinsic::ExperimentalConstrainedUitofp, &[value, ..]))) => {
                self.cast(CastOp::UiToFp, Flags::empty(), value, format)?
            }
            (Op::Binary(BinaryOp::FMul), &[a, b], _) => self.product(a, b),
            (Op::Binary(op), &[a, b], _) => self.input(a).binary(op, self.input(b)),
            (Op::Cast(op), &[value], _) => self.cast(op, body[inst].flags, value, format)?,
            (_, _, Some((Intrinsic::Fma | Intrinsic::Fmuladd, &[a, b, addend]))) => {
                flush.input.widen(flush.output.widen(self.product(a, b))).fused_sum(self.input(addend))
            }
            (_, _, Some((intrinsic, args))) => self.intrinsic(intrinsic, args)?,
            _ => return None,
        };
        Some(flush.output.widen(exact))
    }

    /// A `ppc_fp128` that is rounded to an integer. Away from zero, the sum of its two halves may overflow.
    fn rounded_pair(&mut self, (intrinsic, args): (Intrinsic, &[Value])) -> Option<FpClass> {
        use Intrinsic::*;
        let (Floor | Ceil | Trunc | Round | Roundeven | Rint | Nearbyint, &[value]) = (intrinsic, args) else {
            return None;
        };
        let sizes = if intrinsic == Trunc { ZERO | NORMAL } else { ZERO | NORMAL | INF };
        Some(self.input(value).map(|class| class.resized(sizes)))
    }

    /// An operand as arithmetic sees it.
    fn input(&mut self, value: Value) -> FpClass {
        let flush = Denormals::of(self.module, self.func, self.module.type_of(self.body, value)).input;
        flush.widen((self.operand)(value)).with_if(FpClass::ZERO, self.zeros)
    }

    fn product(&mut self, a: Value, b: Value) -> FpClass {
        // Under `nsz`, the result's zeros get both signs afterwards.
        if a == b && (self.is_noundef)(a) {
            self.input(a).squared()
        } else {
            self.input(a).binary(BinaryOp::FMul, self.input(b))
        }
    }

    fn cast(&mut self, op: CastOp, flags: Flags, value: Value, to: Format) -> Option<FpClass> {
        let from = self.module.scalar_type(self.module.type_of(self.body, value));
        Some(match op {
            CastOp::UiToFp | CastOp::SiToFp => {
                let signed = op == CastOp::SiToFp;
                let magnitude_bits = self.module.int_bits(from)? - u32::from(signed || flags.contains(Flags::NNEG));
                let sizes = if magnitude_bits < 1 << (to.exponent_bits - 1) { NORMAL } else { NORMAL | INF };
                ZERO | sizes | sizes.negated_if(signed)
            }
            CastOp::FpExt => {
                let has_room = to.exponent_bits > Format::of(self.module, from)?.exponent_bits;
                self.input(value).map(|class| if has_room { class.resized(NORMAL) } else { class })
            }
            CastOp::FpTrunc => {
                Format::of(self.module, from)?;
                self.input(value).map(|class| class.resized(FpClass::POSITIVE))
            }
            _ => return None,
        })
    }

    fn intrinsic(&mut self, intrinsic: Intrinsic, args: &[Value]) -> Option<FpClass> {
        use Intrinsic::*;
        match (intrinsic, args) {
            (Minnum | Maxnum | Minimum | Maximum | Minimumnum | Maximumnum, &[a, b]) => {
                Some(self.input(a).extreme(intrinsic, self.input(b)))
            }
            (Pow | Powi, &[base, _]) => (!self.input(base).intersects(FpClass::NEGATIVE)).then_some(!FpClass::NEGATIVE),
            // The first question only finds out whether there is a rule, and so whether the operand is a number.
            (_, &[value, ..]) => FpClass::empty().unary(intrinsic).and_then(|_| self.input(value).unary(intrinsic)),
            _ => None,
        }
    }
}
