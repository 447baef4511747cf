//! Settled facts with their types hidden, for explanations and graphs.

use super::summary::Summaries;
use super::table::{Heavy, Plain, Table};
use super::{Attribute, Claim, Cx, FactId, Goal, Incremental, Key, Subject, Summary, Supposed, Trace, Trial};
use crate::lattice::Lattice;

/// How a fact came about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Its update was solved.
    Solved,
    /// It changed so often that the solver cut it short.
    Widened,
    /// The attribute does not [apply](Attribute::applies), or all was known.
    Unsolved,
    /// The attribute is [denied](super::Settings::denied).
    Denied,
    /// It belongs to an [`Incremental`] attribute or a [`Summary`], and has no lattice.
    Table,
}

/// What can be asked of each row of a table.
pub(super) trait Inspect {
    fn family(&self) -> &'static str;

    fn subject(&self, cx: &Cx<'_>, row: u32) -> Subject;

    fn describe(&self, cx: &Cx<'_>, row: u32) -> String;

    fn status(&self, _cx: &Cx<'_>, _row: u32) -> Status {
        Status::Table
    }

    fn is_about(&self, _cx: &Cx<'_>, _row: u32) -> bool {
        true
    }

    /// Whether the settled fact, or else what was known at the outset, meets a goal.
    fn meets(&self, _row: u32, goal: Goal, _is_settled: bool) -> bool {
        goal == Goal::Same
    }

    /// Whether the fact is the best, and whether it is the worst.
    fn ends(&self, _row: u32) -> (bool, bool) {
        (false, false)
    }

    fn withheld(&self, _cx: &Cx<'_>, _row: u32) -> Option<&'static str> {
        None
    }

    fn holds(&self, _cx: &Cx<'_>, _row: u32) -> bool {
        true
    }

    fn claims(&self) -> Vec<Claim<Goal>> {
        Vec::new()
    }

    fn claim_implies(&self, _claim: u8, _other: u8) -> bool {
        false
    }

    /// Turns the observer on, and updates the row without changing it.
    fn replay(&self, cx: &Cx<'_>, id: FactId, goal: Goal) -> bool;
}

/// A settled fact of any attribute.
#[derive(Clone, Copy)]
pub struct Settled<'a> {
    pub(super) cx: &'a Cx<'a>,
    pub(super) id: FactId,
    pub(super) table: &'a dyn Table,
}

impl Settled<'_> {
    /// The name of its attribute.
    pub fn name(self) -> &'static str {
        self.table.cost().get().name
    }

    /// The [family](Attribute::FAMILY) of its attribute.
    pub fn family(self) -> &'static str {
        self.table.family()
    }

    /// Whether its attribute starts at what is known, and rises.
    pub fn rises(self) -> bool {
        self.table.stage().rises()
    }

    /// What it is about.
    pub fn subject(self) -> Subject {
        self.table.subject(self.cx, self.id.row)
    }

    /// What it says, in words.
    pub fn describe(self) -> String {
        self.table.describe(self.cx, self.id.row)
    }

    /// How it came about.
    pub fn status(self) -> Status {
        self.table.status(self.cx, self.id.row)
    }

    /// Whether its attribute [has any meaning](Attribute::is_about) for its subject.
    pub fn is_meaningful(self) -> bool {
        self.table.is_about(self.cx, self.id.row)
    }

    /// Whether it promises everything.
    pub fn is_best(self) -> bool {
        self.table.ends(self.id.row).0
    }

    /// Whether it promises nothing.
    pub fn is_worst(self) -> bool {
        self.table.ends(self.id.row).1
    }

    /// Whether it promises anything that its attribute has [words](Attribute::describe) for.
    pub fn holds(self) -> bool {
        self.table.holds(self.cx, self.id.row)
    }

    /// Why it is [not written](Attribute::withheld) into the IR, though it holds.
    pub fn withheld(self) -> Option<&'static str> {
        self.table.withheld(self.cx, self.id.row)
    }

    /// Whether it meets a goal.
    pub fn meets(self, goal: Goal) -> bool {
        self.table.meets(self.id.row, goal, true)
    }

    /// Whether what was [known](Attribute::known) at the outset meets a goal.
    pub fn is_stated(self, goal: Goal) -> bool {
        self.table.meets(self.id.row, goal, false)
    }

    /// The claims of its attribute, each with the goal that stands for it.
    pub fn claims(self) -> Vec<Claim<Goal>> {
        self.table.claims()
    }

    /// Whether to meet one of its attribute's claims is to meet another.
    pub fn claim_implies(self, claim: Goal, other: Goal) -> bool {
        matches!((claim, other), (Goal::Claim(claim), Goal::Claim(other)) if self.table.claim_implies(claim, other))
    }

    /// Runs its update again. No fact changes, though inputs that the solve never needed are solved now.
    /// An attribute that does not apply reads nothing, and meets no goal.
    pub fn replay(self, goal: Goal, trial: &Trial) -> Trace {
        self.cx.observer.watch(trial, || self.table.replay(self.cx, self.id, goal))
    }
}

