//! Turns calls to an old declaration into calls to the new one.

use super::{Change, Plan, body, body_mut, debug, lifetime};
use crate::metadata::MdKind;
use crate::{Align, Attr, AttrList, AttrValue, Body, Call, Flags, Func, Inst, Module, Op, Pool, Slot, Type, Value};

/// Carries out a plan. Returns `None` if a call to the old declaration may be left.
pub(super) fn apply(module: &mut Module, plan: &Plan, calls: &[(Func, Inst)]) -> Option<()> {
    let keeps_calls = matches!(plan.change, Change::Mangling | Change::Name);
    if !keeps_calls && !calls.iter().all(|&(caller, call)| matches!(body(module, caller)[call].op, Op::Call(_))) {
        return None;
    }
    match plan.change {
        Change::Record(record) => return debug::replace(module, record, calls),
        Change::Lifetime => return lifetime::replace(module, plan, calls),
        _ => {}
    }
    let new = module.declare_intrinsic(&plan.name, plan.ty)?;
    if matches!(plan.change, Change::Mangling) {
        module[new].conv = module[plan.old].conv;
    }
    for &(caller, inst) in calls {
        if keeps_calls {
            let operands = body_mut(module, caller).operands_mut(inst);
            *operands.iter_mut().rfind(|operand| **operand == plan.old.into())? = new.into();
        } else {
            rewrite(module, plan, caller, inst, new)?;
        }
    }
    Some(())
}

fn rewrite(module: &mut Module, plan: &Plan, caller: Func, inst: Inst, new: Func) -> Option<()> {
    let old_body = body(module, caller);
    let site = old_body.call_site(module, inst)?;
    let (mut call, mut args) = (Call::plain(plan.ty), site.args.to_vec());
    match plan.change {
        Change::MoreOperands => {
            args.extend(module.signature(plan.ty).params.get(args.len()..)?.iter().map(|&ty| module.zero(ty)));
        }
        Change::MemoryAlign => {
            let align = stated_align(module, args.remove(3))?;
            let mut list = module[site.call.attrs].clone();
            if list.params.len() > 3 {
                list.params.remove(3);
            }
            call.attrs = module.attr_list(list);
            for pointer in (0..2).filter(|&at| module.is_ptr(module.type_of(old_body, args[at]))) {
                call.attrs = with_align(module, call.attrs, pointer, align);
            }
        }
        Change::MaskedAlign(pointer) => {
            let data = if pointer == 0 { old_body[inst].ty } else { module.type_of(old_body, args[0]) };
            // A gather or scatter may leave the alignment to the data layout.
            let natural = module.lanes(module.type_of(old_body, args[pointer]));
            let natural = natural.map(|_| module.data_layout.abi_align(module, module.scalar_type(data)));
            let align = stated_align(module, args.remove(pointer + 1))?.or(natural)?;
            call.attrs = with_align(module, call.attrs, pointer, Some(align));
            call.tail = site.call.tail;
        }
        Change::LiteralResult => call.attrs = site.call.attrs,
        _ => {}
    }
    args.push(new.into());
    let (pool, body) = (&module.pool, module.functions[caller].body.as_mut()?);
    if !matches!(plan.change, Change::MaskedAlign(_)) {
        body.metadata.retain_attachments(inst, |kind, _| kind == MdKind::DBG);
    }
    if matches!(plan.change, Change::LiteralResult) {
        return copy_result(pool, body, inst, call, &args);
    }
    become_op(body, inst, Op::Call(call), &args);
    // `llvm.coro.end` has lost its result. The verifier reports a use of it.
    if pool.signature(plan.ty).ret == Type::VOID && body[inst].ty != Type::VOID {
        body[inst].ty = Type::VOID;
        body.set_name(inst, "");
    }
    Some(())
}

/// Makes `inst` another instruction of the same type, so that its uses need no change.
pub(super) fn become_op(body: &mut Body, inst: Inst, op: Op, operands: &[Value]) {
    (body[inst].op, body[inst].flags) = (op, Flags::empty());
    body.set_operands(inst, operands);
}

/// The alignment that an operand gives, where zero is none. The outer `None` is a malformed operand.
fn stated_align(pool: &Pool, operand: Value) -> Option<Option<Align>> {
    match pool.as_unsigned(operand)? {
        0 => Some(None),
        bytes => Align::new(bytes.try_into().ok()?).map(Some),
    }
}

fn with_align(pool: &Pool, list: AttrList, param: usize, align: Option<Align>) -> AttrList {
    pool.change_attrs(list, Slot::Param(param as u32), |attrs| match align {
        Some(align) => attrs.set(Attr::Align, AttrValue::Int(align.bytes())),
        None => attrs.remove(Attr::Align),
    })
}

/// Puts the new call before `inst`, and makes `inst` the last of the steps that copy its result field by field.
fn copy_result(pool: &Pool, body: &mut Body, inst: Inst, call: Call, operands: &[Value]) -> Option<()> {
    let (old_type, new_type) = (body[inst].ty, pool.signature(call.ty).ret);
    let emit = |body: &mut Body, op: Op, ty: Type, operands: &[Value]| {
        let made = body.make_inst(op, Flags::empty(), ty, operands);
        body.insert_inst_before(made, inst);
        body.metadata.copy_attachments(inst, made);
        body.metadata.move_records(inst, made);
        Value::Inst(made)
    };
    let result = emit(body, Op::Call(call), new_type, operands);
    let fields = &pool.struct_body(new_type)?.fields;
    let mut copy = pool.poison(old_type);
    for (index, &field) in fields.iter().enumerate() {
        let path = pool.indices(&[index as u32]);
        let operands = [copy, emit(body, Op::ExtractValue(path), field, &[result])];
        if index + 1 < fields.len() {
            copy = emit(body, Op::InsertValue(path), old_type, &operands);
        } else {
            become_op(body, inst, Op::InsertValue(path), &operands);
        }
    }
    body.set_name(inst, "");
    Some(())
}
