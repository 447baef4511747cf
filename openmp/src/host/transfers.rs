//! A transfer to a device is started early and awaited late, with computation in between.
//!
//! `libomptarget` does not export the two halves, so this is done only if the module declares them.

use surmise_attributor::Cx;
use surmise_attributor::attributes::{NoUnwind, Removable, WillReturn};
use surmise_attributor::queries::Code;
use surmise_ipo::{Session, Unsound};
use surmise_ir::{Attr, Builder, CastOp, Func, Inst, MemoryEffects, Op, Type, TypeError};

use super::{plan_in_callers, runtime_of};
use crate::Runtime;

/// The operand that names the device.
const DEVICE: usize = 1;

struct Transfer {
    func: Func,
    call: Inst,
    /// The first instruction that must not run before the transfer has ended.
    needed_by: Inst,
}

pub fn run(session: &mut Session<'_>) -> Result<(), Unsound> {
    let halves = [Runtime::DataBeginIssue, Runtime::DataBeginWait].map(|half| half.find(session.module));
    let [Some(issue), Some(wait)] = halves else { return Ok(()) };
    let mut transfers = plan_in_callers(session, &[Runtime::DataBegin], transfers)?;
    session.cx.bisect.retain(session.module, &mut transfers, "a transfer is split", |transfer| transfer.func);
    for transfer in &transfers {
        let message = || "computation now goes on during this transfer".to_owned();
        session.cx.remarks.passed(session.module, (transfer.func, transfer.call), "TransferSplit", message);
        session.indexes.forget(transfer.func);
        split(&mut Builder::new(session.module), transfer, issue, wait).expect("the runtime's types were checked");
    }
    session.count("transfers split", transfers.len());
    Ok(())
}

fn transfers(cx: &Cx<'_>, func: Func) -> Vec<Transfer> {
    let code = cx.body(func).expect("a caller has a body");
    let calls = code.live_calls().filter(|call| runtime_of(call) == Some(Runtime::DataBegin));
    let flat =
        calls.filter(|call| call.site.args.iter().all(|&arg| cx.module.address_space(code.ty(arg)).unwrap_or(0) == 0));
    let worth_it = flat.filter_map(|call| {
        let following = std::iter::successors(code.body.next_inst(call.inst), |&inst| code.body.next_inst(inst));
        let last = following.take_while(|&inst| ignores_memory(&code, inst)).last()?;
        Some(Transfer { func, call: call.inst, needed_by: code.body.next_inst(last)? })
    });
    worth_it.collect()
}

fn ignores_memory(code: &Code<'_>, inst: Inst) -> bool {
    match (code.body[inst].op, code.call(inst)) {
        (Op::Call(marks), Some(call)) => {
            marks.tail != Some(surmise_ir::Tail::Must)
                && call.memory() == MemoryEffects::NONE
                && call.holds::<WillReturn>(Attr::WillReturn)
                && call.holds::<NoUnwind>(Attr::NoUnwind)
        }
        _ => code.access(inst).is_none() && Removable::is_pure(code.body, inst),
    }
}

fn split(b: &mut Builder<'_>, transfer: &Transfer, issue: Func, wait: Func) -> Result<(), TypeError> {
    b.enter(transfer.func);
    b.position_before(b.body().first_inst(b.body().entry()).expect("a block ends in a terminator"));
    let mut handle = b.alloca(Type::PTR)?;
    b.position_before(transfer.call);
    b.set_location(b.body().metadata.location(transfer.call));
    if b.type_of(b.body(), handle) != Type::PTR {
        handle = b.cast(CastOp::AddrSpaceCast, handle, Type::PTR)?;
    }
    let mut args = b.body().call_site(b, transfer.call).expect("a transfer is a call").args.to_vec();
    args.push(handle);
    b.store(surmise_ir::Value::NULL, handle)?;
    b.call(issue, &args)?;
    b.position_before(transfer.needed_by);
    b.call(wait, &[args[DEVICE], handle])?;
    b.body_mut().remove_inst(transfer.call);
    Ok(())
}
