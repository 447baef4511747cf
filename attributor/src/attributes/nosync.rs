//! `nosync`: the function does not synchronize with other threads.

use surmise_ir::{Attr, Attrs, Func, ModRef, Slot};

use crate::queries::{Call, synchronizes};
use crate::{Attribute, Cx, Edits, InformationCache, Stage};

/// Holds when nothing live is volatile, a fence, or ordered above `monotonic`, and each live call is `nosync`.
#[doc(alias = "AANoSync")]
pub struct NoSync;

impl Attribute for NoSync {
    const NAME: &'static str = "nosync";
    const STAGE: Stage = Stage::Effects;
    type At = Func;
    type Fact = bool;

    fn known(cache: &InformationCache<'_>, func: Func) -> bool {
        is_stated(cache.attrs_of(func))
    }

    fn update(cx: &Cx<'_>, func: Func) -> bool {
        let Some(code) = cx.exact_body(func) else { return false };
        code.live_calls().all(|call| call.is_nosync())
            && code.live(&code.index.accesses).all(|inst| !synchronizes(code.module, code.body, inst))
    }

    fn manifest(_: &Cx<'_>, edits: &mut Edits, func: Func, &holds: &bool) {
        edits.add_attr_if(holds, func, Attr::NoSync);
    }
}

/// Every way to synchronize but a convergent call counts as a write.
fn is_stated(attrs: &Attrs) -> bool {
    attrs.has(Attr::NoSync) || !attrs.has(Attr::Convergent) && !attrs.memory().anywhere().contains(ModRef::WRITE)
}

impl Call<'_> {
    /// Whether the call does not synchronize with other threads.
    pub fn is_nosync(&self) -> bool {
        if self.has(Attr::NoSync) {
            return true;
        }
        if self.is_volatile() {
            return false;
        }
        let only_reads = is_stated(self.attrs(Slot::Function)) && !self.states(Slot::Function, Attr::Convergent);
        only_reads || self.has_harmless_bundles() && (self.memory_copy().is_some() || self.callee_is_nosync())
    }

    fn callee_is_nosync(&self) -> bool {
        // A convergent call of a declaration may synchronize although the callee only reads.
        let is_doubtful = |callee| {
            self.has(Attr::Convergent) && !self.code.cx.is_exact(callee) && !self.code.cx.states(callee, Attr::NoSync)
        };
        !self.callee.map_or(self.has(Attr::Convergent), is_doubtful) && self.callee_fact::<NoSync>()
    }
}
