//! Which facts, and which goals for them, a question is about.

use rustc_hash::FxHashMap;
use surmise_attributor::{Cx, FactId, Goal, Plan, Position, Settled, Status, Subject};
use surmise_ipo::names::nearest;
use surmise_ir::{Func, Slot};

use crate::Error;
use crate::blame::{Want, missed_claims};

/// One line of an answer.
#[derive(Clone, Copy, Debug)]
pub struct Topic {
    pub want: Want,
    /// A fact of another attribute that the claim needs, and that fails.
    pub lacks: Option<Want>,
}

impl Topic {
    /// Where the search for a cause begins, unless the topic holds.
    pub fn failure(self, cx: &Cx<'_>) -> Option<Want> {
        if cx.settled(self.want.fact).meets(self.want.goal) { self.lacks } else { Some(self.want) }
    }
}

/// What a person has typed for an attribute: the name of one, or of one of its claims.
#[derive(Clone, Debug)]
pub struct Selector(String);

impl Selector {
    /// A value that no claim has, as in `align 16`, is dropped: the answer tells the value that there is.
    pub fn new(known: &[&'static str], typed: &str) -> Result<Self, Error> {
        let find = |typed: &str| known.iter().find(|name| name.replace(' ', "") == typed.replace(' ', ""));
        let stem = stem(typed.trim());
        let found = find(typed).or_else(|| find(stem)).or_else(|| known.iter().find(|name| self::stem(name) == stem));
        let unknown = || Error::unknown("attribute", typed, nearest(stem, known.iter().copied()));
        Ok(Self(found.ok_or_else(unknown)?.to_string()))
    }

    /// Whether it means the fact's attribute or any of its claims.
    pub fn touches(&self, fact: Settled<'_>) -> bool {
        self.is_attribute_of(fact) || self.claim_of(fact).is_some()
    }

    fn is_attribute_of(&self, fact: Settled<'_>) -> bool {
        [fact.family(), fact.name()].contains(&self.0.as_str())
    }

    fn claim_of(&self, fact: Settled<'_>) -> Option<Goal> {
        fact.claims().into_iter().find(|claim| claim.names.contains(&self.0.as_str())).map(|claim| claim.fact)
    }
}

fn stem(name: &str) -> &str {
    name.split(['(', ' ', '=']).next().unwrap_or(name)
}

/// What there is to say of a fact: what it promises, and the weakest claims that it misses.
pub fn goals(fact: Settled<'_>) -> Vec<Goal> {
    let (claims, missed) = (fact.claims(), missed_claims(fact));
    if claims.is_empty() {
        return vec![if fact.holds() { Goal::Same } else { Goal::Better }];
    }
    // Such a fact promises nothing by itself.
    if claims.iter().any(|claim| !claim.needs.is_empty()) {
        return claims.iter().map(|claim| claim.fact).collect();
    }
    let is_weakest = |&&goal: &&Goal| missed.iter().all(|&other| other == goal || !fact.claim_implies(goal, other));
    fact.holds().then_some(Goal::Same).into_iter().chain(missed.iter().filter(is_weakest).copied()).collect()
}

/// The topics of a function: its own, then its result's, then those of each parameter, then any others.
pub fn topics(cx: &Cx<'_>, plan: &Plan, func: Func, slot: Option<Slot>, selector: Option<&Selector>) -> Vec<Topic> {
    let facts = plan.facts(cx, func).into_iter().filter(|&id| cx.settled(id).is_meaningful());
    let mut facts: Vec<_> = facts.map(|id| (slot_of(&cx.settled(id).subject()), id)).collect();
    facts.retain(|&(own, _)| slot.is_none() || own == slot);
    facts.sort_by_key(|&(slot, _)| (slot.is_none(), slot));
    let mut topics = Vec::new();
    for alike in facts.chunk_by(|a, b| a.0.is_some() && a.0 == b.0) {
        let siblings = Siblings::new(cx, alike.iter().map(|entry| entry.1).collect());
        siblings.facts.iter().for_each(|&id| topics.extend(siblings.topics(id, selector)));
    }
    topics
}

pub fn slot_of(subject: &Subject) -> Option<Slot> {
    match subject {
        Subject::Func(_) => Some(Slot::Function),
        Subject::Value(Position::Return(_)) => Some(Slot::Return),
        Subject::Value(Position::Arg(arg)) => Some(Slot::Param(arg.index)),
        _ => None,
    }
}

/// The facts about one subject.
struct Siblings<'a> {
    cx: &'a Cx<'a>,
    facts: Vec<FactId>,
    /// Where two attributes make a claim, the first that bears it out speaks for it, or else the first.
    speakers: FxHashMap<&'static str, Want>,
}

impl<'a> Siblings<'a> {
    fn new(cx: &'a Cx<'a>, facts: Vec<FactId>) -> Self {
        let is_met = |want: &Want| cx.settled(want.fact).meets(want.goal);
        let mut speakers = FxHashMap::default();
        for &fact in &facts {
            for claim in cx.settled(fact).claims() {
                let want = Want { fact, goal: claim.fact };
                let speaker = speakers.entry(claim.names[0]).or_insert(want);
                if !is_met(speaker) && is_met(&want) {
                    *speaker = want;
                }
            }
        }
        Self { cx, facts, speakers }
    }

    fn topics(&self, id: FactId, selector: Option<&Selector>) -> Vec<Topic> {
        let (fact, claims) = (self.cx.settled(id), self.cx.settled(id).claims());
        let speaks = |index: u8| self.speakers[claims[usize::from(index)].names[0]].fact == id;
        let is_outspoken = !claims.is_empty() && !(0..claims.len() as u8).any(speaks);
        let is_named = selector.is_some_and(|selector| selector.is_attribute_of(fact));
        let mut wanted = match selector.map(|selector| selector.claim_of(fact)) {
            Some(Some(claim)) => vec![claim],
            Some(None) if !is_named => Vec::new(),
            _ => goals(fact),
        };
        wanted.retain(|&goal| is_named || if let Goal::Claim(index) = goal { speaks(index) } else { !is_outspoken });
        let could_be_better = !fact.is_best() && fact.status() != Status::Table;
        if is_named && could_be_better && wanted.iter().all(|&goal| fact.meets(goal)) {
            wanted.push(Goal::Better);
        }
        let needs = |goal| claims.iter().filter(move |claim| claim.fact == goal).flat_map(|claim| claim.needs);
        let topic =
            |goal| Topic { want: Want { fact: id, goal }, lacks: needs(goal).find_map(|name| self.failed(name)) };
        let mut topics: Vec<_> = wanted.into_iter().map(topic).collect();
        // Claims that differ only in what they need are told once if they fare alike.
        if selector.is_none() && claims.iter().any(|claim| !claim.needs.is_empty()) {
            topics.dedup_by_key(|topic| topic.failure(self.cx).is_some());
        }
        topics
    }

    fn failed(&self, name: &str) -> Option<Want> {
        let fact = self.facts.iter().copied().find(|&id| self.cx.settled(id).name() == name)?;
        (!self.cx.settled(fact).holds()).then_some(Want { fact, goal: Goal::Better })
    }
}
