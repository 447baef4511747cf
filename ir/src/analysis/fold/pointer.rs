//! Constant addresses.

use crate::metadata::MdKind;
use crate::{
    CastOp, ConstExpr, Constant, Flags, GepStep, Global, IntPredicate, Linkage, Module, Op, Type, Value, sign_extend,
    truncate,
};

/// How many nested `getelementptr`s, and how many aliases, are looked through.
const MOST_STEPS: usize = 32;

/// The global that a constant pointer is based on, and its distance from that global's start.
///
/// Aliases are looked through where the linker can change neither them nor their targets.
pub fn base_and_offset(module: &Module, pointer: Value) -> Option<(Global, i64)> {
    let (Value::Global(global), offset) = resolve(module, pointer)? else { return None };
    Some((global, offset))
}

/// The sum of two offsets from a pointer of type `ty`.
fn add_offsets(module: &Module, ty: Type, a: i64, b: i64) -> Option<i64> {
    let bits = module.data_layout.index_bits(module.address_space(ty)?).min(128);
    sign_extend((i128::from(a) + i128::from(b)) as u128, bits).try_into().ok()
}

/// A pointer as a root that is no `getelementptr`, and an offset.
fn strip_offsets(module: &Module, mut pointer: Value) -> Option<(Value, i64)> {
    let mut offset = 0;
    for _ in 0..MOST_STEPS {
        let Some(Constant::Expr(expr)) = module.as_constant(pointer) else { return Some((pointer, offset)) };
        let (Op::Gep(source), &[base, ref indices @ ..]) = (expr.op, &*expr.operands) else {
            return Some((pointer, offset));
        };
        let step = module.data_layout.gep_offset(module, source, module.address_space(expr.ty)?, indices)?;
        (pointer, offset) = (base, add_offsets(module, expr.ty, offset, step)?);
    }
    None
}

/// [`strip_offsets`], through aliases too.
fn resolve(module: &Module, pointer: Value) -> Option<(Value, i64)> {
    let (mut root, mut offset) = strip_offsets(module, pointer)?;
    let is_final = |global: Global| !module[global].linkage.is_odr() && !is_interposable(module, global);
    for _ in 0..MOST_STEPS {
        let Value::Global(Global::Alias(alias)) = root else { break };
        let Some((Value::Global(target), more)) = strip_offsets(module, module[alias].target) else { break };
        if module[alias].is_ifunc || !is_final(alias.into()) || !is_final(target) {
            break;
        }
        (root, offset) = (target.into(), add_offsets(module, module[target].address_type, offset, more)?);
    }
    Some((root, offset))
}

/// Whether the definition that the program uses may be another, which does something else.
pub fn is_interposable(module: &Module, global: Global) -> bool {
    let header = &module[global];
    let bound_here = header.dso_local || header.linkage.is_local();
    header.linkage.is_interposable() || !bound_here && allows_interposition(module)
}

/// Whether the module's flags let the loader replace any symbol that is not `dso_local`.
fn allows_interposition(module: &Module) -> bool {
    let Some(key) = module.find_symbol("SemanticInterposition") else { return false };
    let flags = module.metadata.named_nodes(module.symbol("llvm.module.flags"));
    flags.iter().filter_map(|&flag| module.metadata.tuple(flag)).any(|flag| match *flag {
        [_, name, on] => {
            name.as_string() == Some(key) && on.as_value().and_then(|on| module.as_unsigned(on)) != Some(0)
        }
        _ => false,
    })
}

/// The size that a variable is sure to have. The definition behind a declaration is no smaller.
fn least_size(module: &Module, global: Global) -> Option<u64> {
    let header = &module[global];
    let exists = matches!(global, Global::Var(_)) && header.linkage != Linkage::ExternWeak;
    module.data_layout.alloc_size(module, header.value_type).filter(|_| exists)
}

/// Whether `offset` leads into `root`, or to its end.
fn in_bounds(module: &Module, root: Value, offset: i64) -> bool {
    let Value::Global(global) = root else { return false };
    u64::try_from(offset).is_ok_and(|offset| least_size(module, global).is_some_and(|size| offset <= size))
}

/// Whether each step of a `getelementptr` goes forwards within a variable, which keeps every promise it can make.
pub(super) fn stays_in_bounds(module: &Module, expr: &ConstExpr) -> bool {
    let check = || {
        let (Op::Gep(source), &[base, ref indices @ ..]) = (expr.op, &*expr.operands) else { return None };
        let (root, start) = resolve(module, base)?;
        let end = module.data_layout.gep_steps(module, source, indices).try_fold(start, |offset, step| {
            let bytes = match step? {
                GepStep::Field(bytes) => bytes,
                GepStep::Scaled(index, stride) => u64::try_from(module.as_signed(index)?).ok()?.checked_mul(stride)?,
            };
            offset.checked_add_unsigned(bytes)
        })?;
        Some(in_bounds(module, root, start) && in_bounds(module, root, end))
    };
    check() == Some(true)
}

