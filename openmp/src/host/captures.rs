//! A number that a region captures, by value or by reference, is put into the outlined function if it is constant.

use surmise_attributor::lattice::{Flat, Lattice};
use surmise_attributor::queries::{Call, Code};
use surmise_attributor::{Arg, Attribute, Cx, Edits, Key, Position, Stage};
use surmise_ipo::{Session, Unsound};
use surmise_ir::analysis::Use;
use surmise_ir::{Constant, Func, Module, Op, Value};

use super::dead_regions::is_lifetime_marker;
use super::regions::{self, FIRST_CAPTURE, THREAD_PARAMS};
use super::{Forward, forward, plan_in_callers};
use crate::Runtime;

/// What is stored through a pointer, if its only other uses are loads, here and wherever it is passed.
struct Stored;

impl Attribute for Stored {
    const NAME: &'static str = "omp-stored";
    const STAGE: Stage = Stage::Values;
    type At = Position;
    type Fact = Flat<Value>;

    fn update(cx: &Cx<'_>, at: Position) -> Flat<Value> {
        let (code, pointer) = match at {
            Position::Arg(arg) => (cx.exact_body(arg.func), Value::Arg(arg.index)),
            Position::Inst(func, slot) => (cx.body(func), slot.into()),
            Position::Return(_) => return Flat::Many,
        };
        let Some(code) = code else { return Flat::Many };
        Flat::meet_all(code.live_uses(pointer).map(|at| match (code.body[at.inst].op, code.call(at.inst)) {
            (Op::Load(_), _) => Flat::None,
            (Op::Store(_), _) if at.index == 1 && is_plain(&code, at) => {
                number(cx.module, code.body.operands(at.inst)[0])
            }
            (_, Some(call)) if is_lifetime_marker(&call) => Flat::None,
            (_, Some(call)) => receiver(&call, at).map_or(Flat::Many, |arg| cx.get::<Self>(arg.into())),
            _ => Flat::Many,
        }))
    }
}

/// The number that a captured variable holds whenever it holds anything.
struct Pointee;

impl Attribute for Pointee {
    const NAME: &'static str = "omp-captured-constant";
    type At = Arg;
    type Fact = Flat<Value>;

    fn update(cx: &Cx<'_>, arg: Arg) -> Flat<Value> {
        cx.meet_passed(arg, |passed| {
            let code = passed.call.code;
            match passed.value {
                _ if !passed.site.is_direct() && regions::outlined(&passed.call) != Some(arg.func) => Flat::Many,
                Value::Arg(index) => cx.get::<Self>(Arg { func: code.func, index }),
                Value::Inst(slot) if matches!(code.body[slot].op, Op::Alloca { .. }) && cx.may_edit(code.func) => {
                    cx.get::<Stored>(Position::Inst(code.func, slot))
                }
                _ => Flat::Many,
            }
        })
    }
}

fn is_plain(code: &Code<'_>, at: Use) -> bool {
    code.access(at.inst).is_some_and(|access| access.is_plain())
}

/// An address will not do: that of a thread-local variable differs from thread to thread.
fn number(module: &Module, value: Value) -> Flat<Value> {
    let is_number = matches!(module.as_constant(value), Some(Constant::Int(..) | Constant::Float(..)));
    if is_number { Flat::One(value) } else { Flat::Many }
}

/// The parameter that gets an operand of a fork or of a direct call.
fn receiver(call: &Call<'_>, at: Use) -> Option<Arg> {
    let (func, index) = match regions::outlined(call) {
        Some(outlined) => (outlined, (at.index as usize).checked_sub(FIRST_CAPTURE)? + THREAD_PARAMS),
        None => (call.callee.filter(|_| (at.index as usize) < call.site.args.len())?, at.index as usize),
    };
    (index < call.code.module.signature_of(func).params.len()).then_some(Arg { func, index: index as u32 })
}

/// The parameters of an outlined function, and the loads through them, that are constant.
fn constants_in(cx: &Cx<'_>, func: Func) -> Vec<(Value, Value)> {
    let Some(code) = cx.exact_body(func) else { return Vec::new() };
    let mut constants = Vec::new();
    for arg in Arg::within(cx, func).skip(THREAD_PARAMS) {
        let param = Value::Arg(arg.index);
        if code.live_uses(param).next().is_none() {
            continue;
        }
        if let Flat::One(constant) = cx.meet_passed(arg, |passed| number(cx.module, passed.value)) {
            constants.push((param, constant));
        } else if let Flat::One(constant) = cx.get::<Pointee>(arg) {
            let is_whole_load = |&at: &Use| {
                let load = &code.body[at.inst];
                matches!(load.op, Op::Load(_)) && load.ty == code.ty(constant) && is_plain(&code, at)
            };
            constants.extend(code.live_uses(param).filter(is_whole_load).map(|at| (at.inst.into(), constant)));
        }
    }
    constants
}

pub fn run(session: &mut Session<'_>) -> Result<(), Unsound> {
    let mut outlined = plan_in_callers(session, &[Runtime::ForkCall, Runtime::ForkTeams], |cx, func| {
        cx.body(func).expect("a caller has a body").live_calls().filter_map(|call| regions::outlined(&call)).collect()
    })?;
    outlined.sort_unstable();
    outlined.dedup();
    if outlined.is_empty() {
        return Ok(());
    }
    let (edits, loads) = session.ask(|solver| {
        solver.ask(|cx| {
            let (mut edits, mut loads) = (Edits::new(cx), Vec::new());
            for &func in &outlined {
                for (old, value) in constants_in(cx, func) {
                    match old {
                        Value::Inst(inst) => loads.push(Forward { func, inst, value }),
                        param => edits.replace_value(cx, func, param, value),
                    }
                }
            }
            (edits, loads)
        })
    })?;
    session.apply(edits);
    let message = |_: &Module, _: &Forward| "this shared variable is constant in the parallel region".to_owned();
    forward(session, &loads, ("CapturedConstant", "loads of captured constants removed"), message)
}
