//! Gives kernels private copies of the exported functions that they call, so that all callers are known.

use rustc_hash::{FxHashMap, FxHashSet};
use surmise_attributor::Cx;
use surmise_ipo::{Session, Unsound, add_private_copy, is_copyable};
use surmise_ir::{Func, Inst};

use super::ask;
use super::references::{References, Way, walk};
use crate::OpenMp;

/// The runtime's functions keep their names, by which later passes know them.
const RUNTIME_PREFIXES: [&str; 4] = ["__kmpc_", "omp_", "ompx_", "_ZN4ompx"];

#[derive(Default)]
struct Copies {
    originals: Vec<Func>,
    /// Each call that is to go to a copy, as its caller, itself and its callee.
    calls: Vec<(Func, Inst, Func)>,
    refused: Vec<Func>,
}

fn plan(cx: &Cx<'_>) -> Copies {
    let (module, references, mut plan) = (cx.module, cx.entry::<References>(), Copies::default());
    let kernels = cx.entry::<OpenMp>().kernels().iter().map(|kernel| kernel.func);
    let mut reached = FxHashSet::default();
    walk(kernels, |func, next| {
        let is_runtime = RUNTIME_PREFIXES.iter().any(|prefix| module.name(func).starts_with(prefix.as_bytes()));
        if !cx.may_edit(func) || is_runtime {
            return;
        }
        if !module[func].header.linkage.is_local() && cx.entry::<OpenMp>().kernel(func).is_none() {
            if !is_copyable(cx, func) {
                return plan.refused.push(func);
            }
            plan.originals.push(func);
        }
        reached.insert(func);
        next.extend(references[func].funcs());
    });
    for &func in &plan.originals {
        let calls = references[func].references.iter().filter(|it| it.way == Way::Call && reached.contains(&it.caller));
        plan.calls.extend(calls.map(|call| (call.caller, call.inst, func)));
    }
    let called: FxHashSet<Func> = plan.calls.iter().map(|&(.., callee)| callee).collect();
    plan.originals.retain(|func| called.contains(func));
    plan
}

/// Makes the copies, and returns their originals.
pub fn run(session: &mut Session<'_>) -> Result<Vec<Func>, Unsound> {
    let Copies { originals, calls, refused } = ask(session, plan)?;
    let Session { module, cx, indexes, .. } = session;
    for func in refused {
        let text = || "this function gets no private copy, so kernels that call it may be slower".to_owned();
        cx.remarks.found(module, func, "OMP140", text);
    }
    let copies: FxHashMap<Func, Func> =
        originals.iter().map(|&func| (func, add_private_copy(module, func, "internalized"))).collect();
    for (caller, inst, callee) in calls {
        let caller = copies.get(&caller).copied().unwrap_or(caller);
        module[caller].body.as_mut().expect("a call stands in a body").set_callee(inst, copies[&callee].into());
        indexes.forget(caller);
    }
    session.count("functions internalized", originals.len());
    Ok(originals)
}

/// Removes those of `suspects` that nothing needs any more. One whose copy is listed leaves it its name.
pub fn sweep(session: &mut Session<'_>, suspects: &[(Func, Option<Func>)]) -> Result<(), Unsound> {
    if suspects.is_empty() {
        return Ok(());
    }
    let dead = ask(session, |cx| {
        let (module, references) = (cx.module, cx.entry::<References>());
        let may_go = |&func: &Func| !references[func].escapes;
        let mut dead: FxHashSet<Func> = suspects.iter().map(|&(func, _)| func).filter(may_go).collect();
        let roots: Vec<Func> = module.funcs().filter(|func| !dead.contains(func)).collect();
        walk(roots, |func, next| {
            dead.remove(&func);
            next.extend(references[func].funcs());
        });
        dead
    })?;
    for &(func, heir) in suspects.iter().filter(|(func, _)| dead.contains(func)) {
        let (name, was_removed) = (session.module[func].header.name(), session.module[func].header.is_removed());
        session.module.remove(func);
        session.indexes.forget(func);
        if let Some(heir) = heir.filter(|heir| !was_removed && !dead.contains(heir)) {
            session.module.rename(heir, name);
        }
    }
    Ok(())
}
