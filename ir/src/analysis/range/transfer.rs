//! What operations do to ranges.
//!
//! A range is cut into runs of one sign, where signed and unsigned order agree. Each pair of runs has simple bounds.

use super::{IntRange, Run};
use crate::analysis::fold::int;
use crate::{BinaryOp, CastOp, Flags};

impl IntRange {
    /// The results of an integer operation with these flags, with this range on the left.
    pub fn binary(self, op: BinaryOp, flags: Flags, other: Self) -> Self {
        self.expect_width_of(other);
        if op.is_float() {
            return Self::full(self.bits);
        }
        if let (Some(a), Some(b)) = (self.as_single(), other.as_single()) {
            let result = int::binary(op, flags, self.bits, a, b).flatten();
            return result.map_or(Self::empty(self.bits), |number| Self::single(self.bits, number));
        }
        self.for_pairs(other, |a, b| self.on_runs(op, flags, a, b))
    }

    /// The results of a `trunc`, `zext` or `sext` to `bits` bits. Any other cast may give any number.
    pub fn cast(self, op: CastOp, flags: Flags, bits: u32) -> Self {
        let target = Self::full(bits);
        let widened =
            |(least, greatest)| Self::inclusive(bits, self.signed(least) as u128, self.signed(greatest) as u128);
        match op {
            CastOp::SExt => Self::around(bits, self.signed_runs().map(widened)),
            CastOp::ZExt => {
                let allowed = self.signed_runs().filter(|&run| !(flags.contains(Flags::NNEG) && self.is_negative(run)));
                Self::around(bits, allowed.map(|run| target.clamped(run)))
            }
            CastOp::Trunc => {
                let kept = |flag, back| {
                    if flags.contains(flag) {
                        target.cast(back, Flags::empty(), self.bits)
                    } else {
                        Self::full(self.bits)
                    }
                };
                let allowed =
                    self.intersection(kept(Flags::NUW, CastOp::ZExt)).intersection(kept(Flags::NSW, CastOp::SExt));
                if allowed.empty { Self::empty(bits) } else { target.wrapped(allowed.first, Some(allowed.span())) }
            }
            _ => target,
        }
    }

    /// The results of `llvm.umin`.
    pub fn umin(self, other: Self) -> Self {
        self.for_pairs(other, |a, b| self.clamped((a.0.min(b.0), a.1.min(b.1))))
    }

    /// The results of `llvm.umax`.
    pub fn umax(self, other: Self) -> Self {
        self.for_pairs(other, |a, b| self.clamped((a.0.max(b.0), a.1.max(b.1))))
    }

    /// The results of `llvm.smin`.
    pub fn smin(self, other: Self) -> Self {
        self.flip_sign().umin(other.flip_sign()).flip_sign()
    }

    /// The results of `llvm.smax`.
    pub fn smax(self, other: Self) -> Self {
        self.flip_sign().umax(other.flip_sign()).flip_sign()
    }

    /// The results of `llvm.abs`, with its second operand.
    pub fn abs(self, least_is_poison: bool) -> Self {
        let most = self.sign_bit() - u128::from(least_is_poison);
        let magnitudes = self.signed_runs().map(|run| self.magnitudes(run));
        Self::around(self.bits, magnitudes.map(|(least, greatest)| self.clamped((least, greatest.min(most)))))
    }

    /// The results of `llvm.ctpop`.
    pub fn ctpop(self) -> Self {
        self.count_bits(false, |run| {
            let free = differing_bits(run);
            let fixed = (run.0 & !free).count_ones();
            (fixed + u32::from(run.0 & free != 0), fixed + free.count_ones() - u32::from(run.1 & free != free))
        })
    }

    /// The results of `llvm.ctlz`, with its second operand.
    pub fn ctlz(self, zero_is_poison: bool) -> Self {
        let zeros = |number: u128| number.leading_zeros() - (128 - self.bits);
        self.count_bits(zero_is_poison, |(least, greatest)| (zeros(greatest), zeros(least)))
    }

