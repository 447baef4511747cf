//! Cuts the uses of [`Unused`] parameters and results.

use surmise_attributor::attributes::Unused;
use surmise_attributor::cache::Site;
use surmise_attributor::{Arg, Cx, Key, Position};
use surmise_ir::{Attr, AttrList, Func, Pool, Slot, Value};

use crate::{Session, SignatureChange};

/// Each of these makes a poison operand undefined behavior, or says something false of it.
const BROKEN_BY_POISON: [Attr; 6] = [
    Attr::NoUndef,
    Attr::Dereferenceable,
    Attr::DereferenceableOrNull,
    Attr::Returned,
    Attr::Writable,
    Attr::Initializes,
];

type ParamAndCalls = (u32, Vec<Site>);

#[derive(Default)]
pub(super) struct DeadParams {
    changes: Vec<SignatureChange>,
    /// For each function whose signature stays: its unused parameters, each with the calls that will pass poison.
    poisoned: Vec<(Func, Vec<ParamAndCalls>)>,
}

impl DeadParams {
    pub(super) fn find(cx: &Cx<'_>) -> Self {
        let mut found = Self::default();
        for (func, _) in cx.module.bodies().filter(|&(func, _)| !cx.symbols().sites(func).is_empty()) {
            let is_result_unused = cx.get::<Unused>(Position::Return(func));
            let unused: Vec<Arg> = Arg::within(cx, func).filter(|&arg| cx.get::<Unused>(arg.into())).collect();
            if unused.is_empty() && !is_result_unused {
                continue;
            }
            if let Some(mut change) = SignatureChange::new(cx, func) {
                unused.iter().for_each(|arg| change.remove_param(arg.index));
                if is_result_unused {
                    change.drop_result();
                }
                found.changes.push(change);
            } else {
                let calls = unused.iter().map(|&arg| (arg.index, calls_that_gain(cx, arg)));
                found.poisoned.push((func, calls.filter(|(_, calls)| !calls.is_empty()).collect()));
            }
        }
        found
    }

    pub(super) fn apply(&self, session: &mut Session<'_>) {
        let mut operands = 0;
        for (callee, params) in self.poisoned.iter().filter(|(_, params)| !params.is_empty()) {
            let (pool, functions) = (&session.module.pool, &mut session.module.functions);
            let mut poisons = vec![None; pool.signature(functions[*callee].header.value_type).params.len()];
            functions[*callee].attrs = admit_poison(pool, functions[*callee].attrs, params.iter().map(|param| param.0));
            for (index, calls) in params {
                let poison = pool.poison(pool.signature(functions[*callee].header.value_type).params[*index as usize]);
                poisons[*index as usize] = Some(poison);
                for site in calls {
                    let body = functions[site.caller].body.as_mut().expect("a call stands in a body");
                    body.operands_mut(site.inst)[*index as usize] = poison;
                    let call = body[site.inst].op.call_mut().expect("a site is a call");
                    call.attrs = admit_poison(pool, call.attrs, [*index]);
                    session.indexes.forget(site.caller);
                    operands += 1;
                }
            }
            // A debugger would show whatever the register holds.
            functions[*callee].body.as_mut().expect("an exact function has a body").metadata.map_values(|value| {
                match value {
                    Value::Arg(index) => poisons[index as usize].unwrap_or(value),
                    _ => value,
                }
            });
        }
        session.count("operands made poison", operands);
        session.change_signatures(&self.changes);
    }
}

/// The calls that need less once they pass poison. A plain number costs nothing, and may as well stay.
fn calls_that_gain(cx: &Cx<'_>, param: Arg) -> Vec<Site> {
    let gains = |site: &Site| {
        let body = cx.module[site.caller].body.as_ref().expect("a call stands in a body");
        let call = body[site.inst].op.call().expect("a site is a call");
        let operand = cx.module.as_constant(body.operands(site.inst)[param.index as usize]);
        operand.is_none_or(|constant| constant.parts().next().is_some()) && Unused::is_operand(cx, param, call.attrs)
    };
    let sites = cx.symbols().sites(param.func).iter().copied();
    sites.filter(|site| site.is_direct() && cx.may_edit(site.caller)).filter(gains).collect()
}

fn admit_poison(pool: &Pool, list: AttrList, params: impl IntoIterator<Item = u32>) -> AttrList {
    let mut list = pool[list].clone();
    for slot in params.into_iter().map(Slot::Param) {
        let mut attrs = pool[list.get(slot)].clone();
        BROKEN_BY_POISON.into_iter().for_each(|attr| attrs.remove(attr));
        list.set(slot, pool.attr_set(attrs));
    }
    pool.attr_list(list)
}
