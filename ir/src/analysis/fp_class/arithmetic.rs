//! What operations do to classes, when they round to nearest and flush nothing.
//!
//! Each rule is stated for single classes, as a sign and a positive class.

use super::FpClass;
use crate::{BinaryOp, Intrinsic};

pub(super) const ZERO: FpClass = FpClass::POS_ZERO;
pub(super) const SUB: FpClass = FpClass::POS_SUBNORMAL;
pub(super) const NORMAL: FpClass = FpClass::POS_NORMAL;
pub(super) const INF: FpClass = FpClass::POS_INF;
const NAN: FpClass = FpClass::QNAN;
const ANY_SIZE: FpClass = FpClass::POSITIVE;

impl FpClass {
    /// The results of an operation on two numbers, with these classes on the left. Subnormal numbers are kept.
    pub fn binary(self, op: BinaryOp, other: Self) -> Self {
        let rule = match op {
            BinaryOp::FAdd => sum,
            BinaryOp::FSub => |a, b: Self| sum(a, b.negated()),
            BinaryOp::FMul => product,
            BinaryOp::FDiv => quotient,
            BinaryOp::FRem => remainder,
            _ => return Self::all(),
        };
        self.map(|a| other.map(|b| rule(a, b))) | (self | other).map(|_| Self::empty())
    }

    /// The results of `x * x`.
    pub(super) fn squared(self) -> Self {
        self.map(|class| product(class, class))
    }

    /// The results of adding `addend` to this product, whether or not the product is rounded first.
    pub(super) fn fused_sum(self, addend: Self) -> Self {
        // An exact sum may be negative and too small for any number.
        let underflows = (self | addend).intersects(Self::NEG_NORMAL | Self::NEG_SUBNORMAL);
        self.binary(BinaryOp::FAdd, addend) | if underflows { Self::NEG_ZERO } else { Self::empty() }
    }

    /// The results of `llvm.copysign`.
    pub(super) fn with_sign_of(self, sign: Self) -> Self {
        let signs = [(Self::POSITIVE, false), (Self::NEGATIVE, true)];
        let possible = signs.into_iter().filter(|&(classes, _)| sign.intersects(classes | Self::NAN));
        possible.map(|(_, negative)| self.abs().negated_if(negative)).collect()
    }

    /// The results of one of the six kinds of minimum and maximum.
    pub(super) fn extreme(self, intrinsic: Intrinsic, other: Self) -> Self {
        use Intrinsic::*;
        let is_max = matches!(intrinsic, Maxnum | Maximum | Maximumnum);
        let pick = |a: Self, b: Self| match (a | b).difference(Self::NAN) {
            number if (a | b).intersects(Self::NAN) => match intrinsic {
                Minimum | Maximum => a & Self::NAN | b & Self::NAN | NAN,
                _ if number.is_empty() => a | b | NAN,
                Minnum | Maxnum if (a | b).contains(Self::SNAN) => number | Self::NAN,
                _ => number,
            },
            Self::ZERO if matches!(intrinsic, Minnum | Maxnum) => Self::ZERO,
            _ if (a.bits() > b.bits()) == is_max => a,
            _ => b,
        };
        self.classes().flat_map(|a| other.classes().map(move |b| pick(a, b))).collect()
    }

