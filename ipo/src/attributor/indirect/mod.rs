//! Indirect calls whose callees are known.
//!
//! A call with one callee becomes direct, and one with a few becomes compares and direct calls. A longer list is
//! written as `!callees`, through which later solves carry facts.

mod specialize;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use specialize::Dispatch;
use surmise_attributor::Cx;
use surmise_attributor::attributes::{Callees, Referents};
use surmise_attributor::cache::CalleeSet;
use surmise_attributor::queries::{Call, Code};
use surmise_ir::metadata::{Md, MdKind, MdOperand, Node};
use surmise_ir::{Attr, Func, Inst, Op, Slot, Type, Value};

use super::{Session, Unsound};

/// How many calls, a fallback included, one call may become.
const MAX_CALLS: usize = 3;

/// How many entries of tables are read in all: a fixed number, and more for each function of the module.
const BASE_ENTRIES: usize = 1 << 16;
const ENTRIES_PER_FUNC: usize = 8;

enum Change {
    Dispatch(Dispatch),
    List(Md),
}

/// Returns whether any call was changed.
pub(super) fn run(session: &mut Session<'_>) -> Result<bool, Unsound> {
    let (mut changes, limits) = session.ask(|solver| solver.ask(plan))?;
    let Session { module, cx, indexes, .. } = session;
    cx.bisect.retain(module, &mut changes, "an indirect call gets its callees", |&(func, ..)| func);
    if limits > 0 {
        cx.stats.count("limits reached in tables of callees", limits);
    }
    for changes in changes.chunk_by(|a, b| a.0 == b.0) {
        let (func, mut dispatches) = (changes[0].0, FxHashMap::default());
        for (_, inst, change) in changes {
            match change {
                Change::Dispatch(dispatch) => {
                    let (name, counter) = match dispatch.is_direct() {
                        true => ("DirectCall", "calls made direct"),
                        false => ("SpecializedCall", "calls specialized"),
                    };
                    cx.remarks.passed(module, (func, *inst), name, || dispatch.describe(module));
                    cx.stats.count(counter, 1);
                    dispatches.insert(*inst, dispatch);
                }
                &Change::List(list) => {
                    let count = module.metadata.tuple(list).map_or(0, <[_]>::len);
                    cx.remarks.found(module, (func, *inst), "KnownCallees", || {
                        format!("the call has {count} possible callees")
                    });
                    cx.stats.count("calls given their callees", 1);
                    let body = module[func].body.as_mut().expect("a call stands in a body");
                    body.metadata.set_attachment(*inst, MdKind::CALLEES, list);
                }
            }
        }
        if !dispatches.is_empty() {
            specialize::apply(module, func, &dispatches);
        }
        indexes.forget(func);
    }
    Ok(!changes.is_empty())
}

/// The changes in source order, and how often the budget for tables ran out.
fn plan(cx: &Cx<'_>) -> (Vec<(Func, Inst, Change)>, u64) {
    let budget = BASE_ENTRIES + ENTRIES_PER_FUNC * cx.module.functions.len();
    let (mut planner, mut changes) = (Planner { known: FxHashMap::default(), budget, limits: 0 }, Vec::new());
    for (func, (body, index)) in
        cx.module.funcs().filter(|&func| cx.may_edit(func)).filter_map(|func| Some((func, cx.indexed(func)?)))
    {
        let is_indirect = |&inst: &Inst| body.call_site(cx.module, inst).is_some_and(|site| !site.callee.is_constant());
        let mut may_split = None;
        for inst in index.calls.iter().copied().filter(is_indirect) {
            let Some(call) = cx.body(func).filter(|code| code.is_live(inst)).and_then(|code| code.call(inst)) else {
                continue;
            };
            let change = planner.change(&call, || *may_split.get_or_insert_with(|| may_split_blocks(&call.code)));
            changes.extend(change.map(|change| (func, inst, change)));
        }
    }
    (changes, planner.limits)
}

struct Planner {
    /// Many calls load from one table, and share its list.
    known: FxHashMap<(Referents, Type), Rc<(Callees, Md)>>,
    budget: usize,
    limits: u64,
}

