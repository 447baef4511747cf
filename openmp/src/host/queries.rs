//! A question that has one answer while a function runs is put to the runtime once.

use rustc_hash::FxHashMap;
use surmise_attributor::Cx;
use surmise_attributor::queries::Code;
use surmise_ipo::{Session, Unsound};
use surmise_ir::metadata::MdKind;
use surmise_ir::{Func, Inst, Module, Op};

use super::{Forward, body_mut, forward, plan_in_callers, runtime_of};
use crate::Runtime::{self, *};
use crate::{OpenMp, Side};

/// The answers to these depend only on the arguments, and on the task and team that a function is called in.
const FIXED: &[Runtime] = &[
    GlobalThreadNum,
    GetThreadNum,
    GetNumThreads,
    GetThreadLimit,
    InParallel,
    InFinal,
    GetCancellation,
    GetLevel,
    GetActiveLevel,
    GetSupportedActiveLevels,
    GetAncestorThreadNum,
    GetTeamSize,
    GetProcBind,
    GetNumPlaces,
    GetPlaceNum,
    GetPartitionNumPlaces,
    GetTeamNum,
    GetNumTeams,
];

/// These put the function that calls them in another task or team.
const CHANGERS: &[Runtime] = &[SerializedParallel, TaskBeginIf0, SetThreadLimit, KernelParallel];

/// Calls that give one answer. The first stays.
struct Group {
    func: Func,
    calls: Vec<Inst>,
    /// The terminator that the first moves in front of, if it does not dominate the others where it is.
    destination: Option<Inst>,
}

pub fn run(session: &mut Session<'_>, side: Side) -> Result<(), Unsound> {
    // Once a device runtime is linked in and inlined, any store may be the start of a parallel region.
    let is_defined =
        |runtime: &Runtime| runtime.find(session.module).is_some_and(|it| session.module[it].body.is_some());
    if FIXED.iter().any(is_defined) {
        return Ok(());
    }
    let groups = plan_in_callers(session, FIXED, |cx, func| groups(cx, func, side))?;
    let mut forwards = Vec::new();
    for Group { func, calls, destination } in groups {
        if let Some(destination) = destination {
            let body = body_mut(session, func);
            body.remove_inst(calls[0]);
            body.insert_inst_before(calls[0], destination);
            body.metadata.remove_attachment(calls[0], MdKind::DBG);
        }
        forwards.extend(calls[1..].iter().map(|&inst| Forward { func, inst, value: calls[0].into() }));
    }
    forward(session, &forwards, ("OMP170", "runtime calls deduplicated"), remark)
}

/// The text of `OMP170`.
pub(super) fn remark(module: &Module, it: &Forward) -> String {
    let call = module[it.func].body.as_ref().and_then(|body| body.call_site(module, it.inst)?.callee.as_func());
    let name = String::from_utf8_lossy(module.name(call.expect("a query is a direct call")));
    format!("the answer of {name} is already known, so this call is removed")
}

fn groups(cx: &Cx<'_>, func: Func, side: Side) -> Vec<Group> {
    let code = cx.body(func).expect("a caller has a body");
    let is_changer = |callee| cx.entry::<OpenMp>().runtime(callee).is_some_and(|it| CHANGERS.contains(&it));
    let changes = code.live_calls().any(|call| call.callee.is_some_and(is_changer));
    let (mut numbers, mut alike) = (FxHashMap::default(), Vec::<(Vec<Inst>, bool)>::new());
    for call in code.live_calls().filter(|call| code.index.cfg.is_reachable(code.body.block_of(call.inst))) {
        let Some(runtime) = runtime_of(&call).filter(|runtime| FIXED.contains(runtime)) else { continue };
        // On the host, a thread keeps its global number for life.
        let is_fixed = !changes || (runtime, side) == (GlobalThreadNum, Side::Host);
        if !is_fixed || call.site.call.tail == Some(surmise_ir::Tail::Must) {
            continue;
        }
        // A place in the source does not bear on the answer.
        let arg = call.site.args.first().filter(|_| runtime != GlobalThreadNum);
        let number = *numbers.entry((runtime, arg.copied())).or_insert_with(|| {
            // On a GPU, a value that lives longer costs a register.
            alike.push((Vec::new(), arg.is_none() && side == Side::Host));
            alike.len() - 1
        });
        alike[number].0.push(call.inst);
    }
    alike.into_iter().flat_map(|(calls, may_move)| partition(&code, calls, may_move)).collect()
}

/// Puts each call with one that dominates it, or all with one that can move to where it does.
fn partition(code: &Code<'_>, mut calls: Vec<Inst>, may_move: bool) -> Vec<Group> {
    let (func, body) = (code.func, code.body);
    if calls.len() < 2 {
        return Vec::new();
    }
    let dominators = code.index.dominators();
    calls.sort_by_key(|&inst| (dominators.preorder(body.block_of(inst)), code.index.order(inst)));
    let mut groups = Vec::<Group>::new();
    for &inst in &calls {
        match groups.last_mut() {
            Some(group) if code.index.precedes(body, group.calls[0], inst) => group.calls.push(inst),
            _ => groups.push(Group { func, calls: vec![inst], destination: None }),
        }
    }
    // A call in a funclet would need a bundle.
    let has_funclets = || code.index.handlers.iter().any(|&it| matches!(body[it].op, Op::CatchPad | Op::CleanupPad));
    let is_portable = body.operands(calls[0]).iter().all(|operand| operand.is_constant());
    if groups.len() > 1 && may_move && is_portable && !has_funclets() {
        let last = body.block_of(calls[calls.len() - 1]);
        let mut above = std::iter::successors(Some(body.block_of(calls[0])), |&block| dominators.idom(block));
        let common = above.find(|&block| dominators.dominates(block, last)).expect("the entry dominates all");
        return vec![Group { func, calls, destination: Some(body.terminator(common)) }];
    }
    groups
}
