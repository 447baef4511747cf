//! What a subject itself suggests as a cause, where no instruction and no input is to blame.

use rustc_hash::FxHashMap;
use surmise_attributor::cache::{CalleeSet, ModuleEntry};
use surmise_attributor::{Cause, Cx, InformationCache, Look, Position, Settled, Subject};
use surmise_ir::{Attr, Func, Inst, Slot};

use crate::blame::Root;

pub fn of_subject(cx: &Cx<'_>, fact: Settled<'_>, is_unsolved: bool) -> Root {
    let subject = fact.subject();
    let cause = match (&subject, subject.func()) {
        (&Subject::Value(Position::Inst(func, inst)), _) => {
            return Root::Culprit(Look { func, inst, is_at_value: true });
        }
        (Subject::Callees(set), _) if let Some(&(func, inst)) = cx.entry::<FirstCalls>().0.get(set) => {
            Cause::Instruction(func, inst, "may be one that does not fit the call".to_owned())
        }
        (_, Some(func)) if !cx.is_exact(func) => Cause::NoExactBody(func),
        (Subject::Value(Position::Arg(arg)), Some(func)) if let Some(attr) = way_in_memory(cx, func, arg.index) => {
            Cause::Declaration(func, format!("takes it as {}", attr.keyword()))
        }
        (_, Some(func)) if is_unsolved && cx.has_unknown_uses(func) => Cause::UnknownCallers(func),
        _ => return Root::Unknown,
    };
    Root::Told(cause, None)
}

fn way_in_memory(cx: &Cx<'_>, func: Func, index: u32) -> Option<Attr> {
    let attrs = cx.module.func_attrs(func, Slot::Param(index));
    [Attr::ByVal, Attr::InAlloca, Attr::Preallocated].into_iter().find(|&attr| attrs.has(attr))
}

/// The first call that states each set of callees.
struct FirstCalls(FxHashMap<CalleeSet, (Func, Inst)>);

impl ModuleEntry for FirstCalls {
    fn build(cache: &InformationCache<'_>) -> Self {
        let mut first = FxHashMap::default();
        for (func, body) in cache.module.bodies() {
            for (set, inst) in body.insts().filter_map(|inst| Some((CalleeSet::of(body, inst)?, inst))) {
                first.entry(set).or_insert((func, inst));
            }
        }
        Self(first)
    }
}
