//! `noreturn`: the function never returns, though it may unwind.

use surmise_ir::{Attr, Func};

use crate::{Attribute, Cx, Edits, InformationCache, Stage};

/// Holds when no `ret` is live.
#[doc(alias = "AANoReturn")]
pub struct NoReturn;

impl Attribute for NoReturn {
    const NAME: &'static str = "noreturn";
    const STAGE: Stage = Stage::Core;
    type At = Func;
    type Fact = bool;

    fn known(cache: &InformationCache<'_>, func: Func) -> bool {
        cache.states(func, Attr::NoReturn)
    }

    fn update(cx: &Cx<'_>, func: Func) -> bool {
        cx.exact_body(func).is_some_and(|code| code.live(&code.index.returns).next().is_none())
    }

    fn manifest(_: &Cx<'_>, edits: &mut Edits, func: Func, &holds: &bool) {
        edits.add_attr_if(holds, func, Attr::NoReturn);
    }
}