/// One step of bytes from the root. Its flags depend only on where it leads, so equal addresses are one constant.
pub(super) fn gep(module: &Module, source: Type, ty: Type, base: Value, indices: &[Value]) -> Option<Value> {
    let space = module.address_space(ty)?;
    let (root, start) = strip_offsets(module, base)?;
    let offset = add_offsets(module, ty, start, module.data_layout.gep_offset(module, source, space, indices)?)?;
    if matches!(module.as_constant(root), Some(Constant::Undef(_))) {
        return None;
    }
    if offset == 0 {
        return Some(root);
    }
    let flags = if in_bounds(module, root, offset) { Flags::INBOUNDS | Flags::NUW } else { Flags::empty() };
    let index = module.int(module.int_type(module.data_layout.index_bits(space)), offset.into());
    Some(expression(module, Op::Gep(Type::I8), flags, ty, &[root, index]))
}

fn expression(module: &Module, op: Op, flags: Flags, ty: Type, operands: &[Value]) -> Value {
    module.constant(Constant::Expr(Box::new(ConstExpr { op, flags, ty, operands: operands.into(), in_range: None })))
}

/// The width of a pointer type whose values are plain numbers.
fn integral_bits(module: &Module, ty: Type) -> Option<u32> {
    let space = module.address_space(ty).filter(|&space| !module.data_layout.is_non_integral(space))?;
    Some(module.data_layout.pointer_bits(space)).filter(|&bits| bits <= 128)
}

/// The number that a pointer is, if it is built from null or from an integer.
fn numeric(module: &Module, (root, offset): (Value, i64)) -> Option<u128> {
    let constant = module.as_constant(root)?;
    let start = match constant {
        Constant::Null(_) => 0,
        Constant::Expr(expr) if expr.op == Op::Cast(CastOp::IntToPtr) => module.as_unsigned(expr.operands[0])?,
        _ => return None,
    };
    Some(truncate(start.wrapping_add_signed(offset.into()), integral_bits(module, constant.ty())?))
}

/// Only casts of numbers and globals make expressions, so that folding results again cannot nest them without end.
pub(super) fn cast(module: &Module, op: CastOp, value: Value, to: Type) -> Option<Value> {
    match op {
        CastOp::IntToPtr => {
            let bits = integral_bits(module, to)?;
            Some(match truncate(module.as_unsigned(value)?, bits) {
                0 => module.zero(to),
                address => {
                    let address = module.constant(Constant::Int(module.int_type(bits), address));
                    expression(module, Op::Cast(op), Flags::empty(), to, &[address])
                }
            })
        }
        CastOp::AddrSpaceCast => {
            matches!(value, Value::Global(_)).then(|| expression(module, Op::Cast(op), Flags::empty(), to, &[value]))
        }
        _ => {
            let bits = module.int_bits(to).filter(|&bits| bits <= 128)?;
            Some(module.constant(Constant::Int(to, truncate(numeric(module, strip_offsets(module, value)?)?, bits))))
        }
    }
}

pub(super) fn compare(module: &Module, predicate: IntPredicate, left: Value, right: Value) -> Option<bool> {
    let ty = module.constant_type(left);
    let (a, b) = (resolve(module, left)?, resolve(module, right)?);
    if let (Some(a), Some(b)) = (numeric(module, a), numeric(module, b)) {
        return Some(predicate.holds(integral_bits(module, ty)?, a, b));
    }
    let is_equality = matches!(predicate, IntPredicate::Eq | IntPredicate::Ne);
    if a.0 == b.0 && matches!(module.as_constant(a.0), None | Some(Constant::Null(_))) {
        // No object wraps around the end of memory, but one may straddle the middle.
        let ordered = !predicate.is_signed() && in_bounds(module, a.0, a.1) && in_bounds(module, b.0, b.1);
        return (is_equality || a.1 == b.1 || ordered).then(|| predicate.holds(128, a.1 as u128, b.1 as u128));
    }
    match (a, b) {
        ((Value::Global(global), offset), (Value::NULL, 0)) if !predicate.is_signed() => {
            is_not_null(module, global, offset).then(|| predicate.holds(2, 1, 0))
        }
        ((Value::NULL, 0), (Value::Global(_), _)) => compare(module, predicate.swapped(), right, left),
        ((Value::Global(a), a_offset), (Value::Global(b), b_offset)) if is_equality => {
            // Another module's copy of an `_odr` global may be an alias of any symbol that it can name.
            let (first, second) = (module[a].linkage, module[b].linkage);
            let apart = first.is_local() || second.is_local() || !first.is_odr() && !second.is_odr();
            (apart && owns_address(module, a, a_offset) && owns_address(module, b, b_offset))
                .then_some(predicate == IntPredicate::Ne)
        }
        _ => None,
    }
}

fn is_not_null(module: &Module, global: Global, offset: i64) -> bool {
    let header = &module[global];
    !matches!(global, Global::Alias(_))
        && header.linkage != Linkage::ExternWeak
        && header.attachments.get(MdKind::ABSOLUTE_SYMBOL).is_none()
        && (offset == 0 || in_bounds(module, global.into(), offset))
}

/// Whether an address lies within a definition that is merged with no other. A declaration may be an alias.
fn owns_address(module: &Module, global: Global, offset: i64) -> bool {
    let inside = match global {
        Global::Func(func) => module[func].body.is_some() && offset == 0,
        Global::Var(var) => {
            let before_end = |offset| least_size(module, global).is_some_and(|size| offset < size);
            module[var].initializer.is_some() && u64::try_from(offset).is_ok_and(before_end)
        }
        Global::Alias(_) => false,
    };
    inside && module[global].unnamed_addr.is_none() && !is_interposable(module, global)
}
