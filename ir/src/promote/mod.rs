//! Turns stack slots into SSA values.
//!
//! A slot qualifies if its address is only loaded from and stored to, at constant offsets, and any two accesses touch
//! the same bytes or none in common. Each such run of bytes is a *piece*, and becomes a variable of its own.
//!
//! - `slots` finds the slots and their pieces.
//! - `uniform` turns `memset`, `memcpy` and accesses of another type into plain accesses of each piece.
//! - `ssa` finds the value of each load, and the phis that this needs.
//! - `debug` says where source variables have gone.

mod debug;
mod slots;
mod ssa;
mod uniform;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use self::debug::Variables;
use self::slots::{Slots, State};
use self::ssa::{Flow, Plan};
use crate::{Attr, Body, EntityRef, Flags, Func, Inst, Module, Op, Slot, Value};

/// One round can free slots for the next: those whose address it held, and those that it was copied to or from.
const MOST_ROUNDS: usize = 4;

/// Promotes the stack slots of each function that `select` accepts, on all cores, and says how many went.
///
/// Functions that are `optnone` or `naked` are left alone.
///
/// ```
/// let mut module = surmise_ir::read(b"
///     define i32 @twice(i32 %n) {
///       %slot = alloca i32
///       store i32 %n, ptr %slot
///       %copy = load i32, ptr %slot
///       %sum = add i32 %copy, %n
///       ret i32 %sum
///     }")?;
/// assert_eq!(surmise_ir::promote(&mut module, |_| true), 1);
/// assert!(module.to_string().contains("%sum = add i32 %n, %n"));
/// # Ok::<(), surmise_ir::ReadError>(())
/// ```
pub fn promote(module: &mut Module, select: impl Fn(Func) -> bool) -> usize {
    let is_open = |func| !module.has_attr(func, Attr::OptNone) && !module.has_attr(func, Attr::Naked);
    let funcs: Vec<Func> = module.funcs().filter(|&func| is_open(func) && select(func)).collect();
    let mut bodies: Vec<_> = funcs.into_iter().filter_map(|func| Some((func, module[func].body.take()?))).collect();
    let promoted = bodies.par_iter_mut().map(|(_, body)| promote_body(module, body)).sum();
    for (func, body) in bodies {
        module[func].body = Some(body);
    }
    promoted
}

/// Promotes the stack slots of a body that has been taken out of `module`, and says how many went.
///
/// Blocks and edges stay as they are. Nothing is promoted beside a `returns_twice` call, which has edges that the
/// body does not show, nor where the phis would be out of all proportion to the body.
pub fn promote_body(module: &Module, body: &mut Body) -> usize {
    if !has_hopeful_slot(module, body) || body.insts().any(|inst| returns_twice(module, body, inst)) {
        return 0;
    }
    let (mut flow, mut promoted) = (Flow::new(body), 0);
    for round in 1..=MOST_ROUNDS {
        let slots = Slots::find(module, body, flow.blocks());
        let rewrote = round < MOST_ROUNDS && uniform::rewrite(module, body, &slots);
        let ready = slots.in_state(State::Ready).count();
        let frees_more = slots.holds_an_address(body);
        if ready > 0 {
            let Some(plan) = Plan::new(module, body, &mut flow, &slots) else { break };
            apply(module, body, &slots, &plan);
            promoted += ready;
        }
        if !rewrote && !frees_more {
            break;
        }
    }
    promoted
}

/// Whether some slot is not plainly kept in memory, as by a variable index or a call. Optimized code has few.
fn has_hopeful_slot(module: &Module, body: &Body) -> bool {
    let is_slot = |inst: &Inst| matches!(body[*inst].op, Op::Alloca { .. });
    let insts = || (0..body.inst_capacity()).map(Inst::new);
    let mut hopeful: FxHashSet<Inst> = insts().filter(|inst| is_slot(inst) && body.has_inst(*inst)).collect();
    for inst in insts() {
        if hopeful.is_empty() {
            break;
        }
        let kept = match (body[inst].op, body.operands(inst)) {
            (Op::Gep(_), [base, indices @ ..]) if !indices.iter().all(|index| index.is_constant()) => {
                std::slice::from_ref(base)
            }
            (Op::Call(_) | Op::Invoke(_) | Op::Phi | Op::Select | Op::ICmp(_), operands) => operands,
            _ => continue,
        };
        for slot in kept.iter().filter_map(|operand| operand.as_inst()).filter(is_slot) {
            if body.has_inst(inst) && module.intrinsic_call(body, inst).is_none() {
                hopeful.remove(&slot);
            }
        }
    }
    !hopeful.is_empty()
}

fn returns_twice(module: &Module, body: &Body, inst: Inst) -> bool {
    body.call_site(module, inst).is_some_and(|site| {
        module.attrs(site.call.attrs, Slot::Function).has(Attr::ReturnsTwice)
            || site.callee.as_func().is_some_and(|callee| module.has_attr(callee, Attr::ReturnsTwice))
    })
}

fn apply(module: &Module, body: &mut Body, slots: &Slots, plan: &Plan) {
    let variables = Variables::take_over(module, body, slots);
    let phis: Vec<Inst> = plan.phis().map(|phi| body.make_inst(Op::Phi, Flags::empty(), phi.ty, &[])).collect();
    let mut operands = Vec::new();
    for (phi, &inst) in plan.phis().zip(&phis) {
        operands.clear();
        operands.extend(plan.entries(phi).iter().flat_map(|&(def, from)| [plan.value(def, &phis), from.into()]));
        body.set_operands(inst, &operands);
        body.insert_inst_before(inst, body.first_inst(phi.block).expect("a block ends in a terminator"));
    }
    variables.describe(body, slots, plan.phis().map(|phi| phi.piece).zip(phis.iter().copied()));

    let mut replacements: Vec<Option<Value>> = vec![None; body.inst_capacity()];
    for (load, def) in plan.loads() {
        replacements[load.index()] = Some(plan.value(def, &phis));
    }
    for slot in slots.in_state(State::Ready) {
        slot.touches.iter().for_each(|touch| body.remove_inst(touch.inst));
        // Only debug records and unreachable code still name an address.
        let poison = module.poison(body[slot.addresses[0]].ty);
        for &address in &slot.addresses {
            replacements[address.index()] = Some(poison);
            body.remove_inst(address);
        }
    }
    body.map_values(|value| value.as_inst().and_then(|inst| replacements[inst.index()]).unwrap_or(value));
}
