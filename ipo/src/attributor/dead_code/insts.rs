//! Marks the instructions that effects need, and sweeps the rest. Cycles of phis go like anything else.

use surmise_attributor::attributes::Removable;
use surmise_ir::{Body, Constant, EntityRef, Inst, Module, Type, Value};

/// What a sweep leaves of a body.
#[derive(Default)]
pub(super) struct Swept {
    pub(super) removed: usize,
    pub(super) kept: usize,
    /// The globals that the remaining code names, and the constants that may name more.
    pub(super) mentions: Vec<Value>,
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Unseen,
    /// It has no effect that matters, though its kind may.
    Idle,
    Needed,
}

/// `idle` lists the calls and stores that count as no effect. Without a list, nothing is removed.
pub(super) fn sweep(module: &Module, body: &mut Body, idle: Option<&[Inst]>) -> Swept {
    let mut marks = vec![Mark::Unseen; body.inst_capacity()];
    idle.into_iter().flatten().for_each(|inst| marks[inst.index()] = Mark::Idle);
    let (mut swept, mut passed_over, mut pending) = (Swept::default(), Vec::new(), Vec::new());
    // Users mostly come after what they use, so going backwards meets each instruction once it is marked.
    for current in (0..body.inst_capacity()).rev().map(Inst::new).filter(|&inst| body.has_inst(inst)) {
        let mark = marks[current.index()];
        if mark == Mark::Idle || mark == Mark::Unseen && idle.is_some() && Removable::is_pure(body, current) {
            passed_over.push(current);
            continue;
        }
        marks[current.index()] = Mark::Needed;
        let mut next = Some(current);
        while let Some(inst) = next {
            swept.kept += 1;
            for &operand in body.operands(inst) {
                match operand {
                    Value::Inst(input) => {
                        if std::mem::replace(&mut marks[input.index()], Mark::Needed) != Mark::Needed && input > current
                        {
                            pending.push(input);
                        }
                    }
                    Value::Const(id) if matches!(module[id], Constant::Int(..) | Constant::Null(_)) => {}
                    Value::Const(_) | Value::Global(_) => swept.mentions.push(operand),
                    Value::Arg(_) | Value::Block(_) | Value::Metadata(_) => {}
                }
            }
            next = pending.pop();
        }
    }
    passed_over.retain(|inst| marks[inst.index()] != Mark::Needed);
    passed_over.iter().for_each(|&inst| body.remove_inst(inst));
    if !passed_over.is_empty() && (body.metadata.has_records() || body.metadata.has_args()) {
        let mut metadata = std::mem::take(&mut body.metadata);
        metadata.map_values(|value| match value {
            Value::Inst(inst) if !body.has_inst(inst) && body[inst].ty != Type::VOID => module.poison(body[inst].ty),
            _ => value,
        });
        body.metadata = metadata;
    }
    Swept { removed: passed_over.len(), ..swept }
}