impl Planner {
    fn change(&mut self, call: &Call<'_>, may_split: impl FnOnce() -> bool) -> Option<Change> {
        let (code, known) = (&call.code, self.callees(call));
        let (found, list) = &*known;
        let is_complete = found.is_complete && !(found.has_null && code.null_is_valid(call.site.callee));
        let stated = CalleeSet::of(code.body, call.inst);
        let few_stated =
            stated.and_then(|set| set.members(code.module).take(MAX_CALLS + 1).collect::<Option<Vec<_>>>());
        let (funcs, is_complete) = match &few_stated {
            Some(stated) if !is_complete || stated.len() < found.funcs.len() => (&stated[..], true),
            _ => (&found.funcs[..], is_complete),
        };
        let dispatch = dispatch(call, funcs, is_complete);
        match dispatch.filter(|dispatch| dispatch.is_direct() || may_copy(call) && may_split()) {
            Some(dispatch) => Some(Change::Dispatch(dispatch)),
            None => (is_complete && stated.is_none() && !funcs.is_empty()).then_some(Change::List(*list)),
        }
    }

    fn callees(&mut self, call: &Call<'_>) -> Rc<(Callees, Md)> {
        let module = call.code.module;
        let known = self.known.entry((call.referents(), call.code.ty(call.site.callee))).or_insert_with_key(
            |(referents, ty)| {
                let callees = referents.callees(module, *ty, &mut self.budget);
                self.limits += u64::from(callees.is_none());
                let callees = callees.unwrap_or_default();
                let is_listed = callees.is_complete && !callees.funcs.is_empty();
                let members =
                    || callees.funcs.iter().map(|&func| MdOperand::from(Value::from(func))).collect::<Vec<_>>();
                let list = if is_listed { module.metadata.intern(Node::tuple(&members())) } else { Md::EMPTY_TUPLE };
                Rc::new((callees, list))
            },
        );
        Rc::clone(known)
    }
}

/// The direct calls that can stand for an indirect one, if they are few.
fn dispatch(call: &Call<'_>, funcs: &[Func], is_complete: bool) -> Option<Dispatch> {
    let (code, module) = (&call.code, call.code.module);
    // Other bundles, such as `ptrauth` and `kcfi`, are about the pointer.
    let has_plain_bundles = call.site.bundles(module).all(|(tag, _)| &module[tag] == b"funclet");
    if funcs.len() > MAX_CALLS || !has_plain_bundles || matches!(code.body[call.inst].op, Op::CallBr(_)) {
        return None;
    }
    let fits = |&func: &Func| {
        code.cx.resolve(&call.site, func.into()).is_some()
            && module[func].header.address_type == code.ty(call.site.callee)
            && code.cx.intrinsic(func).is_none()
            // Nothing may make a call convergent that was not.
            && (call.has(Attr::Convergent) || !code.cx.states(func, Attr::Convergent))
    };
    let callees: Vec<Func> = funcs.iter().copied().filter(fits).collect();
    let has_fallback = !is_complete || callees.len() < funcs.len();
    (!callees.is_empty() && callees.len() + usize::from(has_fallback) <= MAX_CALLS)
        .then_some(Dispatch { callees, has_fallback })
}

/// Whether a call may become several, on different paths.
fn may_copy(call: &Call<'_>) -> bool {
    let is_tied =
        |index| [Attr::InAlloca, Attr::Preallocated].iter().any(|&attr| call.states(Slot::Param(index), attr));
    !call.site.call.is_guaranteed_tail()
        && ![Attr::Convergent, Attr::NoDuplicate, Attr::ReturnsTwice].iter().any(|&attr| call.has(attr))
        && !(0..call.site.args.len() as u32).any(is_tied)
        && !call.code.cx.states(call.code.func, Attr::MinSize)
}

/// Whether the function has no intrinsic that must stay in the block where it stands.
fn may_split_blocks(code: &Code<'_>) -> bool {
    const PLACED: [&str; 3] = ["llvm.localescape", "llvm.gcroot", "llvm.experimental.convergence."];
    let mut callees = code.index.calls.iter().filter_map(|&inst| code.call(inst)?.callee);
    !callees.any(|callee| PLACED.iter().any(|name| code.module.name(callee).starts_with(name.as_bytes())))
}