    /// The results of `llvm.cttz`, with its second operand.
    pub fn cttz(self, zero_is_poison: bool) -> Self {
        self.count_bits(zero_is_poison, |run| {
            let at_start = run.0.trailing_zeros().min(self.bits);
            if run.0 == run.1 { (at_start, at_start) } else { (0, at_start.max((run.0 ^ run.1).ilog2())) }
        })
    }

    fn count_bits(self, skip_zero: bool, bounds: impl Fn(Run) -> (u32, u32)) -> Self {
        let runs = self.runs().map(|run| (run.0.max(skip_zero.into()), run.1)).filter(|run| run.0 <= run.1);
        Self::around(self.bits, runs.map(bounds).map(|(least, most)| self.clamped((least.into(), most.into()))))
    }

    pub(super) fn for_pairs(self, other: Self, each: impl Fn(Run, Run) -> Self) -> Self {
        self.expect_width_of(other);
        let pairs = self.signed_runs().flat_map(|a| other.signed_runs().map(move |b| (a, b)));
        Self::around(self.bits, pairs.map(|(a, b)| each(a, b)))
    }

    /// The range, cut where it wraps and where the sign changes.
    fn signed_runs(self) -> impl Iterator<Item = Run> {
        let middle = self.sign_bit();
        let halves = self.runs().flat_map(move |run| [(run.0, run.1.min(middle - 1)), (run.0.max(middle), run.1)]);
        halves.filter(|run| run.0 <= run.1)
    }

    fn is_negative(self, run: Run) -> bool {
        run.0 >= self.sign_bit()
    }

    fn magnitudes(self, run: Run) -> Run {
        if self.is_negative(run) { (self.wrap(run.1.wrapping_neg()), self.wrap(run.0.wrapping_neg())) } else { run }
    }

    /// The signed numbers of this width that have these magnitudes and this sign.
    fn with_sign(self, negative: bool, (least, greatest): Run) -> Self {
        self.clamped((least, greatest.min(self.sign_bit() - u128::from(!negative)))).negated_if(negative)
    }

    fn negated_if(self, negate: bool) -> Self {
        if negate && !self.empty {
            Self::inclusive(self.bits, self.last.wrapping_neg(), self.first.wrapping_neg())
        } else {
            self
        }
    }

    /// `span` steps upwards from `first`. `None` is more steps than can be counted.
    fn wrapped(self, first: u128, span: Option<u128>) -> Self {
        match span {
            Some(span) if span < self.ones() => Self::inclusive(self.bits, first, first.wrapping_add(span)),
            _ => Self::full(self.bits),
        }
    }

    /// The part of a run of signed numbers that this width holds.
    fn clamped_signed(self, least: i128, greatest: i128) -> Self {
        let most = self.signed(self.sign_bit() - 1);
        let (least, greatest) = (least.max(!most), greatest.min(most));
        if least <= greatest {
            Self::inclusive(self.bits, least as u128, greatest as u128)
        } else {
            Self::empty(self.bits)
        }
    }

    /// Narrows a wrapped result to what it is when the flags rule wrapping out.
    fn promised(self, flags: Flags, unsigned: Self, signed: Self) -> Self {
        let range = if flags.contains(Flags::NUW) { self.intersection(unsigned) } else { self };
        if flags.contains(Flags::NSW) { range.intersection(signed) } else { range }
    }

