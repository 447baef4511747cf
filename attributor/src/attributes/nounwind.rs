//! `nounwind`: no exception leaves the function, nor does the search for a handler pass through it.

use surmise_ir::{Attr, Constant, Func, Inst, Op, TypeKind};

use crate::queries::Code;
use crate::{Attribute, Cx, Edits, InformationCache, Stage};

/// Holds when each live `call` is `nounwind`, and each live handler catches everything.
#[doc(alias = "AANoUnwind")]
pub struct NoUnwind;

impl Attribute for NoUnwind {
    const NAME: &'static str = "nounwind";
    const STAGE: Stage = Stage::Core;
    type At = Func;
    type Fact = bool;

    fn known(cache: &InformationCache<'_>, func: Func) -> bool {
        cache.states(func, Attr::NoUnwind)
    }

    fn update(cx: &Cx<'_>, func: Func) -> bool {
        let Some(code) = cx.exact_body(func) else { return false };
        let mut plain_calls = code.live_calls().filter(|call| !matches!(code.body[call.inst].op, Op::Invoke(_)));
        code.live(&code.index.handlers).all(|handler| lets_nothing_pass(&code, handler))
            && plain_calls.all(|call| call.holds::<Self>(Attr::NoUnwind))
    }

    fn manifest(_: &Cx<'_>, edits: &mut Edits, func: Func, &holds: &bool) {
        edits.add_attr_if(holds, func, Attr::NoUnwind);
    }
}

fn lets_nothing_pass(code: &Code<'_>, handler: Inst) -> bool {
    match code.body[handler].op {
        // A pad that only cleans up is passed by the search, even if it never resumes.
        Op::LandingPad { .. } => code.body.operands(handler).iter().any(|&clause| {
            matches!(code.module.as_constant(clause), Some(Constant::Null(_)))
                || matches!(code.module[code.ty(clause)], TypeKind::Array { len: 0, .. })
        }),
        Op::CatchSwitch { unwinds_to_caller } => !unwinds_to_caller,
        Op::CatchPad => true,
        _ => false,
    }
}
