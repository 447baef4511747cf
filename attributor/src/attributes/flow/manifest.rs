//! The edits that make a body what its flow assumed. None is optional: other facts rest on them.

use surmise_ir::{Body, EntityRef, Func, Inst, Op, Type, Value};

use super::{Exits, FlowFacts};
use crate::attributes::Uncalled;
use crate::lattice::Potential;
use crate::{Cx, Edits, FlowEdit};

pub(super) fn manifest(cx: &Cx<'_>, edits: &mut Edits, func: Func, facts: &FlowFacts) {
    let (body, index) = cx.indexed(func).expect("only a definition has flow");
    // A comdat may need its member, and a `blockaddress` its function. Those are left as one `unreachable`.
    let is_pinned = cx.module[func].header.comdat.is_some() || cx.symbols().has_addressed_blocks(func);
    if cx.get::<Uncalled>(func) && !is_pinned {
        return edits.remove_func(func);
    }
    let replace = |edits: &mut Edits, value: Value, ty: Type| {
        let constant = facts.potential(cx.module, value).replacement(cx.module, ty);
        constant.inspect(|&constant| edits.replace_value(cx, func, value, constant)).is_some()
    };
    for (index, &ty) in (0..).zip(body.arg_types()).filter(|&(at, _)| !index.uses.of(Value::Arg(at)).is_empty()) {
        replace(edits, Value::Arg(index), ty);
    }
    let mut has_dead_blocks = false;
    for block in body.blocks() {
        let is_entered = |&from: &_| facts.is_edge_live(from, block);
        let starts_live = body.first_inst(block).is_some_and(|first| facts.is_live(first));
        if !starts_live && block != body.entry() && !index.cfg.preds(block).iter().any(is_entered) {
            has_dead_blocks = true;
            continue;
        }
        for inst in body.block_insts(block) {
            let instruction = &body[inst];
            if !facts.is_live(inst) {
                if !matches!(instruction.op, Op::Unreachable) {
                    edits.edit_flow(func, FlowEdit::Cut(inst));
                }
                break;
            }
            let is_call = instruction.op.call().is_some();
            let is_wanted = !is_call || !index.uses.of(inst.into()).is_empty();
            if is_wanted && replace(edits, inst.into(), instruction.ty) && !is_call {
                edits.remove_inst(func, inst);
            } else if let (Op::Select, &[condition, then, otherwise]) = (instruction.op, body.operands(inst)) {
                match facts.potential(cx.module, condition) {
                    Potential::Constant(Value::TRUE) => edits.forward(func, inst, then),
                    Potential::Constant(Value::FALSE) => edits.forward(func, inst, otherwise),
                    _ => {}
                }
            }
            if instruction.op.is_terminator() {
                branch_edits(body, facts, inst).into_iter().flatten().for_each(|edit| edits.edit_flow(func, edit));
            }
        }
    }
    if has_dead_blocks {
        edits.edit_flow(func, FlowEdit::Prune);
    }
}

fn branch_edits(body: &Body, facts: &FlowFacts, terminator: Inst) -> [Option<FlowEdit>; 2] {
    let block = body.block_of(terminator);
    match (body[terminator].op, body.operands(terminator), facts.exits[block.index()].get()) {
        (Op::Invoke(_), &[.., Value::Block(normal), Value::Block(unwind)], _) => {
            let is_dead_end = body.first_inst(normal).is_some_and(|first| matches!(body[first].op, Op::Unreachable));
            [
                (!facts.is_edge_live(block, unwind)).then_some(FlowEdit::NeverUnwinds(terminator)),
                (!facts.is_edge_live(block, normal) && !is_dead_end).then_some(FlowEdit::NeverReturns(terminator)),
            ]
        }
        (_, _, Exits::Only(target)) => [Some(FlowEdit::Branch(block, target)), None],
        _ => [None, None],
    }
}
