//! Gives the intrinsics of a module that was just read the form and meaning that LLVM 22 gives them.
//!
//! A known intrinsic gets its own attributes in place of the written ones. An older form of a target-independent
//! one is replaced, as LLVM's reader does it: the new declaration goes to the end of the module. Whatever else is old
//! stays as it is, for LLVM to upgrade later. So does a malformed call, for the verifier to report.

mod debug;
mod lifetime;
mod plan;
mod rewrite;

use plan::{Change, Plan};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::intrinsic::Definition;
use crate::{Body, EntityRef, Func, Inst, Module, Value};

/// The uses of one old declaration.
#[derive(Default)]
struct Uses {
    /// The calls that agree with its type, each with its caller.
    calls: Vec<(Func, Inst)>,
    /// Whether an instruction uses it in any other way.
    misused: bool,
}

/// Upgrades a module that was just read. Only a module with an old declaration has its bodies looked at.
pub(crate) fn upgrade(module: &mut Module) {
    let is_intrinsic = |&func: &Func| module[func].body.is_none() && module.name(func).starts_with(b"llvm.");
    let declarations: Vec<Func> = module.funcs().filter(is_intrinsic).collect();
    let mut plans = Vec::new();
    for func in declarations {
        plans.extend(Plan::of(module, func));
        let signature = module.signature_of(func);
        if let Some(definition) = Definition::of(module.name(func))
            && definition.overloads(module, signature).is_some()
        {
            module[func].attrs = definition.attrs(module, signature);
        }
    }
    if plans.is_empty() {
        return;
    }
    let uses = find_uses(module, &plans);
    let mut work: Vec<_> = plans.into_iter().zip(uses).filter(|(_, uses)| !uses.misused).collect();
    // IR text cannot mix debug records with the calls that they replace, so all of those change or none does.
    if !debug::can_replace_all(module, &work) {
        work.retain(|(plan, _)| !matches!(plan.change, Change::Record(_)));
    }
    // A new declaration often has the name of an old one.
    for (plan, _) in work.iter().filter(|(plan, _)| !matches!(plan.change, Change::Name | Change::Mangling)) {
        module.rename(plan.old, module.symbol([module.name(plan.old), b".old"].concat()));
    }
    for (plan, uses) in work {
        if rewrite::apply(module, &plan, &uses.calls).is_some() {
            module.remove(plan.old);
        }
    }
}

fn find_uses(module: &Module, plans: &[Plan]) -> Vec<Uses> {
    let index: FxHashMap<Func, usize> = plans.iter().enumerate().map(|(at, plan)| (plan.old, at)).collect();
    let in_body = |caller: Func, body: &Body| {
        let mut found = Vec::new();
        for inst in body.insts() {
            for &operand in body.operands(inst) {
                let Some((func, &at)) = operand.as_func().and_then(|func| Some((func, index.get(&func)?))) else {
                    continue;
                };
                let is_call = body.call_site(module, inst).is_some_and(|site| {
                    let mut others = site.args.iter().chain(site.bundle_operands);
                    site.call.ty == module[func].header.value_type && others.all(|&other| other != Value::from(func))
                });
                found.push((at, is_call.then_some((caller, inst))));
            }
        }
        found
    };
    let callers = (0..module.functions.len()).into_par_iter().map(Func::new);
    let found: Vec<_> = callers.filter_map(|func| Some(in_body(func, module[func].body.as_ref()?))).collect();
    let mut uses: Vec<Uses> = plans.iter().map(|_| Uses::default()).collect();
    for (at, call) in found.into_iter().flatten() {
        uses[at].calls.extend(call);
        uses[at].misused |= call.is_none();
    }
    uses
}

fn body_mut(module: &mut Module, caller: Func) -> &mut Body {
    module[caller].body.as_mut().expect("a caller has a body")
}

fn body(module: &Module, caller: Func) -> &Body {
    module[caller].body.as_ref().expect("a caller has a body")
}

/// Takes out a call that has no result.
fn erase(body: &mut Body, call: Inst) {
    if let Some(next) = body.next_inst(call) {
        body.metadata.move_records(call, next);
    }
    body.unlink_inst(call);
}
