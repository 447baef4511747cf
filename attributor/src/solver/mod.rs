//! The fixpoint solver. It knows no attribute.
//!
//! Say `@a` calls `@b`, and `@b` calls `@a` and then `@throw`. Asking whether `@a` is `nounwind` makes a node that
//! assumes so, and updates it. The update reads `@b`, which is new, so that is assumed and updated first. It reads
//! `@a`, gets the assumption, and leaves an edge from `@a` to itself. Then it reads `@throw`, and falls to `false`.
//! `@b` cannot fall further, so it is settled. Back in `@a`, the update sees `false` and falls too. Had `@b` not
//! been settled, the edge would now queue it again.
//!
//! Without `@throw`, neither node changes. The queue is empty, so every assumption has survived its own update, and
//! all are settled as they stand: a cycle may justify that nothing bad happens. Facts that a cycle must not justify
//! belong to a [`Stage`] that rises.

mod attribute;
mod choice;
mod cx;
mod focus;
mod graph;
mod inspect;
mod key;
mod monotone;
mod replay;
mod summary;
mod table;
mod wording;

use std::any::TypeId;

pub use attribute::{Attribute, Choice, Incremental, Stage, Wake};
pub use cx::{Cx, Signals};
pub use focus::Focus;
pub use inspect::{Settled, Status};
pub use key::{Arg, Key, Position};
pub use replay::{FactId, Goal, Look, Read, Supposed, Trace, Trial};
pub use summary::Summary;
use surmise_ir::{Func, Module};
pub use table::{Cost, Watch};
pub(crate) use wording::describe_plainly;
pub use wording::{Cause, Claim, Subject, spell};

use crate::{BodyIndexes, Edits, Hooks, InformationCache};

/// How often refuted choices are replaced with the next option, before all take their safe one.
const MAX_CHOICE_ROUNDS: u32 = 16;

/// How a solve is set up.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Whether constants are followed through code, arguments, returns and memory, and functions may be dead.
    /// Facts then describe the module as the edits of [`Flow`](crate::attributes::Flow) leave it.
    pub follows_constants: bool,
    /// The functions in which dead code and constants are looked for. In the others all code counts as live, which
    /// costs nothing, and loses nothing where the edits of [`Flow`](crate::attributes::Flow) have been made.
    pub focus: Focus,
    /// Plain attributes, by name, that deduce nothing: they keep what is known.
    pub denied: Vec<String>,
    /// The order of updates.
    pub schedule: Schedule,
    /// Whether a pass calls [`Solver::recheck`] after each solve, and fails if that finds anything.
    pub rechecks: bool,
    /// Whether [`Solver::recheck`] also names each update that gives a worse answer from better inputs.
    pub checks_monotonicity: bool,
    /// Whether [`Cost::time`] is measured.
    pub timed: bool,
}

impl Settings {
    /// Whether the attribute of this name may deduce.
    #[inline]
    pub fn allows(&self, name: &str) -> bool {
        !self.denied.iter().any(|denied| denied == name)
    }
}

/// The order of updates. All give the same facts unless a limit is reached; the others are there to test the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Schedule {
    /// An input is solved before it is used, to a bounded depth, and then by queue.
    #[default]
    Fixed,
    /// At random, from this seed.
    Shuffled(u64),
    /// Every node in turn until none changes, with no use of edges.
    Naive,
}

/// The attributes that a pass writes into the IR, in order.
#[derive(Clone, Default)]
pub struct Plan(Vec<Step>);

#[derive(Clone, Copy)]
struct Step {
    name: &'static str,
    manifest: fn(&Cx<'_>, &mut Edits, Func),
    facts: fn(&Cx<'_>, Func) -> Vec<FactId>,
    other_names: fn() -> Vec<&'static str>,
}

impl Plan {
    /// Adds an attribute.
    #[must_use]
    pub fn with<A: Attribute>(self) -> Self {
        let manifest = |cx: &Cx<'_>, edits: &mut Edits, func| {
            A::At::within(cx, func).for_each(|at| A::manifest(cx, edits, at, &cx.get::<A>(at)));
        };
        self.with_step(A::NAME, manifest).explained_by::<A>()
    }

    /// Adds a heavy attribute.
    #[must_use]
    pub fn with_incremental<I: Incremental>(mut self) -> Self {
        let manifest = |cx: &Cx<'_>, edits: &mut Edits, func| {
            I::At::within(cx, func).for_each(|at| I::manifest(cx, edits, at, cx.watch::<I>(at).on(0)));
        };
        let facts = |cx: &Cx<'_>, func: Func| match cx.module[func].body {
            Some(_) => I::At::within(cx, func).map(|at| cx.heavy_id::<I>(at)).collect(),
            None => Vec::new(),
        };
        self.0.push(Step { name: I::NAME, manifest, facts, other_names: Vec::new });
        self
    }

    /// Adds any other way to find edits for one function.
    #[must_use]
    pub fn with_step(mut self, name: &'static str, manifest: fn(&Cx<'_>, &mut Edits, Func)) -> Self {
        self.0.push(Step { name, manifest, facts: |_, _| Vec::new(), other_names: Vec::new });
        self
    }

    /// Has explanations and graphs show the facts of `A` for the last step.
    #[must_use]
    pub fn explained_by<A: Attribute>(mut self) -> Self {
        if let Some(step) = self.0.last_mut() {
            step.facts = |cx, func| {
                // Other keys may count on a body.
                let of_headers = [TypeId::of::<Func>(), TypeId::of::<Arg>(), TypeId::of::<Position>()];
                match cx.module[func].body.is_some() || of_headers.contains(&TypeId::of::<A::At>()) {
                    true => A::At::within(cx, func).map(|at| cx.fact_id::<A>(at)).collect(),
                    false => Vec::new(),
                }
            };
            step.other_names =
                || A::claims().iter().flat_map(|claim| claim.names).copied().chain([A::FAMILY]).collect();
        }
        self
    }

    /// The facts of one function, for explanations and graphs.
    pub fn facts(&self, cx: &Cx<'_>, func: Func) -> Vec<FactId> {
        self.0.iter().flat_map(|step| (step.facts)(cx, func)).collect()
    }

    /// The names of the attributes, of their families and of their claims, each once.
    pub fn vocabulary(&self) -> Vec<&'static str> {
        let mut names: Vec<_> = self.names().chain(self.0.iter().flat_map(|step| (step.other_names)())).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// Adds the attributes of `other` whose names are new.
    #[must_use]
    pub fn union(mut self, other: Self) -> Self {
        let known: Vec<_> = self.names().collect();
        self.0.extend(other.0.into_iter().filter(|step| !known.contains(&step.name)));
        self
    }

    /// The names of the attributes.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.0.iter().map(|step| step.name)
    }
}

