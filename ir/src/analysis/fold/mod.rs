//! Constant folding.
//!
//! An answer is what the operation gives, or else a value that it may be replaced with: where the operation
//! would give poison, [`absorb`] and the folding of addresses may name an ordinary value. `None` means unknown.
//! Operands must fit their operation, as they do in a verified module.
//!
//! ```
//! use surmise_ir::analysis::fold::fold;
//! use surmise_ir::{BinaryOp, Flags, Module, Op, Type};
//!
//! let module = Module::new();
//! let (add, operands) = (Op::Binary(BinaryOp::Add), [module.int(Type::I8, 127), module.int(Type::I8, 1)]);
//! assert_eq!(fold(&module, &add, Flags::empty(), Type::I8, &operands), Some(module.int(Type::I8, -128)));
//! assert_eq!(fold(&module, &add, Flags::NSW, Type::I8, &operands), Some(module.poison(Type::I8)));
//! ```

mod aggregate;
mod float;
pub(super) mod int;
mod intrinsics;
mod memory;
mod pointer;
mod vector;

pub use aggregate::member;
pub use intrinsics::intrinsic;
pub use memory::{constant_contents, load, read_constant};
pub use pointer::{base_and_offset, is_interposable};
use rustc_hash::FxHashSet;

use crate::{BinaryOp, CastOp, Constant, Flags, FloatPredicate, IntPredicate, Module, Op, Type, Value, truncate};

/// The constant that an operation with the result type `ty` gives for constant operands.
///
/// `None` also for an `undef` operand, for undefined behavior such as a division by zero, and for floating-point
/// results that depend on the target or on fast-math flags.
pub fn fold(module: &Module, op: &Op, flags: Flags, ty: Type, operands: &[Value]) -> Option<Value> {
    let mut poisoned = false;
    for &operand in operands {
        match module.as_constant(operand) {
            Some(Constant::Undef(_)) => return None,
            Some(Constant::Poison(_)) => poisoned = true,
            _ if !operand.is_constant() => return None,
            _ => {}
        }
    }
    match (*op, operands) {
        (Op::Freeze, &[value]) => is_well_defined(module, value).then_some(value),
        (Op::InsertElement | Op::ShuffleVector, _) => vector::lanewise(module, op, flags, ty, operands),
        (Op::Select, &[condition, then, otherwise]) => {
            let chosen = match condition {
                Value::TRUE => then,
                Value::FALSE => otherwise,
                _ => return is_poison(module, condition).then(|| module.poison(ty)),
            };
            float::ignores_flags(module, flags, chosen).then_some(chosen)
        }
        (Op::InsertValue(path), &[aggregate, value]) => aggregate::insert(module, aggregate, &module[path], value),
        (Op::ExtractValue(path), &[aggregate]) => {
            module[path].iter().try_fold(aggregate, |value, &index| aggregate::member(module, value, index.into()))
        }
        (Op::Binary(op), &[_, divisor]) if poisoned && divides(op) => {
            // Poison may stand for the least number, which overflows a signed division by -1.
            let divisor = module.as_signed(divisor)?;
            let signed = matches!(op, BinaryOp::SDiv | BinaryOp::SRem);
            (divisor != 0 && !(signed && divisor == -1)).then(|| module.poison(ty))
        }
        _ if poisoned => propagates_poison(op).then(|| module.poison(ty)),
        (Op::Cast(CastOp::BitCast), &[value]) => cast(module, CastOp::BitCast, flags, value, ty),
        (Op::Binary(_) | Op::FNeg | Op::ICmp(_) | Op::FCmp(_) | Op::Cast(_), _) if module.lanes(ty).is_some() => {
            vector::lanewise(module, op, flags, ty, operands)
        }
        (Op::Binary(op), &[left, right]) if op.is_float() => float::binary(module, op, flags, left, right),
        (Op::Binary(op), &[left, right]) => {
            let (left, right) = (module.as_unsigned(left)?, module.as_unsigned(right)?);
            Some(int_or_poison(module, ty, int::binary(op, flags, module.int_bits(ty)?, left, right)?))
        }
        (Op::FNeg, &[value]) => float::negate(module, flags, value),
        (Op::FCmp(predicate), &[left, right]) => float::compare(module, predicate, flags, left, right).map(boolean),
        (Op::ICmp(predicate), &[left, right]) => {
            let Some(bits) = module.int_bits(module.constant_type(left)) else {
                return pointer::compare(module, predicate, left, right).map(boolean);
            };
            let (left, right) = (module.as_unsigned(left)?, module.as_unsigned(right)?);
            let broken = flags.contains(Flags::SAMESIGN) && (left ^ right) >> (bits - 1) != 0;
            Some(if broken { module.poison(ty) } else { boolean(predicate.holds(bits, left, right)) })
        }
        (Op::Cast(op), &[value]) => cast(module, op, flags, value, ty),
        (Op::Gep(source), &[base, ref indices @ ..]) => pointer::gep(module, source, ty, base, indices),
        (Op::ExtractElement, &[vector, index]) => {
            let ((len, scalable), index) = (module.lanes(module.constant_type(vector))?, module.as_unsigned(index)?);
            match index < len.into() {
                true => aggregate::member(module, vector, index as u64),
                false => (!scalable).then(|| module.poison(ty)),
            }
        }
        _ => None,
    }
}

