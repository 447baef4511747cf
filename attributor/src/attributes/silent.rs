//! The function does nothing that counts as progress: no I/O, no volatile or atomic access, no synchronization.
//!
//! A plain store is none of these, so code that must make progress and is silent has to end.

use surmise_ir::{Func, Intrinsic, ModRef, Op};

use crate::queries::Call;
use crate::{Attribute, Cx, Stage};

/// Holds when each live access is plain, and each live call is silent.
pub struct Silent;

impl Attribute for Silent {
    const NAME: &'static str = "silent";
    const STAGE: Stage = Stage::Effects;
    type At = Func;
    type Fact = bool;

    fn update(cx: &Cx<'_>, func: Func) -> bool {
        let Some(code) = cx.exact_body(func) else { return false };
        let is_plain = |inst| code.access(inst).map_or(code.body[inst].op == Op::VaArg, |access| access.is_plain());
        code.live(&code.index.accesses).all(is_plain) && code.live_calls().all(|call| is_silent(&call))
    }
}

fn is_silent(call: &Call<'_>) -> bool {
    use Intrinsic::{Assume, ExperimentalNoaliasScopeDecl, LifetimeEnd, LifetimeStart, Prefetch};
    let is_hint =
        |intrinsic| matches!(intrinsic, Assume | ExperimentalNoaliasScopeDecl | LifetimeEnd | LifetimeStart | Prefetch);
    call.is_nosync()
        && call.has_harmless_bundles()
        && (call.intrinsic().is_some_and(is_hint)
            || call.memory_copy().is_some()
            || call.callee_fact::<Silent>()
            || !call.memory().anywhere().contains(ModRef::WRITE))
}
