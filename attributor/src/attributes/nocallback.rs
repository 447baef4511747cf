//! The function runs none of this module's code but through the direct calls that the module shows.

use surmise_ir::{Attr, Func};

use crate::queries::Call;
use crate::{Attribute, Cx, InformationCache, Stage};

/// Holds when each live call is `nocallback`, or runs a body of which this holds.
///
/// It is never written: on a definition, `nocallback` would deny its direct calls too.
pub struct NoCallback;

impl Attribute for NoCallback {
    const NAME: &'static str = "nocallback";
    const STAGE: Stage = Stage::Effects;
    type At = Func;
    type Fact = bool;

    fn known(cache: &InformationCache<'_>, func: Func) -> bool {
        cache.module[func].body.is_none() && cache.states(func, Attr::NoCallback)
    }

    fn update(cx: &Cx<'_>, func: Func) -> bool {
        cx.exact_body(func).is_some_and(|code| code.live_calls().all(|call| call.is_nocallback()))
    }
}

impl Call<'_> {
    /// Whether the call runs none of this module's code but through direct calls.
    pub fn is_nocallback(&self) -> bool {
        // A call through an alias or a pointer is no direct call, although its callees may be known.
        let Some(callee) = self.callee.filter(|&callee| self.site.callee == callee.into()) else { return false };
        let is_stated = self.code.module[callee].body.is_none() && self.has(Attr::NoCallback);
        self.has_harmless_bundles() && (is_stated || self.callee_fact::<NoCallback>())
    }
}
