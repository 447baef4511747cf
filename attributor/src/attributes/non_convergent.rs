//! The function reaches no convergent operation, so that `convergent` can go.

use surmise_ir::{Attr, Bundles, Func};

use crate::cache::Site;
use crate::{Attribute, Cause, Cx, Edits, InformationCache, Stage};

/// Holds when no live call is convergent.
#[doc(alias = "AANonConvergent")]
pub struct NonConvergent;

impl Attribute for NonConvergent {
    const NAME: &'static str = "non-convergent";
    const STAGE: Stage = Stage::Effects;
    type At = Func;
    type Fact = bool;

    fn known(cache: &InformationCache<'_>, func: Func) -> bool {
        !cache.states(func, Attr::Convergent)
    }

    fn update(cx: &Cx<'_>, func: Func) -> bool {
        let Some(code) = cx.exact_body(func) else { return false };
        // A call with a convergence token must stay convergent, and may be so only by its callee.
        let has_bundles = |site: &&Site| {
            cx.indexed(site.caller)
                .and_then(|(body, _)| body[site.inst].op.call())
                .is_some_and(|call| call.bundles != Bundles::NONE)
        };
        if let Some(site) = cx.symbols().sites(func).iter().find(has_bundles) {
            cx.blame(|| Cause::Instruction(site.caller, site.inst, "is called with an operand bundle".to_owned()));
            return false;
        }
        code.live_calls().all(|call| match call.callee.or(call.site.callee.as_func()) {
            // Front ends mark every call and every definition, so the callee's body overrules both marks.
            Some(callee) if call.callee.is_some() && cx.is_exact(callee) && cx.states(callee, Attr::Convergent) => {
                call.site.call.bundles == Bundles::NONE && cx.get::<Self>(callee)
            }
            callee => !call.has(Attr::Convergent) && callee.is_none_or(|callee| !cx.states(callee, Attr::Convergent)),
        })
    }

    fn manifest(cx: &Cx<'_>, edits: &mut Edits, func: Func, &holds: &bool) {
        if holds && cx.states(func, Attr::Convergent) {
            edits.remove_attr(func, Attr::Convergent);
            for site in cx.symbols().sites(func).iter().filter(|site| site.is_direct() && cx.may_edit(site.caller)) {
                edits.remove_attr(crate::Target { call: Some(site.inst), ..site.caller.into() }, Attr::Convergent);
            }
        }
    }

    fn is_about(cache: &InformationCache<'_>, func: Func) -> bool {
        cache.states(func, Attr::Convergent)
    }
}
