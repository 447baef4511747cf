//! Internal control variables: a query gives what was last set, here, in a callee or in every caller.
//!
//! A parallel region or a task has copies of its own, so it changes nothing for the code that starts it.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use surmise_attributor::lattice::{Flat, Lattice};
use surmise_attributor::queries::{Call, Code};
use surmise_attributor::{Attribute, Cx, Key, Stage, Summary};
use surmise_ipo::{Session, Unsound};
use surmise_ir::analysis::library::{allocation, deallocation};
use surmise_ir::{Attr, Block, Func, Inst, Location, ModRef, Op, SecondaryMap, Tail, Type};

use super::{Forward, forward, plan_in_callers, runtime_of};
use crate::Runtime::{self, *};
use crate::{Assumption, Conduct};

/// Functions of the C library that write output, which no attribute tells from a call of the runtime.
const OUTPUT: &[&str] =
    &["printf", "fprintf", "snprintf", "sprintf", "puts", "putchar", "fputs", "fputc", "fwrite", "fflush"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Icv {
    Threads,
    Dynamic,
}

impl Icv {
    fn setter_and_getter(self) -> (Runtime, Runtime) {
        match self {
            Self::Threads => (SetNumThreads, GetMaxThreads),
            Self::Dynamic => (SetDynamic, GetDynamic),
        }
    }

    /// Whether every runtime stores this value as it is. Others may be clamped or ignored.
    fn takes(self, value: i32) -> bool {
        match self {
            Self::Threads => value > 0,
            Self::Dynamic => value == 0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct IcvIn(Icv, Func);
impl Key for IcvIn {}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Held {
    /// What it was when the function was entered.
    AsOnEntry,
    Number(i32),
}

const UNCHANGED: Flat<Held> = Flat::One(Held::AsOnEntry);

/// What holds after a step, in the terms of what held before.
fn then(before: Flat<Held>, step: Flat<Held>) -> Flat<Held> {
    if step == UNCHANGED || before == Flat::None { before } else { step }
}

/// Whether a call plainly leaves all control variables of its caller as they are.
pub fn is_neutral(call: &Call<'_>) -> bool {
    let code = call.code;
    let is_output = |callee: Func| {
        code.module[callee].body.is_none()
            && !call.states(surmise_ir::Slot::Function, Attr::NoBuiltin)
            && OUTPUT.iter().any(|name| name.as_bytes() == code.module.name(callee))
    };
    match runtime_of(call) {
        Some(PushNumThreads | PushProcBind) => true,
        // These change the task that the caller runs in, or run the user's code within it.
        Some(SerializedParallel | EndSerializedParallel | TaskBeginIf0 | TaskCompleteIf0 | SetThreadLimit) => false,
        Some(Copyprivate | Cancel | CancellationPoint | CancelBarrier) => false,
        Some(runtime) => !matches!(runtime.conduct(), Conduct::Setter | Conduct::Opaque),
        None if code.cx.returns_twice(&call.site) => false,
        None => {
            call.intrinsic().is_some() && call.is_nocallback()
                || call.callee.is_some_and(is_output)
                || allocation(code.module, (code.func, code.body), call.inst).is_some()
                || deallocation(code.module, (code.func, code.body), call.inst).is_some()
                || Assumption::NoOpenMpRoutines.holds_of(code.cx, &call.site)
                || !call.memory().at(Location::Inaccessible).contains(ModRef::WRITE)
        }
    }
}

fn step(icv: Icv, call: &Call<'_>) -> Flat<Held> {
    match runtime_of(call) {
        Some(runtime) if runtime == icv.setter_and_getter().0 => {
            let value = call.code.module.as_signed(call.site.args[0]).map(|value| value as i32);
            value.filter(|&value| icv.takes(value)).map_or(Flat::Many, |value| Flat::One(Held::Number(value)))
        }
        Some(runtime) if runtime.conduct() == Conduct::Setter => UNCHANGED,
        _ if is_neutral(call) => UNCHANGED,
        _ => call.callee.map_or(Flat::Many, |callee| call.code.cx.get::<OnReturn>(IcvIn(icv, callee))),
    }
}

/// What the variable holds before each call and each `ret`.
fn trace(icv: Icv, code: Code<'_>) -> FxHashMap<Inst, Flat<Held>> {
    let (body, cfg) = (code.body, &code.index.cfg);
    let (mut before, mut on_entry) = (FxHashMap::default(), SecondaryMap::<Block, _>::with_default(Flat::None));
    on_entry[body.entry()] = UNCHANGED;
    let mut pending = BTreeSet::from([0]);
    while let Some(block) = pending.pop_first().map(|index| cfg.rpo()[index as usize]) {
        let mut held = on_entry[block];
        for inst in body.block_insts(block) {
            if body[inst].op.call().is_some() || body[inst].op == Op::Ret {
                before.insert(inst, held);
                held = code.call(inst).map_or(held, |call| then(held, step(icv, &call)));
            }
        }
        for &next in cfg.succs(block) {
            // A callee's fact says nothing of the moment when it unwinds.
            let is_pad =
                body.block_insts(next).find(|&it| body[it].op != Op::Phi).is_some_and(|it| body[it].op.is_eh_pad());
            let merged = if is_pad { Flat::Many } else { on_entry[next].meet(&held) };
            if std::mem::replace(&mut on_entry[next], merged) != merged {
                pending.extend(cfg.rpo_index(next));
            }
        }
    }
    before
}

/// What the variable holds when the function returns.
struct OnReturn;

impl Attribute for OnReturn {
    const NAME: &'static str = "omp-icv-on-return";
    const STAGE: Stage = Stage::Values;
    type At = IcvIn;
    type Fact = Flat<Held>;

    fn update(cx: &Cx<'_>, IcvIn(icv, func): IcvIn) -> Flat<Held> {
        let Some(code) = cx.exact_body(func) else { return Flat::Many };
        let before = trace(icv, code);
        Flat::meet_all(code.index.returns.iter().filter_map(|ret| before.get(ret).copied()))
    }
}

/// [`trace`], once all callees are settled.
struct Trace;

impl Summary for Trace {
    const NAME: &'static str = "omp-icv-trace";
    const STAGE: Stage = Stage::Last;
    type At = IcvIn;
    type Value = FxHashMap<Inst, Flat<Held>>;

    fn compute(cx: &Cx<'_>, IcvIn(icv, func): IcvIn) -> Self::Value {
        trace(icv, cx.body(func).expect("only a definition is traced"))
    }
}

/// The number that the variable holds whenever the function is called.
struct OnEntry;

impl Attribute for OnEntry {
    const NAME: &'static str = "omp-icv-on-entry";
    type At = IcvIn;
    type Fact = Flat<i32>;

    fn update(cx: &Cx<'_>, IcvIn(icv, func): IcvIn) -> Flat<i32> {
        let Some(calls) = cx.all_live_calls_of(func) else { return Flat::Many };
        Flat::meet_all(calls.map(|(site, _)| match site.is_direct() && cx.may_edit(site.caller) {
            true => number_before(cx, IcvIn(icv, site.caller), site.inst),
            // A region may get the next value of a list in `OMP_NUM_THREADS`.
            false => Flat::Many,
        }))
    }
}

fn number_before(cx: &Cx<'_>, at: IcvIn, call: Inst) -> Flat<i32> {
    match cx.summary::<Trace>(at).get(&call) {
        None | Some(Flat::None) => Flat::None,
        Some(Flat::One(Held::AsOnEntry)) => cx.get::<OnEntry>(at),
        Some(&Flat::One(Held::Number(number))) => Flat::One(number),
        Some(Flat::Many) => Flat::Many,
    }
}

pub fn run(session: &mut Session<'_>) -> Result<(), Unsound> {
    for icv in [Icv::Threads, Icv::Dynamic] {
        let (setter, getter) = icv.setter_and_getter();
        // The state of a runtime that is linked in is memory like any other.
        if setter.find(session.module).is_none_or(|setter| session.module[setter].body.is_some()) {
            continue;
        }
        let forwards = plan_in_callers(session, &[getter], |cx, func| {
            let calls = cx.body(func).expect("a caller has a body").live_calls();
            let queries =
                calls.filter(|call| runtime_of(call) == Some(getter) && call.site.call.tail != Some(Tail::Must));
            let known = queries.filter_map(|Call { inst, .. }| match number_before(cx, IcvIn(icv, func), inst) {
                Flat::One(number) => Some(Forward { func, inst, value: cx.module.int(Type::I32, number.into()) }),
                _ => None,
            });
            known.collect()
        })?;
        forward(session, &forwards, ("ControlVariable", "control variables forwarded"), |module, it| {
            format!("{} gives {} here", getter.name(), module.as_signed(it.value).expect("it is a number"))
        })?;
    }
    Ok(())
}
