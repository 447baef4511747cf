//! What a fact that holds rests on.

use rustc_hash::FxHashSet;
use surmise_attributor::{Cx, FactId, Goal, Look, Read, Status, Subject, Supposed, Trial};
use surmise_ir::Op;

use crate::blame::distinct;

/// How many inputs of other attributes are tested for whether they matter.
const MAX_TESTED: usize = 64;

/// How many instructions of each sort are shown for one fact.
const MAX_SHOWN: usize = 3;

/// One reason for a fact.
#[derive(Clone, Copy, Debug)]
pub enum Support {
    /// The IR says so.
    Stated,
    /// Another fact.
    Input(Read),
    /// An instruction that needs no other fact.
    Instruction(Look),
    /// An instruction that the update would have had to look at, if it could run.
    Dead(Look),
    /// The code as a whole has nothing against it.
    Body,
}

/// Never empty.
pub fn supports(cx: &Cx<'_>, id: FactId, goal: Goal) -> Vec<Support> {
    let fact = cx.settled(id);
    let is_table = fact.status() == Status::Table;
    if !is_table && fact.is_stated(goal) {
        return vec![Support::Stated];
    }
    let whole = Trial { visible: Some(usize::MAX), ..Trial::default() };
    let trace = fact.replay(goal, &whole);
    let mut tests = 0..MAX_TESTED;
    let matters = |read: &Read| {
        let input = cx.settled(read.input);
        // An update that has to look further without an input has rested on it too.
        let is_needed = || {
            let without = fact.replay(goal, &Trial { inputs: vec![(read.input, Supposed::Worst)], ..whole.clone() });
            !without.meets_goal || without.looks.len() > trace.looks.len()
        };
        // What intrinsics promise goes without saying.
        let is_obvious = input.subject().func().is_some_and(|func| cx.intrinsic(func).is_some());
        input.status() != Status::Table
            && !input.is_worst()
            && !is_obvious
            && (is_table || input.family() == fact.family() || tests.next().is_some() && is_needed())
    };
    let inputs: Vec<_> = distinct(trace.reads.iter().copied()).filter(matters).collect();
    let mut supports: Vec<_> = inputs.iter().copied().map(Support::Input).collect();
    // A function's fact has passed every instruction of some kind, and to list a few would tell nothing.
    if !matches!(fact.subject(), Subject::Func(_)) {
        let needed: FxHashSet<_> = inputs.iter().map(|read| read.input).collect();
        let asked = trace.reads.iter().filter(|read| needed.contains(&read.input));
        let asked: FxHashSet<_> = asked.filter_map(|read| read.at).collect();
        // A look that goes on to a value is not where the matter ends.
        let goes_on = |at: usize| trace.looks.get(at + 1).is_some_and(|next| next.is_at_value);
        let passes_on = |look: &Look| {
            let op = cx.module[look.func].body.as_ref().map(|body| body[look.inst].op);
            !look.is_at_value && matches!(op, Some(Op::Gep(_) | Op::Phi | Op::Select | Op::Cast(_)))
        };
        let ends = trace
            .looks
            .iter()
            .enumerate()
            .filter(|&(at, look)| !asked.contains(look) && !goes_on(at) && !passes_on(look));
        supports.extend(ends.take(MAX_SHOWN).map(|(_, &look)| Support::Instruction(look)));
    }
    let mut seen = FxHashSet::default();
    supports.extend(trace.dead.into_iter().filter(|&look| seen.insert(look)).take(MAX_SHOWN).map(Support::Dead));
    if supports.is_empty() {
        supports.push(Support::Body);
    }
    supports
}
