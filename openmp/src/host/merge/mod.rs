//! Parallel regions that follow each other in a block become one, so that one team runs them all.
//!
//! A barrier takes the place of each join and fork, and the master thread runs the code that stood between them.

mod outline;

use rustc_hash::FxHashSet;
use surmise_attributor::attributes::Removable;
use surmise_attributor::queries::Code;
use surmise_attributor::{Attribute, Cx};
use surmise_ipo::{Session, Unsound};
use surmise_ir::{Attr, Flags, Func, Inst, Intrinsic, Op, Slot, TypeKind, Value};

use super::dead_regions::is_lifetime_marker;
use super::{icv, plan_in_callers, regions, runtime_of};
use crate::{Runtime, Side};

/// Regions to merge, in order.
struct Run {
    func: Func,
    forks: Vec<Inst>,
    /// For each region but the last, the code that follows it.
    gaps: Vec<Vec<Inst>>,
    /// The instructions of gaps whose results are used beyond their own gap.
    results: Vec<Inst>,
    /// The stack slots whose lives start in a gap. They must now be alive from the start.
    revived: Vec<Value>,
}

/// A call leaves nothing in its thread that a later region would notice: it sets no control variable and cancels
/// nothing.
struct LeavesTeamAlone;

impl Attribute for LeavesTeamAlone {
    const NAME: &'static str = "omp-leaves-team-alone";
    type At = Func;
    type Fact = bool;

    fn update(cx: &Cx<'_>, func: Func) -> bool {
        let Some(code) = cx.exact_body(func) else { return false };
        code.live_calls().all(|call| icv::is_neutral(&call) || call.callee_fact::<Self>())
    }
}

pub fn run(session: &mut Session<'_>) -> Result<(), Unsound> {
    let mut runs = plan_in_callers(session, &[Runtime::ForkCall], runs)?;
    session.cx.bisect.retain(session.module, &mut runs, "parallel regions are merged", |run| run.func);
    if runs.is_empty() {
        return Ok(());
    }
    let needed =
        [Runtime::Barrier, Runtime::Master, Runtime::EndMaster].map(|it| it.declare(session.module, Side::Host));
    let [Some(barrier), Some(master), Some(end_master)] = needed else { return Ok(()) };
    for runs in runs.chunk_by(|a, b| a.func == b.func) {
        let func = runs[0].func;
        for run in runs {
            let message = || format!("this parallel region is merged with the next {}", run.forks.len() - 1);
            session.cx.remarks.passed(session.module, (func, run.forks[0]), "OMP150", message);
            session.count("parallel regions merged", run.forks.len());
        }
        session.indexes.forget(func);
        outline::merge_all(session.module, runs, outline::Entries { barrier, master, end_master });
    }
    Ok(())
}

fn runs(cx: &Cx<'_>, func: Func) -> Vec<Run> {
    let code = cx.body(func).expect("a caller has a body");
    let is_flat = |runtime: Runtime| {
        runtime.find(cx.module).is_none_or(|it| cx.module.signature_of(it).params[0] == surmise_ir::Type::PTR)
    };
    if cx.module.data_layout.alloca_address_space() != 0
        || ![Runtime::Barrier, Runtime::Master, Runtime::EndMaster, Runtime::ForkCall].into_iter().all(is_flat)
    {
        return Vec::new();
    }
    let candidates = regions::of(code).into_iter().filter(|region| {
        region.clauses.is_empty()
            && code.body.operands(region.fork)[0].is_constant()
            && region.captures.iter().all(|&value| fits_frame(&code, value))
            && !cancels(cx, region.outlined)
    });
    let candidates: Vec<_> = candidates.collect();
    let mut runs = Vec::<Run>::new();
    for pair in candidates.windows(2) {
        let (first, second) = (pair[0].fork, pair[1].fork);
        let Some((gap, revived)) = gap(&code, first, second) else { continue };
        if !cx.get::<LeavesTeamAlone>(pair[0].outlined) {
            continue;
        }
        if runs.last().is_none_or(|run| run.forks.last() != Some(&first)) {
            runs.push(Run { func, forks: vec![first], gaps: Vec::new(), results: Vec::new(), revived: Vec::new() });
        }
        let run = runs.last_mut().expect("there is a run");
        let own: FxHashSet<Inst> = gap.iter().copied().collect();
        let is_used_later = |&&inst: &&Inst| code.index.uses.of(inst.into()).iter().any(|at| !own.contains(&at.inst));
        run.results.extend(gap.iter().filter(is_used_later));
        run.forks.push(second);
        run.gaps.push(gap);
        run.revived.extend(revived);
    }
    runs
}

/// A `cancel` stands in the region that it ends, so no callee needs a look.
fn cancels(cx: &Cx<'_>, outlined: Func) -> bool {
    let is_cancel = |call| matches!(runtime_of(&call), Some(Runtime::Cancel | Runtime::CancellationPoint));
    cx.exact_body(outlined).is_none_or(|code| code.live_calls().any(is_cancel))
}

/// The code between two forks, if it would do the same within a region, and the slots whose lives start there.
fn gap(code: &Code<'_>, first: Inst, second: Inst) -> Option<(Vec<Inst>, Vec<Value>)> {
    let (mut gap, mut revived, mut inst) = (Vec::new(), Vec::new(), code.body.next_inst(first)?);
    while inst != second {
        match code.call(inst) {
            Some(call) if is_lifetime_marker(&call) => {
                revived.extend(call.site.args.first().filter(|_| call.intrinsic() == Some(Intrinsic::LifetimeStart)));
            }
            _ if is_movable(code, inst) => gap.push(inst),
            _ => return None,
        }
        inst = code.body.next_inst(inst)?;
    }
    Some((gap, revived))
}

fn is_movable(code: &Code<'_>, inst: Inst) -> bool {
    let is_plain = match code.body[inst].op {
        Op::Alloca { .. } => false,
        Op::Load(_) | Op::Store(_) => code.access(inst).is_some_and(|access| access.is_plain()),
        _ => Removable::is_pure(code.body, inst),
    };
    let has_result = code.body[inst].ty != surmise_ir::Type::VOID;
    let mut values = code.body.operands(inst).iter().copied().chain(has_result.then_some(inst.into()));
    is_plain && values.all(|value| fits_frame(code, value))
}

/// Whether a value may pass through memory.
fn fits_frame(code: &Code<'_>, value: Value) -> bool {
    let is_special = match value {
        Value::Arg(index) => code.module.func_attrs(code.func, Slot::Param(index)).has(Attr::SwiftError),
        Value::Inst(inst) => code.body[inst].flags.contains(Flags::SWIFTERROR),
        _ => false,
    };
    !is_special && matches!(code.module[code.ty(value)], TypeKind::Int(_) | TypeKind::Float(_) | TypeKind::Ptr(0))
}