/// Answers questions about a module, which it only borrows. Each answer is final, and costs only the facts that it
/// needs.
pub struct Solver<'m> {
    cx: Cx<'m>,
    withdrawn: u64,
}

impl<'m> Solver<'m> {
    /// A solver with default settings.
    pub fn new(module: &'m Module) -> Self {
        Self::with_cache(InformationCache::new(module), Settings::default())
    }

    /// A solver over a cache that may already be filled.
    pub fn with_cache(cache: InformationCache<'m>, settings: Settings) -> Self {
        Self { cx: Cx::new(cache, settings), withdrawn: 0 }
    }

    /// Lets a specialization inform the built-in attributes. Facts that were solved without it are dropped.
    pub fn add_hooks(&mut self, hooks: impl Hooks) {
        self.cx.hooks.push(Box::new(hooks));
        self.reset_from(Stage::Core);
    }

    /// The fact of `A` at a key.
    pub fn get<A: Attribute>(&mut self, at: A::At) -> A::Fact {
        self.ask(|cx| cx.get::<A>(at))
    }

    /// The answer to any question about facts. It is asked again whenever a choice that it led to is withdrawn.
    pub fn ask<T>(&mut self, mut question: impl FnMut(&Cx<'m>) -> T) -> T {
        for round in 1.. {
            let answer = question(&self.cx);
            if self.cx.takes_safe_choices || !self.review_choices(round >= MAX_CHOICE_ROUNDS) {
                return answer;
            }
        }
        unreachable!("safe choices are not reviewed")
    }

    /// Solves the attributes of `plan` in every function that may be edited, and collects their edits.
    pub fn edits(&mut self, plan: &Plan) -> Edits {
        let mut edits = self.ask(|cx| {
            let mut edits = Edits::new(cx);
            let steps: Vec<_> = plan.0.iter().filter(|step| cx.settings.allows(step.name)).collect();
            for (func, _) in cx.module.bodies().filter(|&(func, _)| cx.may_edit(func)) {
                steps.iter().for_each(|step| (step.manifest)(cx, &mut edits, func));
            }
            edits
        });
        self.cx.choices.iter().for_each(|choices| choices.manifest(&self.cx, &mut edits));
        edits
    }

    /// Updates every fact once more, and describes each that its own equation does not bear out.
    pub fn recheck(&mut self) -> Vec<String> {
        let mut faults = Vec::new();
        for (id, table) in self.cx.tables.iter().enumerate() {
            let name = table.cost().get().name;
            if self.cx.settings.allows(name) {
                let rechecked = (0..table.len()).filter_map(|row| self.cx.recheck(id as u16, row));
                faults.extend(rechecked.map(|fault| format!("{name}: {fault}")));
            }
        }
        faults
    }

    /// The work that each attribute took, in the order that they were first asked for.
    pub fn costs(&self) -> impl Iterator<Item = Cost> {
        self.cx.tables.iter().map(|table| table.cost().get())
    }

    /// How many choices were refuted.
    pub fn withdrawn_choices(&self) -> u64 {
        self.withdrawn
    }

    /// Gives up the indexes of the bodies, for a later solve.
    pub fn into_indexes(self) -> BodyIndexes {
        self.cx.cache.into_indexes()
    }

    /// Returns whether any choice was withdrawn.
    fn review_choices(&mut self, is_last_round: bool) -> bool {
        let count = |cx: &Cx<'_>| cx.choices.iter().map(|choices| choices.len()).sum::<usize>();
        // A review may read choices that no fact had read, and those need one too.
        let refuted = loop {
            let before = count(&self.cx);
            let refuted: u64 = self.cx.choices.iter().map(|choices| choices.review(&self.cx)).sum();
            if refuted > 0 || count(&self.cx) == before {
                break refuted;
            }
        };
        if refuted == 0 {
            return false;
        }
        self.withdrawn += refuted;
        self.cx.takes_safe_choices = is_last_round;
        if let Some(stage) = self.cx.choices.iter().filter_map(|choices| choices.withdraw(&self.cx)).min() {
            self.reset_from(stage);
        }
        true
    }

    fn reset_from(&mut self, stage: Stage) {
        self.cx.tables.for_each_mut(|table| {
            if table.stage() >= stage {
                table.reset();
            }
        });
    }
}
