//! The graph of facts.

use petgraph::graph::NodeIndex;
use rustc_hash::FxHashMap;
use surmise_attributor::{Cx, FactId, Goal, Plan, Settled, Status, Trial};
use surmise_ir::Func;

use super::draft::{Draft, MAX_REASONS, Sketch, finish};
use super::{Filter, Graph, Role};
use crate::Error;
use crate::blame::{Verdict, Want};
use crate::search::Verdicts;
use crate::support::{Support, supports};
use crate::topics::{Selector, goals};
use crate::words::Words;

pub fn facts(words: &Words<'_>, plan: &Plan, verdicts: &mut Verdicts, filter: &Filter) -> Result<Graph, Error> {
    let cx = words.cx;
    let of_func = |(func, _)| plan.facts(cx, func).into_iter().map(move |id| (id, Some(func)));
    let mut seeds: Vec<_> = cx.module.bodies().flat_map(of_func).collect();
    seeds.retain(|&(id, _)| cx.settled(id).is_meaningful());
    // Attributes that only others ask for have names too.
    let mut known = plan.vocabulary();
    let all = cx.fact_ids();
    known.extend(all.chunk_by(|a, b| a.is_beside(*b)).map(|rows| cx.settled(rows[0]).name()));
    known.sort_unstable();
    known.dedup();
    let selectors =
        filter.attributes.iter().map(|typed| Selector::new(&known, typed)).collect::<Result<Vec<_>, _>>()?;
    let is_selected = |id| selectors.is_empty() || selectors.iter().any(|selector| selector.touches(cx.settled(id)));
    if !selectors.is_empty() {
        let is_solved = |fact: Settled<'_>| fact.is_meaningful() && fact.status() != Status::Unsolved;
        seeds.extend(all.into_iter().filter(|&id| is_selected(id) && is_solved(cx.settled(id))).map(|id| (id, None)));
    }

    let mut nodes = Nodes::default();
    seeds.into_iter().filter(|&(id, _)| is_selected(id)).for_each(|(id, func)| _ = nodes.add(cx, id, func));
    for node in (0..).map(NodeIndex::new) {
        let Some(&id) = nodes.facts.get(node.index()) else { break };
        for (input, role) in inputs(cx, verdicts, id).into_iter().filter(|&(input, _)| is_selected(input)) {
            let input = nodes.add(cx, input, None);
            nodes.draft.add_edge(node, input, role);
        }
    }
    Ok(finish(words, &nodes.draft, filter, false, |node| nodes.sketch(words, verdicts, nodes.facts[node.index()])))
}

/// Each input of a fact once, in its most telling role.
fn inputs(cx: &Cx<'_>, verdicts: &mut Verdicts, id: FactId) -> Vec<(FactId, Role)> {
    let fact = cx.settled(id);
    let reads = fact.replay(Goal::Same, &Trial::default()).reads;
    let mut inputs: Vec<_> = reads.into_iter().map(|read| (read.input, Role::Reads)).collect();
    for goal in goals(fact) {
        if fact.meets(goal) {
            inputs.extend(supports(cx, id, goal).into_iter().filter_map(input_of).map(|input| (input, Role::Supports)));
        } else if let Verdict::Blocked(blockers) = verdicts.of(cx, Want { fact: id, goal }) {
            inputs.extend(blockers.iter().map(|blocker| (blocker.want.fact, Role::Blocks)));
        }
    }
    inputs.sort_unstable();
    inputs.dedup_by_key(|entry| entry.0);
    inputs
}

fn input_of(support: Support) -> Option<FactId> {
    if let Support::Input(read) = support { Some(read.input) } else { None }
}

#[derive(Default)]
struct Nodes {
    draft: Draft,
    facts: Vec<FactId>,
    of_fact: FxHashMap<FactId, NodeIndex>,
}

impl Nodes {
    /// `lister` is the function that has the fact among its own, for a key that does not tell.
    fn add(&mut self, cx: &Cx<'_>, id: FactId, lister: Option<Func>) -> NodeIndex {
        *self.of_fact.entry(id).or_insert_with(|| {
            self.facts.push(id);
            self.draft.add_node(cx.settled(id).subject().func().or(lister))
        })
    }

    fn sketch(&self, words: &Words<'_>, verdicts: &mut Verdicts, id: FactId) -> Sketch {
        let (cx, mut reasons) = (words.cx, Vec::new());
        let (fact, node) = (cx.settled(id), |id: FactId| self.of_fact.get(&id).copied());
        for want in goals(fact).into_iter().map(|goal| Want { fact: id, goal }) {
            let claim = words.claim(want);
            if fact.meets(want.goal) {
                let reason = |support| (claim.clone(), words.support(fact, support), input_of(support).and_then(node));
                reasons.extend(supports(cx, id, want.goal).into_iter().take(MAX_REASONS).map(reason));
                continue;
            }
            let claim = format!("not {claim}");
            match verdicts.of(cx, want) {
                Verdict::Root(root) => reasons.push((claim, words.root(fact, root), None)),
                Verdict::Blocked(blockers) => reasons.extend(blockers.iter().take(MAX_REASONS).map(|blocker| {
                    let input = blocker.want.fact;
                    (claim.clone(), words.link(fact, cx.settled(input), blocker.at), node(input))
                })),
            }
        }
        let holds = (fact.status() != Status::Table).then(|| fact.holds());
        let position = words.position(&fact.subject());
        Sketch { position, attribute: fact.family(), fact: fact.describe(), holds, reasons }
    }
}
