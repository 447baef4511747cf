//! The members of constant structs, arrays and vectors.

use super::is_poison;
use crate::{Constant, Module, Type, TypeKind, Value};

/// An insertion copies each aggregate on its path, so it is folded only where these have this many members in all.
const MOST_COPIED: u64 = 256;

/// The member at `index`, which must be in range.
pub fn member(module: &Module, aggregate: Value, index: u64) -> Option<Value> {
    let member_type = |ty| match module[ty] {
        TypeKind::Vector { element, .. } => Some(element),
        _ => module.member_type(ty, index),
    };
    match module.as_constant(aggregate)? {
        Constant::Aggregate(_, members) => members.get(usize::try_from(index).ok()?).copied(),
        Constant::Bytes(_, bytes) => Some(module.int(Type::I8, (*bytes.get(usize::try_from(index).ok()?)?).into())),
        &Constant::Splat(_, lane) => Some(lane),
        &Constant::Zero(ty) => Some(module.zero(member_type(ty)?)),
        &Constant::Undef(ty) => Some(module.undef(member_type(ty)?)),
        &Constant::Poison(ty) => Some(module.poison(member_type(ty)?)),
        _ => None,
    }
}

pub(super) fn insert(module: &Module, aggregate: Value, path: &[u32], value: Value) -> Option<Value> {
    let (mut levels, mut current, mut budget) = (Vec::new(), aggregate, MOST_COPIED);
    for &index in path {
        let ty = module.constant_type(current);
        let len = match module[ty] {
            TypeKind::Array { len, .. } => len,
            _ => module.struct_body(ty)?.fields.len() as u64,
        };
        budget = budget.checked_sub(len)?;
        let members = (0..len).map(|index| member(module, current, index)).collect::<Option<Box<[_]>>>()?;
        current = *members.get(index as usize)?;
        levels.push((ty, members, index));
    }
    Some(levels.into_iter().rev().fold(value, |inner, (ty, mut members, index)| {
        members[index as usize] = inner;
        assemble(module, ty, members)
    }))
}

/// An aggregate in its shortest form, so that equal ones are more often the same constant.
pub(super) fn assemble(module: &Module, ty: Type, members: Box<[Value]>) -> Value {
    let is_zero = |&member| {
        let constant = module.as_constant(member);
        matches!(constant, Some(Constant::Int(_, 0) | Constant::Float(_, 0) | Constant::Null(_) | Constant::Zero(_)))
    };
    if members.iter().all(is_zero) {
        module.zero(ty)
    } else if members.iter().all(|&member| is_poison(module, member)) {
        module.poison(ty)
    } else {
        module.constant(Constant::Aggregate(ty, members))
    }
}
