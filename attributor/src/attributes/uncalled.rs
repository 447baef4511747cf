//! The function is dead: nothing ever calls it.

use surmise_ir::Func;

use crate::{Attribute, Cx, Stage};

/// Holds when all uses of the function are calls, and none of them is live.
#[doc(alias = "AAIsDead")]
pub struct Uncalled;

impl Attribute for Uncalled {
    const NAME: &'static str = "uncalled";
    const STAGE: Stage = Stage::Core;
    type At = Func;
    type Fact = bool;

    fn update(cx: &Cx<'_>, func: Func) -> bool {
        cx.all_live_calls_of(func).is_some_and(|mut calls| calls.next().is_none())
    }
}
