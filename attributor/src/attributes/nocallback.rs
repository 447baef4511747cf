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
        let is_declared = self.callee.is_some_and(|callee| self.code.module[callee].body.is_none());
        self.has_harmless_bundles() && (is_declared && self.has(Attr::NoCallback) || self.callee_fact::<NoCallback>())
    }
}
