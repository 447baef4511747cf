//! `norecurse`: the function is on no cycle of the calls that happen.

use surmise_ir::{Attr, Func};

use crate::cache::CallGraph;
use crate::{Attribute, Cause, Cx, Edits, InformationCache, Stage};

/// Holds when the function is on no cycle of the call graph, in which unknown code calls all that escapes.
#[doc(alias = "AANoRecurse")]
pub struct NoRecurse;

impl Attribute for NoRecurse {
    const NAME: &'static str = "norecurse";
    const STAGE: Stage = Stage::Core;
    type At = Func;
    type Fact = bool;

    fn known(cache: &InformationCache<'_>, func: Func) -> bool {
        cache.states(func, Attr::NoRecurse)
    }

    fn update(cx: &Cx<'_>, func: Func) -> bool {
        cx.blame(|| if cx.is_exact(func) { Cause::MayRecurse(func) } else { Cause::NoExactBody(func) });
        cx.is_exact(func) && !cx.entry::<CallGraph>().may_recurse(func)
    }

    fn manifest(_: &Cx<'_>, edits: &mut Edits, func: Func, &holds: &bool) {
        edits.add_attr_if(holds, func, Attr::NoRecurse);
    }
}
