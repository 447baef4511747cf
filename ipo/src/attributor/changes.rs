//! The functions that have not changed themselves, but that a change elsewhere gives something to simplify.

use surmise_attributor::InformationCache;
use surmise_attributor::cache::Site;
use surmise_ir::{Attr, Func, Op, Value};

/// The functions that always get one constant for a parameter, or call one that has one result or none at all.
pub(super) fn with_new_inputs<'a>(cache: &'a InformationCache<'_>) -> impl Iterator<Item = Func> + 'a {
    cache.module.funcs().filter(|&func| cache.is_exact(func)).flat_map(move |func| {
        let sites = cache.symbols().sites(func);
        let callers = if has_fixed_end(cache, func) { sites } else { &[] };
        let callers = callers.iter().filter(move |site| gains_from_end(cache, func, site)).map(|site| site.caller);
        callers.chain((!cache.symbols().escapes(func) && has_fixed_param(cache, func, sites)).then_some(func))
    })
}

fn are_one_constant(mut values: impl Iterator<Item = Value>) -> bool {
    values.next().is_none_or(|first| first.is_constant() && values.all(|other| other == first))
}

fn has_fixed_end(cache: &InformationCache<'_>, func: Func) -> bool {
    let (body, index) = cache.indexed(func).expect("an exact function has a body");
    let results = index.returns.iter().map(|&ret| body.operands(ret).first().copied().unwrap_or(ret.into()));
    are_one_constant(results) && !cache.states(func, Attr::NoReturn)
}

fn gains_from_end(cache: &InformationCache<'_>, callee: Func, site: &Site) -> bool {
    let (body, index) = cache.indexed(site.caller).expect("a call stands in a body");
    match cache.indexed(callee).is_some_and(|(_, callee)| callee.returns.is_empty()) {
        true => body.next_inst(site.inst).is_some_and(|next| !matches!(body[next].op, Op::Unreachable)),
        false => !index.uses.of(site.inst.into()).is_empty(),
    }
}

fn has_fixed_param(cache: &InformationCache<'_>, func: Func, sites: &[Site]) -> bool {
    let (body, index) = cache.indexed(func).expect("an exact function has a body");
    (0..body.arg_types().len() as u32).filter(|&param| !index.uses.of(Value::Arg(param)).is_empty()).any(|param| {
        let passed = sites.iter().filter_map(|site| {
            let (caller, _) = cache.indexed(site.caller).expect("a call stands in a body");
            let call = caller.call_site(cache.module, site.inst).expect("a site is a call");
            let value =
                site.arg_index(cache.module, &call, param).map_or(site.inst.into(), |at| call.args[at as usize]);
            // A recursive call that hands the parameter on adds nothing.
            Some(value).filter(|&value| (site.caller, value) != (func, Value::Arg(param)))
        });
        are_one_constant(passed)
    })
}
