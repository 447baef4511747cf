//! What stands between a fact and a goal, found by replaying its update under other conditions.
//!
//! Say `@f` is not `nounwind`. The update runs again with every `nounwind` taken to hold. If it still fails, the
//! fault is in `@f`: instructions are hidden from the update until it succeeds, and the last one that had to go is
//! the culprit. If it succeeds, each failed input is put back alone, and those that make it fail again are blockers.

use rustc_hash::FxHashSet;
use surmise_attributor::{Cause, Cx, FactId, Goal, Look, Read, Settled, Status, Supposed, Trace, Trial};

use crate::subject::of_subject;

/// How many reads may be spent on trying the inputs of one fact singly. The inputs that come later are not tried.
const MAX_READS: usize = 1 << 20;

/// How many inputs of other attributes are tried as the reason for one culprit.
const MAX_SUSPECTS: usize = 8;

const REAL: Supposed = Supposed::Meeting(Goal::Same);
const BEST: Supposed = Supposed::Meeting(Goal::Better);

/// A fact, and what is wanted of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Want {
    pub fact: FactId,
    pub goal: Goal,
}

/// An input that is enough to make an update miss its goal.
#[derive(Clone, Copy, Debug)]
pub struct Blocker {
    pub want: Want,
    pub at: Option<Look>,
}

/// A reason that rests on no other fact.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Root {
    /// The instruction, as nothing but the replay tells.
    Culprit(Look),
    /// What the attribute or a stock query has said, and the instruction that it had come to.
    Told(Cause, Option<Look>),
    Widened,
    Denied,
    /// These facts block each other in turn, and nothing else blocks them.
    Circle(Vec<FactId>),
    /// The update gives up for a reason that no replay shows.
    Unknown,
}

/// Why a fact misses a goal.
#[derive(Clone, Debug)]
pub enum Verdict {
    Root(Root),
    /// Never empty.
    Blocked(Vec<Blocker>),
}

pub fn judge(cx: &Cx<'_>, want: Want) -> Verdict {
    let fact = cx.settled(want.fact);
    match fact.status() {
        Status::Denied => Verdict::Root(Root::Denied),
        Status::Table => Verdict::Root(Root::Unknown),
        Status::Unsolved => Verdict::Root(of_subject(cx, fact, true)),
        Status::Solved | Status::Widened => Case { cx, fact, goal: want.goal }.judge(),
    }
}

struct Case<'a> {
    cx: &'a Cx<'a>,
    fact: Settled<'a>,
    goal: Goal,
}

