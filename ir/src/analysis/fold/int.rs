//! Integers of 1 to 128 bits, held zero-extended. `None` stands for poison.

use crate::{BinaryOp, CastOp, Flags, IntPredicate, sign_extend, truncate};

/// The outer `None` is undefined behavior.
pub(in crate::analysis) fn binary(op: BinaryOp, flags: Flags, bits: u32, a: u128, b: u128) -> Option<Option<u128>> {
    let (sa, sb) = (sign_extend(a, bits), sign_extend(b, bits));
    let keeps = |flag, promise: bool| promise || !flags.contains(flag);
    // `unsigned` and `signed` are the results without wrapping, where 128 bits hold them.
    let wrapping = |wrapped: u128, unsigned: Option<u128>, signed: Option<i128>| {
        let fits = (unsigned == Some(truncate(wrapped, bits)), signed == Some(sign_extend(wrapped, bits)));
        (wrapped, keeps(Flags::NUW, fits.0) && keeps(Flags::NSW, fits.1))
    };
    let (result, defined) = match op {
        BinaryOp::Add => wrapping(a.wrapping_add(b), a.checked_add(b), sa.checked_add(sb)),
        BinaryOp::Sub => wrapping(a.wrapping_sub(b), a.checked_sub(b), sa.checked_sub(sb)),
        BinaryOp::Mul => wrapping(a.wrapping_mul(b), a.checked_mul(b), sa.checked_mul(sb)),
        BinaryOp::UDiv => (a.checked_div(b)?, keeps(Flags::EXACT, a.is_multiple_of(b))),
        BinaryOp::URem => (a.checked_rem(b)?, true),
        BinaryOp::SDiv | BinaryOp::SRem if sb == 0 || sb == -1 && a == 1 << (bits - 1) => return None,
        BinaryOp::SDiv => ((sa / sb) as u128, keeps(Flags::EXACT, sa % sb == 0)),
        BinaryOp::SRem => ((sa % sb) as u128, true),
        BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr if b >= bits.into() => (0, false),
        BinaryOp::Shl => {
            let shifted = truncate(a << b, bits);
            (shifted, keeps(Flags::NUW, shifted >> b == a) && keeps(Flags::NSW, sign_extend(shifted, bits) >> b == sa))
        }
        BinaryOp::LShr => (a >> b, keeps(Flags::EXACT, a >> b << b == a)),
        BinaryOp::AShr => ((sa >> b) as u128, keeps(Flags::EXACT, a >> b << b == a)),
        BinaryOp::And => (a & b, true),
        BinaryOp::Or => (a | b, keeps(Flags::DISJOINT, a & b == 0)),
        BinaryOp::Xor => (a ^ b, true),
        BinaryOp::FAdd | BinaryOp::FSub | BinaryOp::FMul | BinaryOp::FDiv | BinaryOp::FRem => return None,
    };
    Some(defined.then(|| truncate(result, bits)))
}

/// `trunc`, `zext` or `sext`.
pub(in crate::analysis) fn cast(op: CastOp, flags: Flags, from: u32, to: u32, number: u128) -> Option<u128> {
    let signed = sign_extend(number, from);
    let result = truncate(if op == CastOp::SExt { signed as u128 } else { number }, to);
    let broken = flags.contains(Flags::NUW) && result != number
        || flags.intersects(Flags::NSW | Flags::NNEG) && sign_extend(result, to) != signed;
    (!broken).then_some(result)
}

impl IntPredicate {
    /// Whether the comparison reads its operands as signed.
    pub fn is_signed(self) -> bool {
        matches!(self, Self::Sgt | Self::Sge | Self::Slt | Self::Sle)
    }

    /// The comparison that gives the same answer for exchanged operands.
    pub fn swapped(self) -> Self {
        match self {
            Self::Eq | Self::Ne => self,
            Self::Ugt => Self::Ult,
            Self::Uge => Self::Ule,
            Self::Ult => Self::Ugt,
            Self::Ule => Self::Uge,
            Self::Sgt => Self::Slt,
            Self::Sge => Self::Sle,
            Self::Slt => Self::Sgt,
            Self::Sle => Self::Sge,
        }
    }

    /// The comparison that gives the opposite answer.
    pub fn inverse(self) -> Self {
        match self {
            Self::Eq => Self::Ne,
            Self::Ne => Self::Eq,
            Self::Ugt => Self::Ule,
            Self::Uge => Self::Ult,
            Self::Ult => Self::Uge,
            Self::Ule => Self::Ugt,
            Self::Sgt => Self::Sle,
            Self::Sge => Self::Slt,
            Self::Slt => Self::Sge,
            Self::Sle => Self::Sgt,
        }
    }

    /// The answer for two zero-extended numbers of `bits` bits.
    pub fn holds(self, bits: u32, left: u128, right: u128) -> bool {
        let order =
            if self.is_signed() { sign_extend(left, bits).cmp(&sign_extend(right, bits)) } else { left.cmp(&right) };
        match self {
            Self::Eq => order.is_eq(),
            Self::Ne => order.is_ne(),
            Self::Ugt | Self::Sgt => order.is_gt(),
            Self::Uge | Self::Sge => order.is_ge(),
            Self::Ult | Self::Slt => order.is_lt(),
            Self::Ule | Self::Sle => order.is_le(),
        }
    }
}