impl<A: Attribute> Plain<A> {
    /// What a replay gets in place of a settled fact.
    #[cold]
    pub(super) fn suppose(cx: &Cx<'_>, id: FactId, fact: &A::Fact) -> A::Fact {
        match cx.observer.read(id, A::FAMILY) {
            Supposed::Meeting(Goal::Same) => fact.clone(),
            Supposed::Meeting(Goal::Better) => A::Fact::best(),
            Supposed::Meeting(Goal::Claim(claim)) => fact.join(&Self::claim(claim)),
            Supposed::Worst => A::Fact::worst(),
        }
    }

    fn claim(index: u8) -> A::Fact {
        A::claims().swap_remove(index.into()).fact
    }

    fn judge(fact: &A::Fact, settled: &A::Fact, goal: Goal) -> bool {
        match goal {
            Goal::Same => fact.implies(settled),
            Goal::Better => !settled.implies(fact),
            Goal::Claim(claim) => fact.implies(&Self::claim(claim)),
        }
    }

    fn key(&self, row: u32) -> A::At {
        self.rows.borrow()[row as usize].at
    }
}

impl<A: Attribute> Inspect for Plain<A> {
    fn family(&self) -> &'static str {
        A::FAMILY
    }

    fn subject(&self, cx: &Cx<'_>, row: u32) -> Subject {
        A::subject(cx, self.key(row))
    }

    fn describe(&self, cx: &Cx<'_>, row: u32) -> String {
        A::describe(cx, &self.rows.borrow()[row as usize].fact)
    }

    fn status(&self, cx: &Cx<'_>, row: u32) -> Status {
        let row = &self.rows.borrow()[row as usize];
        match row.changes >= A::CHANGES {
            true => Status::Widened,
            false if row.known == A::Fact::best() || !A::applies(cx, row.at) => Status::Unsolved,
            false if !cx.settings.allows(A::NAME) => Status::Denied,
            false => Status::Solved,
        }
    }

    fn is_about(&self, cx: &Cx<'_>, row: u32) -> bool {
        A::is_about(cx, self.key(row))
    }

    fn meets(&self, row: u32, goal: Goal, is_settled: bool) -> bool {
        let row = &self.rows.borrow()[row as usize];
        Self::judge(if is_settled { &row.fact } else { &row.known }, &row.fact, goal)
    }

    fn ends(&self, row: u32) -> (bool, bool) {
        let fact = &self.rows.borrow()[row as usize].fact;
        (*fact == A::Fact::best(), *fact == A::Fact::worst())
    }

    fn withheld(&self, cx: &Cx<'_>, row: u32) -> Option<&'static str> {
        let fact = self.rows.borrow()[row as usize].fact.clone();
        A::withheld(cx, self.key(row), &fact)
    }

    fn holds(&self, cx: &Cx<'_>, row: u32) -> bool {
        let (is_best, is_worst) = self.ends(row);
        is_best || !is_worst && self.describe(cx, row) != A::describe(cx, &A::Fact::worst())
    }

    fn claims(&self) -> Vec<Claim<Goal>> {
        let claims = (0..=u8::MAX).zip(A::claims());
        claims.map(|(index, Claim { names, needs, .. })| Claim { names, needs, fact: Goal::Claim(index) }).collect()
    }

    fn claim_implies(&self, claim: u8, other: u8) -> bool {
        Self::claim(claim).implies(&Self::claim(other))
    }

    fn replay(&self, cx: &Cx<'_>, id: FactId, goal: Goal) -> bool {
        if matches!(self.status(cx, id.row), Status::Unsolved | Status::Denied) {
            return false;
        }
        cx.observer.is_on.set(true);
        let update = A::update(cx, self.key(id.row));
        let row = &self.rows.borrow()[id.row as usize];
        Self::judge(&update.join(&row.known), &row.fact, goal)
    }
}

impl<I: Incremental> Inspect for Heavy<I> {
    fn family(&self) -> &'static str {
        I::NAME
    }

    fn subject(&self, cx: &Cx<'_>, row: u32) -> Subject {
        self.rows[row as usize].at.subject(cx)
    }

    fn describe(&self, cx: &Cx<'_>, row: u32) -> String {
        let row = &self.rows[row as usize];
        I::describe(cx, row.at, &row.facts)
    }

    /// The update works on the facts themselves, so it must be given its real inputs.
    fn replay(&self, cx: &Cx<'_>, id: FactId, goal: Goal) -> bool {
        cx.observer.drop_suppositions();
        cx.revisit(id, |signals| {
            cx.observer.is_on.set(true);
            self.recheck(signals, id.row);
        });
        goal == Goal::Same
    }
}

impl<S: Summary> Inspect for Summaries<S> {
    fn family(&self) -> &'static str {
        S::NAME
    }

    fn subject(&self, cx: &Cx<'_>, row: u32) -> Subject {
        self.values[row as usize].0.subject(cx)
    }

    fn describe(&self, _: &Cx<'_>, _: u32) -> String {
        S::NAME.to_owned()
    }

    fn replay(&self, cx: &Cx<'_>, id: FactId, goal: Goal) -> bool {
        cx.observer.is_on.set(true);
        S::compute(cx, self.values[id.row as usize].0);
        goal == Goal::Same
    }
}
