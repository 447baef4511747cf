//! Loads from constant memory.

use super::aggregate::member;
use super::pointer::{base_and_offset, is_interposable};
use crate::{Constant, FloatKind, Global, Linkage, Module, Type, TypeKind, Value, Var};

/// What a load of `ty` through a constant pointer gives, if it points into a `constant` variable whose
/// initializer is sure to be the one that the program sees. The load must not be volatile.
pub fn load(module: &Module, pointer: Value, ty: Type) -> Option<Value> {
    let (Global::Var(var), offset) = base_and_offset(module, pointer)? else { return None };
    read_constant(module, constant_contents(module, var)?, offset.try_into().ok()?, ty)
}

/// The initializer of a `constant` variable, if it is sure to be the one that the program sees.
pub fn constant_contents(module: &Module, var: Var) -> Option<Value> {
    let variable = &module[var];
    let definitive = variable.constant
        && !variable.externally_initialized
        && variable.header.linkage != Linkage::Appending
        && !is_interposable(module, var.into());
    variable.initializer.filter(|_| definitive)
}

/// What a load of `ty` gives, `offset` bytes into memory that holds the constant `aggregate`.
///
/// The answer is `undef` or poison where all that is read lies in such a member. It is `None` for a load that
/// leaves the constant, or that takes in padding or part of an address.
pub fn read_constant(module: &Module, aggregate: Value, offset: u64, ty: Type) -> Option<Value> {
    let layout = &module.data_layout;
    let size = layout.store_size(module, ty)?;
    if offset.checked_add(size)? > layout.store_size(module, module.constant_type(aggregate))? {
        return None;
    }
    let (value, offset) = narrow(module, aggregate, offset, size, Some(ty));
    if module.constant_type(value) == ty {
        return Some(value);
    }
    match (module.as_constant(value)?, &module[ty]) {
        (_, TypeKind::X86Amx | TypeKind::Target { .. }) => return None,
        (Constant::Zero(_), _) => return Some(module.zero(ty)),
        (Constant::Undef(_), _) => return Some(module.undef(ty)),
        (Constant::Poison(_), _) => return Some(module.poison(ty)),
        _ => {}
    }
    let size = plain_bytes(module, ty)?;
    let bits = (0..size).try_fold(0, |bits, at| {
        Some(bits | u128::from(byte_at(module, value, offset + at)?) << shift_of_byte(module, at, size))
    })?;
    match module[ty] {
        TypeKind::Int(_) => Some(module.constant(Constant::Int(ty, bits))),
        TypeKind::Float(_) => Some(module.constant(Constant::Float(ty, bits))),
        _ => (bits == 0).then(|| module.zero(ty)),
    }
}

/// The innermost part of `value` that holds `size` bytes at `offset`, and the offset within it.
/// The search stops early at a part of the type `wanted`, and at one that is the same throughout.
fn narrow(module: &Module, mut value: Value, mut offset: u64, size: u64, wanted: Option<Type>) -> (Value, u64) {
    let layout = &module.data_layout;
    let step = |value, offset: u64| {
        let (Constant::Aggregate(ty, _) | Constant::Splat(ty, _)) = *module.as_constant(value)? else { return None };
        let (index, start) = match module[ty] {
            _ if Some(ty) == wanted => return None,
            TypeKind::Vector { element, .. } => {
                let stride = plain_bytes(module, element)?;
                (offset / stride, offset - offset % stride)
            }
            _ => layout.field_at(module, ty, offset)?,
        };
        let inner = member(module, value, index)?;
        let fits = offset - start + size <= layout.store_size(module, module.constant_type(inner))?;
        fits.then_some((inner, offset - start))
    };
    while let Some(inner) = step(value, offset) {
        (value, offset) = inner;
    }
    (value, offset)
}

fn byte_at(module: &Module, value: Value, offset: u64) -> Option<u8> {
    let (value, offset) = narrow(module, value, offset, 1, None);
    match *module.as_constant(value)? {
        Constant::Bytes(_, ref bytes) => bytes.get(usize::try_from(offset).ok()?).copied(),
        Constant::Int(ty, bits) | Constant::Float(ty, bits) => {
            Some((bits >> shift_of_byte(module, offset, plain_bytes(module, ty)?)) as u8)
        }
        Constant::Null(ty) => plain_bytes(module, ty).map(|_| 0),
        Constant::Zero(_) => Some(0),
        _ => None,
    }
}

/// The size of a scalar of at most 16 bytes whose bits are exactly those of its bytes.
fn plain_bytes(module: &Module, ty: Type) -> Option<u64> {
    let bits = match module[ty] {
        TypeKind::Int(bits) => bits,
        TypeKind::Float(kind) if kind != FloatKind::PpcFp128 => kind.bits(),
        TypeKind::Ptr(space) if !module.data_layout.is_non_integral(space) => module.data_layout.pointer_bits(space),
        _ => return None,
    };
    (bits <= 128 && bits.is_multiple_of(8)).then_some(u64::from(bits / 8))
}

/// Where the byte at address `at` stands in a number of `size` bytes.
fn shift_of_byte(module: &Module, at: u64, size: u64) -> u64 {
    8 * if module.data_layout.is_big_endian() { size - 1 - at } else { at }
}
