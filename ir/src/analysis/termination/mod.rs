//! Whether loops end.
//!
//! A loop ends if it has a test that runs in every round, and the test cannot say "stay" for ever. There are three
//! arguments for that, each about a counter, which is a phi of the loop's header:
//!
//! - `monotone`: the counter moves one way and may not wrap. At last it is poison, and the test undefined behavior.
//! - `wrapping`: the counter takes fixed steps, so it comes to a number at which the test fails.
//! - `shrinking`: the counter is shifted or divided until it is stuck at a number at which the test fails.
//!
//! Each look at the code around a test has a fixed limit, so the whole takes linear time.

mod monotone;
mod shrinking;
mod wrapping;

use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

use super::{Cfg, Condition, Dominators, IntRange, Loops, guarding_edges};
use crate::{Block, Body, EntityRef, Inst, Module, Op, Value};

/// How many of the loops around a test it may end.
const MOST_LOOPS: usize = 4;
/// A counter with more entries is not looked at.
const MOST_ENTRIES: usize = 32;
/// How many operations deep a range is worked out.
const MOST_DEPTH: u32 = 4;
/// How many dominators are searched for a test that guards a value.
const MOST_GUARDS: usize = 12;

/// Whether each cycle that the entry reaches is sure to end, or to run into undefined behavior.
///
/// A cycle with more than one way in is taken to run for ever. Calls and `mustprogress` are not looked at.
pub fn all_cycles_bounded(module: &Module, body: &Body, cfg: &Cfg, dominators: &Dominators) -> bool {
    unbounded_cycle(module, body, cfg, dominators).is_none()
}

/// The start of the first cycle for which [`all_cycles_bounded`] has no proof.
pub fn unbounded_cycle(module: &Module, body: &Body, cfg: &Cfg, dominators: &Dominators) -> Option<Block> {
    if !cfg.has_cycle() {
        return None;
    }
    let Some(loops) = Loops::new(cfg, dominators) else {
        let is_irreducible = |&block: &Block| cfg.latches(block).any(|latch| !dominators.dominates(block, latch));
        return Some(cfg.rpo().iter().copied().find(is_irreducible).unwrap_or(body.entry()));
    };
    let mut unproven = FixedBitSet::with_capacity(cfg.block_capacity());
    let mut outer_latches = vec![[body.entry(); 2]; cfg.block_capacity()];
    for &header in cfg.rpo().iter().filter(|&&block| loops.is_header(block)) {
        unproven.insert(header.index());
        let order = |&latch: &Block| dominators.preorder(latch);
        let ends = [cfg.latches(header).min_by_key(order), cfg.latches(header).max_by_key(order)];
        outer_latches[header.index()] = ends.map(|latch| latch.expect("a loop has a latch"));
    }
    for &block in cfg.rpo().iter().filter(|&&block| cfg.succs(block).len() > 1) {
        for header in loops.around(block).take(MOST_LOOPS) {
            // A block that dominates the first and the last latch in preorder dominates those between.
            let every_round = outer_latches[header.index()].iter().all(|&latch| dominators.dominates(block, latch));
            let test = Test { module, body, cfg, dominators, loops: &loops, header, block };
            if every_round && unproven.contains(header.index()) && test.ends_loop() {
                unproven.remove(header.index());
            }
        }
    }
    cfg.rpo().iter().copied().find(|header| unproven.contains(header.index()))
}

/// The terminator of `block`, which runs in every round of the loop of `header`.
struct Test<'a> {
    module: &'a Module,
    body: &'a Body,
    cfg: &'a Cfg,
    dominators: &'a Dominators,
    loops: &'a Loops,
    header: Block,
    block: Block,
}

/// A value and the range that it is supposed to have.
type Supposed = Option<(Value, IntRange)>;

