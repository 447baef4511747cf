//! `nofree`: the function frees no memory that existed before the call.

use surmise_ir::{Attr, Attrs, Func, ModRef, Slot};

use crate::queries::Call;
use crate::{Attribute, Cx, Edits, InformationCache, Stage};

/// Holds when each live call is `nofree`.
#[doc(alias = "AANoFree")]
pub struct NoFree;

impl Attribute for NoFree {
    const NAME: &'static str = "nofree";
    const STAGE: Stage = Stage::Core;
    type At = Func;
    type Fact = bool;

    fn known(cache: &InformationCache<'_>, func: Func) -> bool {
        is_stated(cache.attrs_of(func))
    }

    fn update(cx: &Cx<'_>, func: Func) -> bool {
        cx.exact_body(func).is_some_and(|code| code.live_calls().all(|call| call.is_nofree()))
    }

    fn manifest(_: &Cx<'_>, edits: &mut Edits, func: Func, &holds: &bool) {
        edits.add_attr_if(holds, func, Attr::NoFree);
    }
}

/// Freeing memory counts as writing it.
fn is_stated(attrs: &Attrs) -> bool {
    attrs.has(Attr::NoFree) || !attrs.memory().anywhere().contains(ModRef::WRITE)
}

impl Call<'_> {
    /// Whether the call frees no memory that existed before it.
    pub fn is_nofree(&self) -> bool {
        is_stated(self.attrs(Slot::Function)) || self.has_harmless_bundles() && self.callee_fact::<NoFree>()
    }
}
