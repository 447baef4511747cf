//! What a call and its callee state between them.

use crate::{Attrs, Body, CallSite, Func, Inst, Module, Slot};

impl Module {
    /// The function that is called directly, if the call has its type, so that operands and result line up.
    #[inline]
    pub fn matching_callee(&self, site: &CallSite<'_>) -> Option<Func> {
        site.callee.as_func().filter(|&callee| self[callee].header.value_type == site.call.ty)
    }

    /// The attributes at one position of a call, and then those of its [matching callee](Module::matching_callee).
    /// Any other instruction has none.
    #[inline]
    pub fn stated_attrs<'a>(
        &'a self,
        body: &Body,
        inst: Inst,
        slot: Slot,
    ) -> impl Iterator<Item = &'a Attrs> + use<'a> {
        let site = body.call_site(self, inst);
        let lists =
            [site.map(|site| site.call.attrs), site.and_then(|site| Some(self[self.matching_callee(&site)?].attrs))];
        lists.into_iter().flatten().map(move |list| self.attrs(list, slot))
    }
}
