//! `willreturn`: every call of the function returns or unwinds. It implies `mustprogress`.
//!
//! A cycle proves nothing here. The solver may assume that callees end only because each function on a cycle of
//! calls needs a reason of its own.

use surmise_ir::analysis::unbounded_cycle;
use surmise_ir::metadata::MdKind;
use surmise_ir::{Attr, Block, Func, ModRef};

use super::Silent;
use crate::cache::CallGraph;
use crate::queries::Code;
use crate::{Attribute, Cause, Cx, Edits, InformationCache, Stage};

/// Holds when each live call ends, and so does each loop and recursion.
#[doc(alias = "AAWillReturn", alias = "AAMustProgress")]
pub struct WillReturn;

impl Attribute for WillReturn {
    const NAME: &'static str = "willreturn";
    const STAGE: Stage = Stage::Effects;
    type At = Func;
    type Fact = bool;

    fn known(cache: &InformationCache<'_>, func: Func) -> bool {
        cache.states(func, Attr::WillReturn)
    }

    fn update(cx: &Cx<'_>, func: Func) -> bool {
        let Some(code) = cx.exact_body(func) else { return false };
        // A function's `mustprogress` does not bind its callees, so they are always asked.
        let steps_end = code
            .live_calls()
            .all(|call| call.holds::<Self>(Attr::WillReturn) && !call.is_volatile() && !cx.returns_twice(&call.site))
            && code
                .live(&code.index.accesses)
                .filter_map(|inst| code.access(inst))
                .all(|access| !(access.is_volatile && access.kind.contains(ModRef::WRITE)));
        let is_silent = || cx.get::<Silent>(func);
        let loops_end = || {
            !code.index.cfg.has_cycle()
                || all_loops_must_progress(&code) && is_silent()
                || unbounded_cycle(cx.module, code.body, &code.index.cfg, code.index.dominators())
                    .inspect(|&header| cx.blame(|| Cause::Loop(func, header)))
                    .is_none()
        };
        let recursion_ends = || {
            let recurses = cx.entry::<CallGraph>().is_on_direct_cycle(func);
            recurses.then(|| cx.blame(|| Cause::Recurses(func))).is_none()
        };
        steps_end && (cx.states(func, Attr::MustProgress) && is_silent() || recursion_ends() && loops_end())
    }

    fn manifest(_: &Cx<'_>, edits: &mut Edits, func: Func, &holds: &bool) {
        edits.add_attr_if(holds, func, Attr::WillReturn);
        edits.add_attr_if(holds, func, Attr::MustProgress);
    }
}

fn all_loops_must_progress(code: &Code<'_>) -> bool {
    let (cfg, metadata) = (&code.index.cfg, &code.module.metadata);
    let Some(name) = code.module.find_symbol("llvm.loop.mustprogress") else { return false };
    let is_marked = |latch: Block| {
        let hints = code.body.metadata.attachment(code.body.terminator(latch), MdKind::LOOP);
        let mut hints = hints.and_then(|hints| metadata.tuple(hints)).unwrap_or_default().iter();
        hints.any(|hint| hint.as_node().and_then(|hint| metadata.tuple(hint)?.first()?.as_string()) == Some(name))
    };
    cfg.rpo().iter().all(|&from| {
        let mut backwards = cfg.succs(from).iter().filter(|&&to| cfg.rpo_index(to) <= cfg.rpo_index(from));
        backwards.all(|&to| code.index.dominators().dominates(to, from) && is_marked(from))
    })
}