impl Test<'_> {
    fn ends_loop(&self) -> bool {
        let (body, targets) = (self.body, self.cfg.succs(self.block));
        let inside = |&&target: &&Block| self.loops.contains(self.header, target);
        let terminator = body.terminator(self.block);
        if targets.iter().all(|target| inside(&target)) {
            return false;
        }
        if body[terminator].op == Op::Switch {
            return self.runs_into_poison(body.operands(terminator)[0]);
        }
        let stay = targets.iter().find(inside).and_then(|&target| Condition::on_edge(body, self.block, target));
        // Where either of two tests keeps the loop going, they might fail in different rounds.
        let mut ends = false;
        if let Some(stay) = stay {
            stay.for_each_implied(body, &mut |stay| {
                ends = ends || self.runs_into_poison(stay.value) || self.steps_past(stay) || self.shrinks_past(stay);
            });
        }
        ends
    }

    /// The instruction that gives `value`, if it stands in the loop.
    fn varying(&self, value: Value) -> Option<Inst> {
        value.as_inst().filter(|&inst| self.loops.contains(self.header, self.body.block_of(inst)))
    }

    fn is_counter(&self, inst: Inst) -> bool {
        self.body[inst].op == Op::Phi
            && self.body.block_of(inst) == self.header
            && self.body.operands(inst).len() <= 2 * MOST_ENTRIES
    }

    /// The values that a counter takes from inside the loop, or else from outside.
    fn entries(&self, counter: Inst, inside: bool) -> impl Iterator<Item = Value> {
        let entries = self.body.incoming(counter).filter(|&(_, from)| self.cfg.is_reachable(from));
        entries.filter(move |&(_, from)| self.loops.contains(self.header, from) == inside).map(|(value, _)| value)
    }

    /// The counters that `value` is computed from, through the operands that `follow` picks.
    fn counters_behind<'b>(&self, value: Value, follow: impl Fn(Inst) -> &'b [Value]) -> impl Iterator<Item = Inst> {
        const MOST_SEEN: usize = 16;
        let mut seen: SmallVec<[Inst; MOST_SEEN]> = self.varying(value).into_iter().collect();
        let mut next = 0;
        while let Some(&inst) = seen.get(next) {
            next += 1;
            for source in follow(inst).iter().take(MOST_SEEN).filter_map(|&operand| self.varying(operand)) {
                if seen.len() < MOST_SEEN && !seen.contains(&source) {
                    seen.push(source);
                }
            }
        }
        seen.into_iter().filter(|&inst| self.is_counter(inst))
    }

    /// The range of an integer, from the operations that make it.
    fn range(&self, value: Value, supposed: Supposed, depth: u32) -> Option<IntRange> {
        match (value, supposed) {
            (_, Some((subject, range))) if subject == value => Some(range),
            (Value::Const(_), _) => IntRange::of_constant(self.module, value),
            (Value::Inst(inst), _) if depth > 0 => {
                IntRange::of_inst(self.module, self.body, inst, |operand| self.range(operand, supposed, depth - 1))
            }
            _ => IntRange::of_type(self.module, self.module.type_of(self.body, value)),
        }
    }

    /// The range of an integer in `block`, from the tests on the way there too.
    fn guarded_range(&self, value: Value, block: Block, depth: u32) -> Option<IntRange> {
        let (module, body) = (self.module, self.body);
        let range = match value {
            Value::Const(_) => return IntRange::of_constant(module, value),
            Value::Inst(inst) if depth > 0 => {
                IntRange::of_inst(module, body, inst, |operand| self.guarded_range(operand, block, depth - 1))?
            }
            _ => self.range(value, None, MOST_DEPTH)?,
        };
        let edges = guarding_edges(self.cfg, self.dominators, block, MOST_GUARDS);
        let conditions = edges.filter_map(|(from, to)| Condition::on_edge(body, from, to));
        Some(
            conditions.fold(range, |range, known| {
                range.given(module, body, value, known, |other| self.range(other, None, 2))
            }),
        )
    }
}
