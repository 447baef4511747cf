//! How many bytes behind a parameter are never accessed once they may have been freed.
//!
//! LLVM takes `dereferenceable` on a parameter to hold until the function returns. So it may move a load above the
//! test that keeps it from freed memory, in the function or in a callee that it inlines.

use surmise_ir::analysis::{Use, library};
use surmise_ir::{BinaryOp, Capture, CastOp, Op, Value};

use super::{Epochs, NoFree, NoSync};
use crate::lattice::{AtLeast, Lattice};
use crate::queries::Code;
use crate::{Arg, Attribute, Cx, Stage};

/// The length of the prefix that no access may reach after anything that may free.
pub struct Unstale;

impl Attribute for Unstale {
    const NAME: &'static str = "unstale";
    const STAGE: Stage = Stage::Values;
    type At = Arg;
    type Fact = AtLeast;

    fn update(cx: &Cx<'_>, arg: Arg) -> AtLeast {
        if cx.get::<NoFree>(arg.func) && cx.get::<NoSync>(arg.func) {
            return AtLeast::best();
        }
        let Some(code) = cx.body(arg.func).filter(|_| cx.may_edit(arg.func)) else { return AtLeast::worst() };
        let (pointer, mut safe) = (Value::Arg(arg.index), AtLeast::best());
        code.for_each_offset_use(
            pointer,
            usize::MAX,
            |_| true,
            |at, offset| {
                let own = if safe == AtLeast::worst() { safe } else { safe_at(&code, pointer, at) };
                if own != AtLeast::best() {
                    let bytes = offset.exact().map_or(0, |offset| own.0.saturating_add_signed(offset));
                    safe = safe.meet(&AtLeast(bytes));
                }
            },
        );
        safe
    }
}

/// The same for one use, counted from where its operand points.
fn safe_at(code: &Code<'_>, pointer: Value, at: Use) -> AtLeast {
    let is_fresh = || code.cx.summary::<Epochs>(code.func).nothing_freed(code, pointer, at.inst.into());
    let is_safe = match (code.body[at.inst].op, code.access(at.inst), code.call(at.inst)) {
        (Op::ICmp(_) | Op::Ret | Op::Cast(CastOp::PtrToAddr), ..) => true,
        // Any other number may become the pointer again.
        (Op::Cast(CastOp::PtrToInt), ..) => code
            .live_uses(at.inst.into())
            .all(|at| matches!(code.body[at.inst].op, Op::ICmp(_) | Op::Binary(BinaryOp::Sub))),
        (_, Some(access), _) => access.operand == at.index && is_fresh(),
        (_, _, Some(call)) if (at.index as usize) < call.site.args.len() => {
            let usage = call.usage(at.index);
            let is_kept = (usage.captures.other | usage.captures.ret).intersects(Capture::PROVENANCE);
            let only_frees = library::deallocation(code.module, (code.func, code.body), at.inst).is_some();
            match only_frees || !is_kept && usage.access.is_empty() {
                true => true,
                false if is_kept || !is_fresh() => false,
                false if call.is_nofree() && call.is_nosync() => true,
                false => return call.param_fact::<Unstale>(at.index),
            }
        }
        // A copy may be used at any time.
        _ => false,
    };
    if is_safe { AtLeast::best() } else { AtLeast::worst() }
}
