//! `stack-depth`: a bound on the bytes of `alloca` slots that a function and its callees hold at once.

use surmise::prelude::*;

/// A function's own slots, plus those of its deepest live call.
pub struct StackDepth;

impl Attribute for StackDepth {
    const NAME: &'static str = "stack-depth";
    // Facts start with no bound and wait for a proof, which recursion never gets.
    const STAGE: Stage = Stage::Proofs;
    type At = Func;
    type Fact = AtMost;

    fn known(cache: &InformationCache<'_>, func: Func) -> AtMost {
        if cache.intrinsic(func).is_some() && cache.states(func, Attr::NoCallback) {
            return AtMost(0);
        }
        // The mark on a definition may be older than its code.
        let stated = cache.attrs_of(func).string(cache.module, Self::NAME).filter(|_| !cache.is_exact(func));
        stated.and_then(|bytes| str::from_utf8(bytes).ok()?.parse().ok()).map_or(AtMost::worst(), AtMost)
    }

    fn update(cx: &Cx<'_>, func: Func) -> AtMost {
        let Some(code) = cx.exact_body(func) else { return AtMost::worst() };
        let AtMost(deepest) = AtMost::meet_all(code.live_calls().map(|call| call.callee_fact::<Self>()));
        let total = code.body.insts().try_fold(deepest, |total, inst| total.checked_add(slot_bytes(&code, inst)?));
        total.map_or(AtMost::worst(), AtMost)
    }

    fn manifest(cx: &Cx<'_>, edits: &mut Edits, func: Func, depth: &AtMost) {
        if *depth != AtMost::worst() {
            edits.set_string(cx.module, func, Self::NAME, depth.0.to_string());
        }
    }
}

/// The bytes that an instruction adds to its frame, if there is a bound.
fn slot_bytes(code: &Code<'_>, inst: Inst) -> Option<u64> {
    match code.body[inst].op {
        // Only the entry block is sure to run just once.
        Op::Alloca { ty, .. } if code.body.block_of(inst) == code.body.entry() => {
            let count = code.module.as_unsigned(code.body.operands(inst)[0])?.try_into().ok()?;
            code.module.data_layout.alloc_size(code.module, ty)?.checked_mul(count)
        }
        Op::Alloca { .. } if code.is_live(inst) => None,
        _ => Some(0),
    }
}
