//! Intrinsics that compute with integers.

use super::aggregate::assemble;
use super::{boolean, int, int_or_poison};
use crate::analysis::IntRange;
use crate::{BinaryOp, Flags, IntPredicate, Intrinsic, Module, Type, Value, truncate};

impl Intrinsic {
    /// Whether [`intrinsic`] has a rule for it.
    pub fn may_fold(self) -> bool {
        use Intrinsic::*;
        matches!(self, Umin | Umax | Smin | Smax | Abs | Ctpop | Ctlz | Cttz | UaddSat | UsubSat | Expect)
            || matches!(self, Bswap | Bitreverse | Fshl | Fshr | Scmp | Ucmp)
            || self.checked_operation().is_some()
    }

    /// For one such as `llvm.uadd.with.overflow`: its operation, and the flag that an overflow would break.
    pub fn checked_operation(self) -> Option<(BinaryOp, Flags)> {
        Some(match self {
            Self::SaddWithOverflow => (BinaryOp::Add, Flags::NSW),
            Self::UaddWithOverflow => (BinaryOp::Add, Flags::NUW),
            Self::SsubWithOverflow => (BinaryOp::Sub, Flags::NSW),
            Self::UsubWithOverflow => (BinaryOp::Sub, Flags::NUW),
            Self::SmulWithOverflow => (BinaryOp::Mul, Flags::NSW),
            Self::UmulWithOverflow => (BinaryOp::Mul, Flags::NUW),
            _ => return None,
        })
    }
}

/// The constant that a call with the result type `ty` gives, where all arguments are plain numbers.
pub fn intrinsic(module: &Module, intrinsic: Intrinsic, ty: Type, args: &[Value]) -> Option<Value> {
    let operand_type = module.constant_type(*args.first()?);
    let full = IntRange::of_type(module, operand_type)?;
    let (bits, arg) = (full.bits(), |index: usize| module.as_unsigned(*args.get(index)?));
    if let Some((op, flag)) = intrinsic.checked_operation() {
        let [wrapped, exact] = [Flags::empty(), flag].map(|flags| int::binary(op, flags, bits, arg(0)?, arg(1)?));
        let fields = [int_or_poison(module, operand_type, wrapped?), boolean(exact?.is_none())];
        return Some(assemble(module, ty, fields.into()));
    }
    let number = match intrinsic {
        Intrinsic::Bswap => arg(0)?.swap_bytes() >> (128 - bits),
        Intrinsic::Bitreverse => arg(0)?.reverse_bits() >> (128 - bits),
        Intrinsic::Fshl | Intrinsic::Fshr => {
            let shift = (arg(2)? % u128::from(bits)) as u32;
            let left = if intrinsic == Intrinsic::Fshl { shift } else { bits - shift };
            arg(0)?.unbounded_shl(left) | arg(1)?.unbounded_shr(bits - left)
        }
        Intrinsic::Scmp | Intrinsic::Ucmp => {
            let less = if intrinsic == Intrinsic::Scmp { IntPredicate::Slt } else { IntPredicate::Ult };
            if less.holds(bits, arg(0)?, arg(1)?) { u128::MAX } else { (arg(0) != arg(1)).into() }
        }
        _ => {
            let mut range_of = |value| Some(IntRange::single(bits, module.as_unsigned(value)?));
            full.of_intrinsic(intrinsic, args, &mut range_of)?.as_single()?
        }
    };
    Some(int_or_poison(module, ty, Some(truncate(number, IntRange::of_type(module, ty)?.bits()))))
}