impl Case<'_> {
    fn replay(&self, trial: &Trial) -> Trace {
        self.fact.replay(self.goal, trial)
    }

    fn judge(&self) -> Verdict {
        let mut trial = Trial { hopeful: vec![self.fact.family()], ..Trial::default() };
        let mut blockers = Vec::new();
        // Each round takes one more family to hold, so there are no more rounds than attributes.
        let hoped = loop {
            let trace = self.replay(&trial);
            if trace.meets_goal {
                break trace;
            }
            let (narrow, trace) = self.narrow(&trial);
            let Some(blocker) = self.foreign_blocker(&narrow, &trace) else { return self.root(trace) };
            trial.hopeful.push(self.cx.settled(blocker.want.fact).family());
            blockers.push(blocker);
        };
        if self.fact.status() == Status::Widened {
            return Verdict::Root(Root::Widened);
        }
        let unproved = self.fact.rises().then(|| self.without_proof(&hoped)).flatten();
        unproved.unwrap_or_else(|| self.blockers(&trial, &hoped, blockers))
    }

    /// Any input of a rising fact might have proved it. If the attribute blames an instruction, only an input that
    /// is read there matters.
    fn without_proof(&self, hoped: &Trace) -> Option<Verdict> {
        let trace = self.replay(&Trial { visible: Some(usize::MAX), ..Trial::default() });
        let Some(Cause::Instruction(func, inst, _)) = trace.cause else { return None };
        let is_there = |read: &&Read| read.at.is_some_and(|at| (at.func, at.inst) == (func, inst));
        let misses_goal = |read: &&Read| {
            let input = self.cx.settled(read.input);
            input.family() == self.fact.family() && !input.meets(self.goal) && can_improve(input)
        };
        Some(match hoped.reads.iter().filter(is_there).find(misses_goal) {
            Some(&Read { input, at }) => {
                Verdict::Blocked(vec![Blocker { want: Want { fact: input, goal: self.goal }, at }])
            }
            None => self.root(trace),
        })
    }

    /// The cause that the trace of a [narrowed](Self::narrow) trial shows.
    fn root(&self, trace: Trace) -> Verdict {
        Verdict::Root(match (trace.cause, trace.looks.last()) {
            (Some(cause), at) => Root::Told(cause, at.copied()),
            (None, Some(&culprit)) => Root::Culprit(culprit),
            (None, None) => of_subject(self.cx, self.fact, false),
        })
    }

    /// The trial with the fewest instructions that still fails, and its trace.
    fn narrow(&self, trial: &Trial) -> (Trial, Trace) {
        let seeing = |count| Trial { visible: Some(count), ..trial.clone() };
        let whole = self.replay(&seeing(usize::MAX));
        let count = whole.looks.len();
        // Most updates stop at the first instruction that they cannot accept.
        if count == 0 || self.replay(&seeing(count - 1)).meets_goal {
            return (seeing(count), whole);
        }
        let blind = self.replay(&seeing(0));
        if !blind.meets_goal {
            return (seeing(0), Trace { cause: whole.cause.or(blind.cause), ..blind });
        }
        let narrow = seeing(first_failure(count - 1, |count| self.replay(&seeing(count)).meets_goal));
        let trace = self.replay(&narrow);
        (narrow, trace)
    }

    /// A fact of another attribute that would excuse the culprit, or the update if there is no culprit.
    fn foreign_blocker(&self, narrow: &Trial, trace: &Trace) -> Option<Blocker> {
        if trace.cause.is_some() {
            return None;
        }
        let culprit = trace.looks.last().map(|look| (look.func, look.inst));
        let is_suspect = |read: &Read| {
            let input = self.cx.settled(read.input);
            // That an instruction has no proof against it says less than the instruction does.
            let is_at_culprit = read.at.map(|look| (look.func, look.inst)) == culprit && !input.rises();
            (culprit.is_none() || is_at_culprit) && !narrow.hopeful.contains(&input.family()) && can_improve(input)
        };
        let suspects: Vec<_> = distinct(trace.reads.iter().copied().filter(is_suspect)).take(MAX_SUSPECTS).collect();
        let hoping = |reads: &[Read]| with_inputs(narrow, reads.iter().map(|read| (read.input, BEST)));
        // Where no single one is enough, the last of those that are needed together stands for them.
        let singly = suspects.iter().map(std::slice::from_ref);
        let together = (2..=suspects.len()).map(|count| &suspects[..count]);
        let (read, others) =
            singly.chain(together).find(|reads| self.replay(&hoping(reads)).meets_goal)?.split_last()?;
        Some(self.blocker(*read, &hoping(others)))
    }

    /// Adds to `blockers` the inputs that make `trial` fail when they are put back.
    fn blockers(&self, trial: &Trial, hoped: &Trace, mut blockers: Vec<Blocker>) -> Verdict {
        let is_suspect = |read: &Read| {
            let input = self.cx.settled(read.input);
            trial.hopeful.contains(&input.family())
                && can_improve(input)
                && blockers.iter().all(|blocker| blocker.want.fact != read.input)
        };
        let suspects: Vec<_> = distinct(hoped.reads.iter().copied()).filter(is_suspect).collect();
        let doubting = |reads: &[Read]| with_inputs(trial, reads.iter().map(|read| (read.input, REAL)));
        let is_guilty = |read: &Read| !self.replay(&doubting(&[*read])).meets_goal;
        let meets_goal = |read: &Read| {
            let input = self.cx.settled(read.input);
            input.family() == self.fact.family() && input.meets(self.goal)
        };
        let tried =
            suspects.iter().copied().filter(|read| !meets_goal(read)).take(MAX_READS / hoped.reads.len().max(1));
        blockers.extend(tried.filter(is_guilty).map(|read| self.blocker(read, trial)));
        if !blockers.is_empty() {
            return Verdict::Blocked(blockers);
        }
        if suspects.is_empty() {
            return Verdict::Root(Root::Unknown);
        }
        // No input is enough alone, so the last of those that are enough together stands for them.
        let count = first_failure(suspects.len(), |count| self.replay(&doubting(&suspects[..count])).meets_goal);
        // One that meets the goal itself is spoilt on its way here.
        if meets_goal(&suspects[count - 1]) {
            let (_, trace) = self.narrow(&doubting(&suspects[..count]));
            if trace.cause.is_some() || !trace.looks.is_empty() {
                return self.root(trace);
            }
        }
        let last = suspects[count - 1];
        Verdict::Blocked(vec![self.blocker(last, &doubting(&suspects[..count - 1]))])
    }

    /// Chooses what to want of an input that makes `trial` fail.
    fn blocker(&self, read: Read, trial: &Trial) -> Blocker {
        let input = self.cx.settled(read.input);
        let would_do =
            |&goal: &Goal| self.replay(&with_inputs(trial, [(read.input, Supposed::Meeting(goal))])).meets_goal;
        let goal = if input.family() == self.fact.family() && !input.meets(self.goal) {
            self.goal
        } else {
            weakest_first(input, missed_claims(input)).into_iter().find(would_do).unwrap_or(Goal::Better)
        };
        Blocker { want: Want { fact: read.input, goal }, at: read.at }
    }
}

/// The claims of a fact's attribute that it does not bear out.
pub fn missed_claims(fact: Settled<'_>) -> Vec<Goal> {
    fact.claims().into_iter().map(|claim| claim.fact).filter(|&goal| !fact.meets(goal)).collect()
}

fn weakest_first(fact: Settled<'_>, claims: Vec<Goal>) -> Vec<Goal> {
    let mut sorted = claims.clone();
    sorted.sort_by_key(|&claim| claims.iter().filter(|&&other| fact.claim_implies(claim, other)).count());
    sorted
}

fn can_improve(fact: Settled<'_>) -> bool {
    fact.status() != Status::Table && !fact.is_best()
}

/// The first read of each input.
pub fn distinct(reads: impl Iterator<Item = Read>) -> impl Iterator<Item = Read> {
    let mut seen = FxHashSet::default();
    reads.filter(move |read| seen.insert(read.input))
}

/// Later entries overrule the trial's own.
fn with_inputs(trial: &Trial, inputs: impl IntoIterator<Item = (FactId, Supposed)>) -> Trial {
    let mut inputs: Vec<_> = inputs.into_iter().chain(trial.inputs.iter().copied()).collect();
    inputs.sort_by_key(|entry| entry.0);
    inputs.dedup_by_key(|entry| entry.0);
    Trial { inputs, hopeful: trial.hopeful.clone(), visible: trial.visible }
}

/// A count that fails where one less passes, given that 0 passes and `fails` does not.
fn first_failure(mut fails: usize, is_pass: impl Fn(usize) -> bool) -> usize {
    let mut passes = 0;
    while fails - passes > 1 {
        let middle = passes + (fails - passes) / 2;
        *(if is_pass(middle) { &mut passes } else { &mut fails }) = middle;
    }
    fails
}
