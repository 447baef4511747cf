//! Accesses through flat pointers, on a GPU. Elsewhere an access stays in its address space.
//!
//! One that can reach only one space is made through a pointer of that space. Any other says which it cannot reach.

use surmise_attributor::Cx;
use surmise_attributor::attributes::AddressSpaces;
use surmise_attributor::queries::{Code, MemoryAccess};
use surmise_ir::metadata::{Md, MdKind, MdOperand, Node};
use surmise_ir::{CastOp, Flags, Func, GpuSpaces, Inst, ModRef, Module, Op, TargetInfo, Type};

use super::{Session, Unsound};

enum Change {
    /// The operand at this place is cast to this space.
    Narrow(u32, u32),
    Exclude(Md),
}

pub(super) fn run(session: &mut Session<'_>) -> Result<(), Unsound> {
    let Some(spaces) = TargetInfo::of(&session.module.triple).gpu else { return Ok(()) };
    let mut changes = session.ask(|solver| solver.ask(|cx| plan(cx, spaces)))?;
    session.cx.bisect.retain(session.module, &mut changes, "an access gets its address spaces", |&(func, ..)| func);
    for (func, inst, change) in changes {
        match change {
            Change::Narrow(operand, space) => {
                let text = || format!("this access reaches only address space {space}");
                session.cx.remarks.passed(session.module, (func, inst), "AddressSpace", text);
                session.count("accesses moved to their address space", 1);
                narrow(session.module, (func, inst), operand as usize, space);
                session.indexes.forget(func);
            }
            Change::Exclude(ranges) => {
                let body = session.module[func].body.as_mut().expect("an access stands in a body");
                body.metadata.set_attachment(inst, MdKind::NOALIAS_ADDRSPACE, ranges);
            }
        }
    }
    Ok(())
}

fn plan(cx: &Cx<'_>, spaces: GpuSpaces) -> Vec<(Func, Inst, Change)> {
    let bodies = cx.module.funcs().filter(|&func| cx.may_edit(func)).filter_map(|func| cx.body(func));
    let accesses = bodies.flat_map(|code| code.live(&code.index.accesses).map(move |inst| (code, inst)));
    accesses.filter_map(|(code, inst)| Some((code.func, inst, change(&code, inst, spaces)?))).collect()
}

fn change(code: &Code<'_>, inst: Inst, spaces: GpuSpaces) -> Option<Change> {
    let is_flat = |access: &MemoryAccess| code.module.address_space(code.ty(access.pointer)) == Some(spaces.flat);
    let access = code.access(inst).filter(|access| is_flat(access) && !access.is_volatile)?;
    let reached = code.fact::<AddressSpaces>(access.pointer, inst);
    let reached: Vec<u32> = reached.members()?.iter().copied().collect();
    let named = [spaces.global, spaces.shared, spaces.constant, spaces.private];
    // Back ends have atomics only for memory that threads share, and no stores to constant memory.
    let has_form = |space| {
        [spaces.global, spaces.shared].contains(&space)
            || access.is_plain() && (space == spaces.private || access.kind == ModRef::READ)
    };
    match reached[..] {
        _ if reached.is_empty() || !reached.iter().all(|space| named.contains(space)) => None,
        [only] if has_form(only) => Some(Change::Narrow(access.operand, only)),
        _ if code.body.metadata.attachment(inst, MdKind::NOALIAS_ADDRSPACE).is_some() => None,
        // Global and constant pointers may name the same memory, so neither is ever excluded.
        _ => ranges(code.module, [spaces.shared, spaces.private].into_iter().filter(|space| !reached.contains(space))),
    }
}

/// One range for each space. No target numbers these two next to each other.
fn ranges(module: &Module, excluded: impl Iterator<Item = u32>) -> Option<Change> {
    let mut bounds: Vec<u32> = excluded.flat_map(|space| [space, space + 1]).collect();
    bounds.sort_unstable();
    let bounds: Vec<MdOperand> = bounds.into_iter().map(|bound| module.int(Type::I32, bound.into()).into()).collect();
    (!bounds.is_empty()).then(|| Change::Exclude(module.metadata.intern(Node::tuple(&bounds))))
}

fn narrow(module: &mut Module, (func, access): (Func, Inst), operand: usize, space: u32) {
    let ty = module.ptr_type(space);
    let body = module[func].body.as_mut().expect("an access stands in a body");
    let flat = body.operands(access)[operand];
    let cast = body.make_inst(Op::Cast(CastOp::AddrSpaceCast), Flags::empty(), ty, &[flat]);
    body.insert_inst_before(cast, access);
    body.metadata.location(access).inspect(|&at| body.metadata.set_attachment(cast, MdKind::DBG, at));
    body.operands_mut(access)[operand] = cast.into();
}