    fn on_runs(self, op: BinaryOp, flags: Flags, a: Run, b: Run) -> Self {
        use BinaryOp::*;
        let [sa, sb] = [a, b].map(|run| (self.signed(run.0), self.signed(run.1)));
        let (negative, signs_differ) = (self.is_negative(a), self.is_negative(a) != self.is_negative(b));
        let both_spans = (a.1 - a.0).checked_add(b.1 - b.0);
        // Larger shifts give poison.
        let shift = (b.0, b.1.min((self.bits - 1).into()));
        let free = (differing_bits(a), differing_bits(b));
        let (ones, maybe_ones) = ((a.0 & !free.0, b.0 & !free.1), (a.0 | free.0, b.0 | free.1));
        match op {
            Add => self.wrapped(a.0.wrapping_add(b.0), both_spans).promised(
                flags,
                self.clamped((a.0.saturating_add(b.0), a.1.saturating_add(b.1))),
                self.clamped_signed(sa.0.saturating_add(sb.0), sa.1.saturating_add(sb.1)),
            ),
            Sub => self.wrapped(a.0.wrapping_sub(b.1), both_spans).promised(
                flags,
                a.1.checked_sub(b.0)
                    .map_or(Self::empty(self.bits), |most| self.clamped((a.0.saturating_sub(b.1), most))),
                self.clamped_signed(sa.0.saturating_sub(sb.1), sa.1.saturating_sub(sb.0)),
            ),
            Mul => self.product(flags, a, b, self.magnitudes(b), signs_differ),
            UDiv | SDiv | URem | SRem if b.1 == 0 => Self::empty(self.bits),
            UDiv => self.clamped(quotients(a, b)),
            URem => self.clamped(remainders(a, b)),
            SDiv => self.with_sign(signs_differ, quotients(self.magnitudes(a), self.magnitudes(b))),
            SRem => self.with_sign(negative, remainders(self.magnitudes(a), self.magnitudes(b))),
            Shl | LShr | AShr if shift.0 > shift.1 => Self::empty(self.bits),
            Shl => {
                let factors = (1 << shift.0, 1 << shift.1);
                self.product(flags, a, factors, factors, negative)
                    .intersection(self.clamped((0, self.wrap(u128::MAX << shift.0))))
            }
            AShr if negative => self.clamped_signed(sa.0 >> shift.0, sa.1 >> shift.1),
            LShr | AShr => self.clamped((a.0 >> shift.1, a.1 >> shift.0)),
            And => self.clamped((ones.0 & ones.1, (maybe_ones.0 & maybe_ones.1).min(a.1).min(b.1))),
            Or => self.clamped((
                (ones.0 | ones.1).max(a.0).max(b.0),
                (maybe_ones.0 | maybe_ones.1).min(a.1.saturating_add(b.1)),
            )),
            Xor if b == (self.ones(), self.ones()) => Self::inclusive(self.bits, !a.1, !a.0),
            Xor => self.clamped(((a.0 ^ b.0) & !(free.0 | free.1), (a.0 ^ b.0) | free.0 | free.1)),
            FAdd | FSub | FMul | FDiv | FRem => Self::full(self.bits),
        }
    }

    fn product(self, flags: Flags, a: Run, b: Run, b_magnitudes: Run, negative: bool) -> Self {
        let saturated = |a: Run, b: Run| (a.0.saturating_mul(b.0), a.1.saturating_mul(b.1));
        let wrapped = |a: Run, b: Run| {
            let least = a.0.wrapping_mul(b.0);
            self.wrapped(least, a.1.checked_mul(b.1).map(|greatest| greatest - least))
        };
        let magnitudes = self.magnitudes(a);
        let result = wrapped(a, b).intersection(wrapped(magnitudes, b_magnitudes).negated_if(negative));
        result.promised(
            flags,
            self.clamped(saturated(a, b)),
            self.with_sign(negative, saturated(magnitudes, b_magnitudes)),
        )
    }
}

/// The bits below the prefix that all numbers of a run share.
fn differing_bits((least, greatest): Run) -> u128 {
    u128::MAX.unbounded_shr((least ^ greatest).leading_zeros())
}

fn quotients(a: Run, b: Run) -> Run {
    (a.0 / b.1, a.1 / b.0.max(1))
}

fn remainders(a: Run, b: Run) -> Run {
    match quotients(a, b) {
        (least, greatest) if least == greatest => (a.0 - least * b.1, (a.1 - least * b.0.max(1)).min(b.1 - 1)),
        _ => (0, a.1.min(b.1 - 1)),
    }
}