    /// The results of an intrinsic of one floating-point operand, if it has a rule.
    pub(super) fn unary(self, intrinsic: Intrinsic) -> Option<Self> {
        use Intrinsic::*;
        let rule: fn(Self) -> Self = match intrinsic {
            Canonicalize => return Some(self.map(|class| class) - Self::SNAN),
            Frexp => |class| class.resized(NORMAL),
            Sqrt | ExperimentalConstrainedSqrt => |class| match class {
                Self::NEG_ZERO | ZERO | INF => class,
                SUB | NORMAL => NORMAL,
                _ => NAN,
            },
            Floor | Ceil | Trunc | Round | Roundeven | Rint | Nearbyint => |class| class.resized(ZERO | NORMAL),
            Ldexp | Sinh => |class| class.resized(ANY_SIZE),
            Atan | Tanh => |class| (ANY_SIZE - INF).negated_if(class.is_negative()),
            Exp | Exp2 | Exp10 => |class| match class {
                Self::NEG_INF => ZERO,
                INF => INF,
                NORMAL => NORMAL | INF,
                Self::NEG_NORMAL => ANY_SIZE - INF,
                _ => NORMAL,
            },
            Log | Log2 | Log10 => |class| match class {
                Self::NEG_ZERO | ZERO => Self::NEG_INF,
                SUB | NORMAL => Self::FINITE - Self::NEG_ZERO,
                INF => INF,
                _ => NAN,
            },
            Sin | Cos => |class| if class.abs() == INF { NAN } else { Self::FINITE },
            Tan => |class| if class.abs() == INF { NAN } else { !Self::NAN },
            Cosh => |_| NORMAL | INF,
            Asin => |class| (ANY_SIZE - INF).negated_if(class.is_negative()) | NAN,
            Acos => |_| (ANY_SIZE - INF) | NAN,
            _ => return None,
        };
        Some(self.map(rule))
    }

    /// Applies a rule to each class of numbers. A NaN comes out quiet, or as it went in.
    pub(super) fn map(self, rule: impl Fn(Self) -> Self) -> Self {
        (self - Self::NAN).classes().map(rule).collect::<Self>() | (self & Self::NAN).with_if(Self::NAN, NAN)
    }

    /// A zero or an infinity as it is, and any other class as these sizes with its sign.
    pub(super) fn resized(self, sizes: Self) -> Self {
        if matches!(self.abs(), ZERO | INF) { self } else { sizes.negated_if(self.is_negative()) }
    }

    fn is_negative(self) -> bool {
        self.intersects(Self::NEGATIVE)
    }
}

fn sum(a: FpClass, b: FpClass) -> FpClass {
    let (large, small) = if a.abs().bits() >= b.abs().bits() { (a, b) } else { (b, a) };
    let sizes = match (large.abs(), small.abs(), a.is_negative() == b.is_negative()) {
        (INF, INF, false) => NAN,
        (ZERO, ZERO, false) => return ZERO,
        (INF, ..) | (_, ZERO, _) | (NORMAL, SUB, true) => return large,
        (SUB, SUB, false) => return ZERO | FpClass::SUBNORMAL,
        (NORMAL, NORMAL, false) => return FpClass::FINITE - FpClass::NEG_ZERO,
        (NORMAL, NORMAL, true) => NORMAL | INF,
        _ => SUB | NORMAL,
    };
    sizes.negated_if(large.is_negative())
}

fn product(a: FpClass, b: FpClass) -> FpClass {
    let sizes = match (a.abs(), b.abs()) {
        (ZERO, INF) | (INF, ZERO) => NAN,
        (ZERO, _) | (_, ZERO) => ZERO,
        (INF, _) | (_, INF) => INF,
        (NORMAL, NORMAL) => ANY_SIZE,
        _ => ANY_SIZE - INF,
    };
    sizes.negated_if(a.is_negative() != b.is_negative())
}

fn quotient(a: FpClass, b: FpClass) -> FpClass {
    let sizes = match (a.abs(), b.abs()) {
        (ZERO, ZERO) | (INF, INF) => NAN,
        (ZERO, _) | (_, INF) => ZERO,
        (INF, _) | (_, ZERO) => INF,
        (SUB, _) => ANY_SIZE - INF,
        _ => ANY_SIZE,
    };
    sizes.negated_if(a.is_negative() != b.is_negative())
}

fn remainder(a: FpClass, b: FpClass) -> FpClass {
    match (a.abs(), b.abs()) {
        (INF, _) | (_, ZERO) => NAN,
        (_, INF) => a,
        _ => a.resized(ZERO | SUB | a.abs()),
    }
}