fn cast(module: &Module, op: CastOp, flags: Flags, value: Value, to: Type) -> Option<Value> {
    let from = module.constant_type(value);
    match op {
        CastOp::BitCast if from == to => Some(value),
        CastOp::Trunc | CastOp::ZExt | CastOp::SExt => {
            let bits = module.int_bits(to).filter(|&bits| bits <= 128)?;
            let number = module.as_unsigned(value)?;
            Some(int_or_poison(module, to, int::cast(op, flags, module.int_bits(from)?, bits, number)))
        }
        CastOp::PtrToInt | CastOp::PtrToAddr | CastOp::IntToPtr | CastOp::AddrSpaceCast => {
            pointer::cast(module, op, value, to)
        }
        _ => float::cast(module, op, flags, value, to),
    }
}

/// The result that the constant `operand` at `index` forces on an operation, whatever the other operand is.
pub fn absorb(module: &Module, op: &Op, ty: Type, index: usize, operand: Value) -> Option<Value> {
    use BinaryOp::*;
    let (bits, number) = match (*op, module.as_constant(operand)?) {
        (Op::Binary(op), Constant::Poison(_)) if divides(op) => return None,
        (Op::Select, Constant::Poison(_)) => return (index == 0).then(|| module.poison(ty)),
        (_, Constant::Poison(_)) => return propagates_poison(op).then(|| module.poison(ty)),
        (Op::FCmp(FloatPredicate::True), _) if ty == Type::I1 => return Some(Value::TRUE),
        (Op::FCmp(FloatPredicate::False), _) if ty == Type::I1 => return Some(Value::FALSE),
        (_, &Constant::Int(ty, number)) => (module.int_bits(ty)?, number),
        // Null is the least address at any width.
        (Op::ICmp(predicate), Constant::Null(_)) if !predicate.is_signed() => (64, 0),
        _ => return None,
    };
    let ones = truncate(u128::MAX, bits);
    match (*op, index, number) {
        (Op::Binary(And | Mul), _, 0) | (Op::Binary(Shl | LShr | AShr | UDiv | SDiv | URem | SRem), 0, 0) => {
            Some(operand)
        }
        (Op::Binary(Or), ..) | (Op::Binary(AShr), 0, _) if number == ones => Some(operand),
        (Op::Binary(URem | SRem), 1, 1) => Some(module.zero(ty)),
        (Op::Binary(SRem), 1, _) if number == ones => Some(module.zero(ty)),
        (Op::Binary(Shl | LShr | AShr), 1, _) if number >= bits.into() => Some(module.poison(ty)),
        (Op::ICmp(predicate), ..) if !matches!(predicate, IntPredicate::Eq | IntPredicate::Ne) => {
            // An order that gives one answer at both ends gives it everywhere.
            let predicate = if index == 0 { predicate } else { predicate.swapped() };
            let least = if predicate.is_signed() { 1 << (bits - 1) } else { 0 };
            let answer = predicate.holds(bits, number, least);
            (answer == predicate.holds(bits, number, least ^ ones)).then_some(boolean(answer))
        }
        _ => None,
    }
}

/// Whether `constant` has no `undef` or poison anywhere in it, nor an expression that may give poison.
pub fn is_well_defined(module: &Module, constant: Value) -> bool {
    let (mut pending, mut seen) = (Vec::new(), FxHashSet::default());
    let mut next = Some(constant);
    while let Some(value) = next {
        match module.as_constant(value) {
            None if !value.is_constant() => return false,
            Some(Constant::Undef(_) | Constant::Poison(_)) => return false,
            Some(Constant::Expr(expr)) => {
                let harmless = match expr.op {
                    Op::Gep(_) => expr.flags.is_empty() || pointer::stays_in_bounds(module, expr),
                    Op::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Xor) => expr.flags.is_empty(),
                    Op::Cast(CastOp::FpToSi | CastOp::FpToUi | CastOp::AddrSpaceCast) => false,
                    Op::Cast(_) => expr.flags.is_empty(),
                    _ => false,
                };
                if !harmless {
                    return false;
                }
            }
            _ => {}
        }
        let parts = module.as_constant(value).into_iter().flat_map(Constant::parts);
        pending.extend(
            parts.filter(|&part| {
                !matches!(module.as_constant(part), None | Some(Constant::Int(..))) && seen.insert(part)
            }),
        );
        next = pending.pop();
    }
    true
}

/// Whether any operand that is poison as a whole makes the whole result poison.
fn propagates_poison(op: &Op) -> bool {
    use Op::*;
    matches!(op, Binary(_) | FNeg | Cast(_) | ICmp(_) | FCmp(_) | Gep(_) | ExtractElement | ExtractValue(_))
}

fn divides(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::URem | BinaryOp::SRem)
}

fn is_poison(module: &Module, value: Value) -> bool {
    matches!(module.as_constant(value), Some(Constant::Poison(_)))
}

fn boolean(value: bool) -> Value {
    if value { Value::TRUE } else { Value::FALSE }
}

fn int_or_poison(module: &Module, ty: Type, number: Option<u128>) -> Value {
    module.constant(number.map_or(Constant::Poison(ty), |number| Constant::Int(ty, number)))
}
