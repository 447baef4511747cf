//! Comparisons whose outcome follows from ranges.
//!
//! Only those are tried that a function pass could not decide, or that may take a call of `abort` or a panic out of
//! the function, and with it all that such a call does to its facts.

use std::collections::BTreeSet;

use surmise_attributor::attributes::Range;
use surmise_attributor::lattice::Interval;
use surmise_attributor::queries::Code;
use surmise_attributor::{Cx, Edits};
use surmise_ir::{Block, Inst, Op, Type, Value};

use super::{Session, Unsound};

/// How many instructions may lie between a compared number and the parameter or call that it comes from.
const MAX_STEPS: usize = 2;

pub(super) fn run(session: &mut Session<'_>) -> Result<(), Unsound> {
    let edits = session.ask(|solver| solver.ask(plan))?;
    session.apply(edits);
    Ok(())
}

fn plan(cx: &Cx<'_>) -> Edits {
    let mut edits = Edits::new(cx);
    for code in cx.module.funcs().filter(|&func| cx.may_edit(func)).filter_map(|func| cx.body(func)) {
        let tests: BTreeSet<Inst> = code.index.cfg.rpo().iter().filter_map(|&block| condition(&code, block)).collect();
        for test in tests {
            if let Interval::Within(outcomes) = code.fact::<Range>(test.into(), test)
                && let Some(outcome) = outcomes.as_single()
            {
                edits.forward(code.func, test, if outcome == 0 { Value::FALSE } else { Value::TRUE });
            }
        }
    }
    edits
}

/// What a block branches on, if that is worth a try.
fn condition(code: &Code<'_>, block: Block) -> Option<Inst> {
    let branch = code.body.terminator(block);
    let (Op::CondBr, &[Value::Inst(test), ..]) = (code.body[branch].op, code.body.operands(branch)) else {
        return None;
    };
    let is_of_numbers = matches!(code.body[test].op, Op::ICmp(_) | Op::Cast(_) | Op::Binary(_) | Op::Select)
        && code.body[test].ty == Type::I1
        && !code.module.is_ptr(code.ty(code.body.operands(test)[0]));
    let is_worthwhile = || {
        code.index.cfg.succs(block).iter().any(|&next| is_dead_end(code, next))
            || code.body.operands(test).iter().any(|&operand| comes_from_elsewhere(code, operand))
    };
    (is_of_numbers && code.is_live(branch) && is_worthwhile()).then_some(test)
}

fn is_dead_end(code: &Code<'_>, block: Block) -> bool {
    let ends_here = |block| matches!(code.body[code.body.terminator(block)].op, Op::Unreachable);
    let end = code.body.terminator(block);
    ends_here(block)
        || matches!(code.body[end].op, Op::Invoke(_)) && code.body.successors(block).next().is_some_and(ends_here)
}

fn comes_from_elsewhere(code: &Code<'_>, mut number: Value) -> bool {
    for _ in 0..=MAX_STEPS {
        match number {
            Value::Arg(_) => return !code.cx.symbols().escapes(code.func),
            Value::Inst(inst) if matches!(code.body[inst].op, Op::Cast(_) | Op::Binary(_)) => {
                number = code.body.operands(inst)[0];
            }
            Value::Inst(inst) => {
                return code.call(inst).and_then(|call| call.callee).is_some_and(|to| code.cx.is_exact(to));
            }
            _ => break,
        }
    }
    false
}
