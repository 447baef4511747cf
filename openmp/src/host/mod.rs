//! The transformations of host code. The removal of repeated queries serves device code too.

mod captures;
mod dead_regions;
mod icv;
mod merge;
mod queries;
mod regions;
mod thread_id;
mod transfers;

use surmise_attributor::queries::Call;
use surmise_attributor::{Cx, Edits};
use surmise_ipo::{Session, Unsound};
use surmise_ir::{Body, Func, Inst, Module, Op, Value};

use crate::{OpenMp, Runtime, Side};

const CAPTURES: &str = "captured-constants";
const DEAD_REGIONS: &str = "delete-regions";
const ICVS: &str = "forward-icvs";
const MERGE: &str = "merge-regions";
const THREAD_IDS: &str = "thread-ids";
const QUERIES: &str = "deduplicate";
const TRANSFERS: &str = "hide-transfers";

/// The names that [`Session::rewrite`] is given, for the pass to allow or deny.
pub const TRANSFORMATIONS: &[&str] = &[CAPTURES, DEAD_REGIONS, ICVS, MERGE, THREAD_IDS, QUERIES, TRANSFERS];

/// Optimizes runtime calls and parallel regions.
pub fn run(session: &mut Session<'_>, side: Side) -> Result<(), Unsound> {
    if side == Side::Host {
        session.rewrite(CAPTURES, captures::run)?;
        session.rewrite(DEAD_REGIONS, dead_regions::run)?;
        session.rewrite(ICVS, icv::run)?;
        // It comes after those that look at one region at a time.
        session.rewrite(MERGE, merge::run)?;
        session.rewrite(THREAD_IDS, thread_id::run)?;
        session.rewrite(TRANSFERS, transfers::run)?;
    }
    session.rewrite(QUERIES, |session| queries::run(session, side))
}

/// The runtime function that a plain `call` runs.
fn runtime_of(call: &Call<'_>) -> Option<Runtime> {
    let code = call.code;
    let (runtime, _) = code.cx.entry::<OpenMp>().call(code.module, code.body, call.inst)?;
    matches!(code.body[call.inst].op, Op::Call(_)).then_some(runtime)
}

/// The functions that call any of some runtime functions and may be edited, in source order.
fn callers(cx: &Cx<'_>, runtimes: &[Runtime]) -> Vec<Func> {
    let sites = runtimes.iter().flat_map(|&runtime| cx.entry::<OpenMp>().sites(cx, runtime));
    let mut callers: Vec<Func> = sites.map(|site| site.caller).filter(|&func| cx.may_edit(func)).collect();
    callers.sort_unstable();
    callers.dedup();
    callers
}

/// What `plan` finds in each of the [`callers`]. It costs no solver if the module has none of the runtime functions.
fn plan_in_callers<T: Send>(
    session: &mut Session<'_>,
    runtimes: &[Runtime],
    plan: impl Fn(&Cx<'_>, Func) -> Vec<T> + Sync,
) -> Result<Vec<T>, Unsound> {
    if runtimes.iter().all(|runtime| runtime.find(session.module).is_none()) {
        return Ok(Vec::new());
    }
    session.ask(|solver| solver.ask(|cx| callers(cx, runtimes).into_iter().flat_map(|func| plan(cx, func)).collect()))
}

/// An instruction that goes, and the value that its uses get instead.
#[derive(Clone, Copy)]
struct Forward {
    func: Func,
    inst: Inst,
    value: Value,
}

/// Makes the replacements, each with a remark.
fn forward(
    session: &mut Session<'_>,
    forwards: &[Forward],
    (remark, counter): (&'static str, &str),
    message: impl Fn(&Module, &Forward) -> String,
) -> Result<(), Unsound> {
    for it in forwards {
        session.cx.remarks.passed(session.module, (it.func, it.inst), remark, || message(session.module, it));
    }
    session.count(counter, forwards.len());
    edit(session, forwards, |edits, it| edits.forward(it.func, it.inst, it.value))
}

/// Applies the edits that `add` makes of each item.
fn edit<T: Sync>(session: &mut Session<'_>, items: &[T], add: impl Fn(&mut Edits, &T) + Sync) -> Result<(), Unsound> {
    if !items.is_empty() {
        let mut edits = session.ask(|solver| solver.ask(|cx| Edits::new(cx)))?;
        items.iter().for_each(|item| add(&mut edits, item));
        session.apply(edits);
    }
    Ok(())
}

/// The body of a function that a plan names, to change.
fn body_mut<'a>(session: &'a mut Session<'_>, func: Func) -> &'a mut Body {
    session.indexes.forget(func);
    session.module[func].body.as_mut().expect("plans are made for definitions")
}
