//! The function's signature may be changed, along with all of its calls.

use surmise_ir::{Attr, AttrList, Func, Intrinsic, Op, Tail};

use crate::{Attribute, Cx, InformationCache, Stage};

/// Holds when every use is a direct call that may be edited, and nothing else is tied to the signature.
pub struct Rewritable;

impl Attribute for Rewritable {
    const NAME: &'static str = "rewritable";
    const STAGE: Stage = Stage::Core;
    type At = Func;
    type Fact = bool;

    fn applies(cache: &InformationCache<'_>, func: Func) -> bool {
        // A front end may have counted on the registers that come before the variadic operands.
        cache.module[func].header.linkage.is_local()
            && cache.is_exact(func)
            && cache.module[func].prologue.is_none()
            && !cache.module.signature_of(func).variadic
    }

    fn update(cx: &Cx<'_>, func: Func) -> bool {
        let (module, (body, index)) = (cx.module, cx.indexed(func).expect("an exact function has a body"));
        let is_laid_out_by_callers = |list: AttrList| {
            let mut params = module[list].params.iter();
            params.any(|&set| module[set].has(Attr::InAlloca) || module[set].has(Attr::Preallocated))
        };
        let calls_can_follow = || {
            cx.symbols().sites(func).iter().all(|site| {
                let call = module[site.caller].body.as_ref().and_then(|body| body[site.inst].op.call());
                let call = call.expect("a site is a call");
                site.is_direct()
                    && cx.may_edit(site.caller)
                    && call.tail != Some(Tail::Must)
                    && !is_laid_out_by_callers(call.attrs)
                    && module[call.bundles].iter().all(|bundle| &module[bundle.tag] != b"clang.arc.attachedcall")
            })
        };
        // Each of these hands our own signature, or our result type, on to another function.
        let ties_signature = |&inst| {
            let callee = body.operands(inst).last().and_then(|callee| callee.as_func());
            matches!(body[inst].op, Op::Call(call) if call.tail == Some(Tail::Must))
                || callee.and_then(|callee| cx.intrinsic(callee)) == Some(Intrinsic::ExperimentalDeoptimize)
        };
        !cx.has_unknown_uses(func)
            && !is_laid_out_by_callers(module[func].attrs)
            && calls_can_follow()
            && !index.calls.iter().any(ties_signature)
    }
}
