//! `"llvm.assume"`: what is assumed of all calls of a function is assumed of the function.

use surmise_ir::{Attrs, Func, Pool, Slot};

use crate::lattice::{Lattice, MustSet};
use crate::{Attribute, Cx, Edits, InformationCache};

const KEY: &str = "llvm.assume";

/// This one says what a call is, and not what holds while it runs, so the functions that it calls do not share it.
const ALIGNED_BARRIER: &[u8] = b"ompx_aligned_barrier";

/// The assumptions that hold while a function runs, such as `omp_no_openmp`.
#[doc(alias = "AAAssumptionInfo")]
pub struct Assumptions;

impl Attribute for Assumptions {
    const NAME: &'static str = "assumptions";
    type At = Func;
    type Fact = MustSet<Vec<u8>>;

    fn known(cache: &InformationCache<'_>, func: Func) -> Self::Fact {
        stated(cache.module, cache.attrs_of(func))
    }

    fn applies(cache: &InformationCache<'_>, func: Func) -> bool {
        cache.module[func].header.linkage.is_local() && cache.module.find_symbol(KEY).is_some()
    }

    fn update(cx: &Cx<'_>, func: Func) -> Self::Fact {
        let Some(calls) = cx.all_live_calls_of(func) else { return MustSet::worst() };
        let shared = |all: Self::Fact| match all.members() {
            Some(names) => names.iter().filter(|&name| name != ALIGNED_BARRIER).cloned().collect(),
            None => all,
        };
        MustSet::meet_all(calls.map(|(site, call)| match site.is_direct() {
            true => shared(cx.get::<Self>(site.caller)).join(&stated(cx.module, call.attrs(Slot::Function))),
            // A broker may run the function after its caller has returned.
            false => MustSet::worst(),
        }))
    }

    fn manifest(cx: &Cx<'_>, edits: &mut Edits, func: Func, assumptions: &Self::Fact) {
        if let Some(names) = assumptions.members().filter(|_| *assumptions != Self::known(cx, func)) {
            edits.set_string(cx.module, func, KEY, Vec::from_iter(names.iter().cloned()).join(&b','));
        }
    }

    fn describe(_: &InformationCache<'_>, assumptions: &Self::Fact) -> String {
        let Some(names) = assumptions.members() else { return "assuming anything".to_owned() };
        format!("{KEY:?}={:?}", String::from_utf8_lossy(&Vec::from_iter(names.iter().cloned()).join(&b',')))
    }

    fn is_about(cache: &InformationCache<'_>, func: Func) -> bool {
        Self::applies(cache, func)
    }
}

fn stated(pool: &Pool, attrs: &Attrs) -> MustSet<Vec<u8>> {
    let names = attrs.string(pool, KEY).unwrap_or_default().split(|&byte| byte == b',');
    names.filter(|name| !name.is_empty()).map(<[u8]>::to_vec).collect()
}
