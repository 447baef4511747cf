//! Lifetime markers once had a size, and took any pointer. Now they take an `alloca` itself.

use rustc_hash::FxHashMap;

use super::rewrite::become_op;
use super::{Plan, body, body_mut, erase};
use crate::metadata::MdKind;
use crate::{Attr, Body, Call, CastOp, Constant, Func, Function, Header, Inst, Module, Op, Slot, Type, Value};

/// Points each marker at its `alloca`, and drops those that have none.
pub(super) fn replace(module: &mut Module, plan: &Plan, calls: &[(Func, Inst)]) -> Option<()> {
    declare_leftover(module, plan)?;
    let mut slots = FxHashMap::default();
    let mut declared = FxHashMap::default();
    for &(caller, inst) in calls {
        let pointer = body(module, caller).operands(inst)[1];
        let Some(slot) = stack_slot(module, caller, pointer, &mut slots) else {
            erase(body_mut(module, caller), inst);
            continue;
        };
        let ty = module.function_type(Type::VOID, &[body(module, caller)[slot].ty]);
        let marker = (*declared.entry(ty).or_insert_with(|| module.declare_intrinsic(&plan.name, ty)))?;
        let body = body_mut(module, caller);
        become_op(body, inst, Op::Call(Call::plain(ty)), &[slot.into(), marker.into()]);
        body.metadata.retain_attachments(inst, |kind, _| kind == MdKind::DBG);
    }
    Some(())
}

/// LLVM's reader leaves an unused marker behind that is overloaded on the size. Both must see the same module.
fn declare_leftover(module: &mut Module, plan: &Plan) -> Option<()> {
    let size = module.signature_of(plan.old).params[0];
    let name = format!("{}.i{}", plan.name, module.int_bits(size)?);
    if module.global(&name).is_none() {
        module.add_function(Function::new(Header::new(module.symbol(name), module.function_type(Type::VOID, &[size]))));
    }
    Some(())
}

/// The `alloca` whose address `pointer` is. `known` keeps the answers, so that a long chain is walked once.
fn stack_slot(
    module: &Module,
    caller: Func,
    pointer: Value,
    known: &mut FxHashMap<(Func, Inst), Option<Inst>>,
) -> Option<Inst> {
    let body = body(module, caller);
    let (mut path, mut next) = (Vec::new(), pointer.as_inst());
    let slot = loop {
        let Some(inst) = next else { break None };
        if matches!(body[inst].op, Op::Alloca { .. }) {
            break Some(inst);
        }
        if let Some(&slot) = known.get(&(caller, inst)) {
            break slot;
        }
        // Unreachable code may hold a cycle of casts, which this entry ends.
        known.insert((caller, inst), None);
        path.push(inst);
        next = same_address(module, body, inst).and_then(Value::as_inst);
    };
    known.extend(path.into_iter().map(|inst| ((caller, inst), slot)));
    slot
}

/// The operand whose address `inst` gives back.
fn same_address(module: &Module, body: &Body, inst: Inst) -> Option<Value> {
    let (&first, rest) = body.operands(inst).split_first()?;
    let is_zero = |&index: &Value| matches!(module.as_constant(index), Some(Constant::Int(_, 0)));
    match body[inst].op {
        Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast) => Some(first),
        Op::Gep(_) => rest.iter().all(is_zero).then_some(first),
        _ => {
            let site = body.call_site(module, inst)?;
            let lists = [Some(site.call.attrs), site.callee.as_func().map(|callee| module[callee].attrs)];
            let is_returned =
                |at| lists.iter().flatten().any(|&list| module.attrs(list, Slot::Param(at)).has(Attr::Returned));
            site.args.iter().zip(0..).find(|&(_, at)| is_returned(at)).map(|(&arg, _)| arg)
        }
    }
}
