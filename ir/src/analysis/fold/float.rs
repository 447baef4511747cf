//! Floating-point numbers.
//!
//! NaN payloads vary by target, and subnormals act as zeros under `"denormal-fp-math"`, so neither is folded.

use std::cmp::Ordering;

use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert, Round, Status, StatusAnd};

use super::int_or_poison;
use crate::{BinaryOp, CastOp, Constant, Flags, FloatKind, FloatPredicate, Module, Type, TypeKind, Value, truncate};

/// Evaluates `$body` with `$format` as the format of the type `$ty`. `ppc_fp128` is no IEEE format, and gives `None`.
macro_rules! in_format {
    ($module:expr, $ty:expr, $format:ident => $body:expr) => {
        in_format!(@each $module[$ty], $format, $body, Half Half, BFloat BFloat, Float Single, Double Double,
            X86Fp80 X87DoubleExtended, Fp128 Quad)
    };
    (@each $kind:expr, $format:ident, $body:expr, $($name:ident $real:ident),*) => {
        match $kind {
            $(TypeKind::Float(FloatKind::$name) => {
                type $format = $real;
                $body
            })*
            _ => None,
        }
    };
}

/// `number`, if it means the same on every target and under these flags.
fn ordinary<F: Float>(number: F, flags: Flags) -> Option<F> {
    let special = number.is_nan()
        || number.is_denormal()
        || number.is_infinite() && flags.contains(Flags::NINF)
        || number.is_zero() && flags.contains(Flags::NSZ);
    (!special).then_some(number)
}

fn read<F: Float>(module: &Module, value: Value, flags: Flags) -> Option<F> {
    let Constant::Float(_, bits) = *module.as_constant(value)? else { return None };
    // `x86_fp80` has encodings that no operation makes.
    ordinary(F::from_bits(bits), flags).filter(|number| number.to_bits() == bits)
}

fn write<F: Float>(module: &Module, ty: Type, result: StatusAnd<F>, flags: Flags) -> Option<Value> {
    let number = ordinary(result.value, flags).filter(|_| !result.status.contains(Status::UNDERFLOW))?;
    Some(module.constant(Constant::Float(ty, number.to_bits())))
}

/// Whether passing `value` on under these flags leaves it as it is.
pub(super) fn ignores_flags(module: &Module, flags: Flags, value: Value) -> bool {
    !flags.intersects(Flags::FAST)
        || in_format!(module, module.constant_type(value), F => read::<F>(module, value, flags).map(drop)).is_some()
}

pub(super) fn binary(module: &Module, op: BinaryOp, flags: Flags, left: Value, right: Value) -> Option<Value> {
    if flags.intersects(Flags::REWRITING) {
        return None;
    }
    let ty = module.constant_type(left);
    in_format!(module, ty, F => write(module, ty, compute::<F>(op, read(module, left, flags)?, read(module, right, flags)?)?, flags))
}

fn compute<F: Float>(op: BinaryOp, left: F, right: F) -> Option<StatusAnd<F>> {
    match op {
        BinaryOp::FAdd => Some(left + right),
        BinaryOp::FSub => Some(left - right),
        BinaryOp::FMul => Some(left * right),
        BinaryOp::FDiv => Some(left / right),
        BinaryOp::FRem => Some(left.c_fmod(right)),
        _ => None,
    }
}

pub(super) fn negate(module: &Module, flags: Flags, value: Value) -> Option<Value> {
    let ty = module.constant_type(value);
    in_format!(module, ty, F => write(module, ty, Status::OK.and(-read::<F>(module, value, flags)?), flags))
}

pub(super) fn compare(module: &Module, test: FloatPredicate, flags: Flags, left: Value, right: Value) -> Option<bool> {
    // No comparison tells the two zeros apart.
    let (ty, flags) = (module.constant_type(left), flags - Flags::NSZ);
    let order = in_format!(module, ty, F => read::<F>(module, left, flags)?.partial_cmp(&read(module, right, flags)?));
    let accepted = match order? {
        Ordering::Equal => FloatPredicate::Oeq,
        Ordering::Greater => FloatPredicate::Ogt,
        Ordering::Less => FloatPredicate::Olt,
    };
    Some(test as u8 & accepted as u8 != 0)
}

/// Any cast from or to a floating-point type.
pub(super) fn cast(module: &Module, op: CastOp, flags: Flags, value: Value, to: Type) -> Option<Value> {
    let from = module.constant_type(value);
    match op {
        CastOp::FpTrunc | CastOp::FpExt if !flags.intersects(Flags::REWRITING) => {
            // Every other format fits in this one exactly, so the value is rounded once.
            let wide: Quad =
                in_format!(module, from, F => Some(read::<F>(module, value, flags)?.convert(&mut false).value))?;
            in_format!(module, to, F => write::<F>(module, to, wide.convert(&mut false), flags))
        }
        CastOp::FpToSi | CastOp::FpToUi => {
            let bits = module.int_bits(to).filter(|&bits| bits <= 128)?;
            let number = in_format!(module, from, F => Some(to_int::<F>(read(module, value, flags)?, op, bits)))?;
            Some(int_or_poison(module, to, number))
        }
        CastOp::UiToFp if flags.contains(Flags::NNEG) && module.as_signed(value)? < 0 => Some(module.poison(to)),
        CastOp::UiToFp => {
            in_format!(module, to, F => write(module, to, F::from_u128(module.as_unsigned(value)?), flags))
        }
        CastOp::SiToFp => in_format!(module, to, F => write(module, to, F::from_i128(module.as_signed(value)?), flags)),
        CastOp::BitCast => {
            let bits = match module.as_unsigned(value) {
                Some(bits) => bits,
                None => in_format!(module, from, F => read::<F>(module, value, flags).map(F::to_bits))?,
            };
            if module.int_bits(to).is_some() {
                return Some(module.constant(Constant::Int(to, bits)));
            }
            let result = in_format!(module, to, F => ordinary(F::from_bits(bits), flags).map(F::to_bits));
            (result == Some(bits)).then(|| module.constant(Constant::Float(to, bits)))
        }
        _ => None,
    }
}

/// `None`, for poison, if the whole part does not fit.
fn to_int<F: Float>(number: F, op: CastOp, bits: u32) -> Option<u128> {
    let magnitude = number.abs().to_u128_r(128, Round::TowardZero, &mut false);
    let most = match (op == CastOp::FpToSi, number.is_negative()) {
        (true, negative) => (1 << (bits - 1)) - u128::from(!negative),
        (false, true) => 0,
        (false, false) => truncate(u128::MAX, bits),
    };
    let fits = !magnitude.status.contains(Status::INVALID_OP) && magnitude.value <= most;
    fits.then(|| truncate(if number.is_negative() { magnitude.value.wrapping_neg() } else { magnitude.value }, bits))
}
