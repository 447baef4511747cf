//! Naming the cycle of calls that a function is on.

use std::collections::VecDeque;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;
use surmise_attributor::cache::{CallGraph, CalleeSet, ModuleEntry};
use surmise_attributor::{Cause, InformationCache, Subject};
use surmise_ir::{Attr, EntityRef, Func, Inst, Slot};

use crate::words::{Phrase, Words};
use crate::{Kind, Step};

const UNKNOWN_CODE: &str = "unknown code";

/// How many members of a group of cycles are named.
const MAX_NAMED: usize = 3;

/// The graph that [`CallGraph`] has judged, numbered as [`CallGraph::edges`] says.
pub struct Recursion {
    graph: DiGraph<(), ()>,
    unknown_code: usize,
    group_of: Vec<usize>,
    /// The functions of each group in source order, and then unknown code.
    groups: Vec<Vec<usize>>,
}

struct Both([Recursion; 2]);

impl ModuleEntry for Both {
    fn build(cache: &InformationCache<'_>) -> Self {
        Self(CallGraph::edges(cache).map(|edges| Recursion::new(cache.module.functions.len(), &edges)))
    }
}

impl Recursion {
    fn new(unknown_code: usize, edges: &[(usize, usize)]) -> Self {
        let edges = edges.iter().rev().map(|&(from, to)| (NodeIndex::new(from), NodeIndex::new(to)));
        let mut graph = DiGraph::from_edges(edges);
        (graph.node_count()..=unknown_code).for_each(|_| _ = graph.add_node(()));
        let (mut group_of, mut groups) = (vec![0; graph.node_count()], Vec::new());
        for group in kosaraju_scc(&graph) {
            group.iter().for_each(|node| group_of[node.index()] = groups.len());
            let mut members: Vec<_> =
                group.into_iter().map(NodeIndex::index).filter(|&at| at <= unknown_code).collect();
            members.sort_unstable();
            groups.push(members);
        }
        Self { graph, unknown_code, group_of, groups }
    }

    /// The graph that a cause speaks of.
    pub fn of<'a>(cache: &'a InformationCache<'_>, cause: &Cause) -> &'a Self {
        &cache.entry::<Both>().0[usize::from(matches!(cause, Cause::Recurses(_)))]
    }

    /// One function that stands for all which are on cycles with `func`.
    pub fn leader(&self, func: Func) -> Func {
        Func::new(self.groups[self.group_of[func.index()]][0])
    }

    fn name(&self, words: &Words<'_>, node: usize) -> String {
        if node == self.unknown_code { UNKNOWN_CODE.to_owned() } else { words.name(Func::new(node)) }
    }

    /// Names the functions that are on cycles with `func`, in constant time.
    pub fn group(&self, words: &Words<'_>, func: Func) -> Phrase {
        let members = &self.groups[self.group_of[func.index()]];
        let (funcs, through) = match members.split_last() {
            Some((&last, funcs)) if last == self.unknown_code => (funcs, ", through unknown code"),
            _ => (&members[..], ""),
        };
        let cycle: Vec<_> = funcs.iter().take(MAX_NAMED).map(|&node| self.name(words, node)).collect();
        let rest =
            if funcs.len() > MAX_NAMED { format!(" and {} more", funcs.len() - MAX_NAMED) } else { String::new() };
        let text = format!("is on a cycle of calls of {}{rest}{through}", cycle.join(", "));
        Phrase { cycle, ..Phrase::new(Kind::Cycle, text, None) }
    }

    /// The calls of a shortest cycle through `func`, and then its name.
    pub fn steps(&self, words: &Words<'_>, func: Func, depth: usize, claim: &str) -> Option<Vec<Step>> {
        let cycle = self.shortest_cycle(func.index())?;
        let subject = |node| match node == self.unknown_code {
            true => Subject::Other(UNKNOWN_CODE.to_owned()),
            false => Subject::Func(Func::new(node)),
        };
        let calls =
            cycle.iter().zip(cycle.iter().cycle().skip(1)).map(|(&from, &to)| (from, self.call(words, from, to)));
        let members = cycle.iter().map(|&node| self.name(words, node)).collect();
        let phrases = calls.chain([(func.index(), Phrase::around("is on the cycle of calls", members, None))]);
        let step = |(depth, (node, phrase))| words.step_about(depth, &subject(node), claim.to_owned(), phrase);
        Some((depth..).zip(phrases).map(step).collect())
    }

    /// It begins with `start`, and leaves out sets of callees.
    fn shortest_cycle(&self, start: usize) -> Option<Vec<usize>> {
        let (mut came_from, mut queue) = (FxHashMap::default(), VecDeque::from([start]));
        while !came_from.contains_key(&start) {
            let node = queue.pop_front()?;
            let callees = self.graph.neighbors(NodeIndex::new(node)).map(NodeIndex::index);
            for callee in callees.filter(|&callee| self.group_of[callee] == self.group_of[start]) {
                came_from.entry(callee).or_insert_with(|| {
                    queue.push_back(callee);
                    node
                });
            }
        }
        let back = std::iter::successors(Some(came_from[&start]), |node| (*node != start).then(|| came_from[node]));
        let mut cycle: Vec<_> = back.filter(|&node| node <= self.unknown_code).collect();
        cycle.reverse();
        Some(cycle)
    }

    fn call(&self, words: &Words<'_>, from: usize, to: usize) -> Phrase {
        if from == self.unknown_code {
            return Phrase::new(Kind::Fact, format!("may call back into {}", self.name(words, to)), None);
        }
        let (caller, callee) = (Func::new(from), (to != self.unknown_code).then(|| Func::new(to)));
        let Some(inst) = find_call(words.cx, caller, callee) else {
            return Phrase::new(Kind::Fact, "may be replaced with unknown code", None);
        };
        let target = callee.map(|callee| words.name(callee)).or_else(|| words.target(caller, inst));
        Phrase::new(Kind::Fact, format!("calls {}", target.unwrap_or_default()), Some((caller, inst)))
    }
}

/// The first call that may run `callee`, or else unknown code.
fn find_call(cache: &InformationCache<'_>, caller: Func, callee: Option<Func>) -> Option<Inst> {
    let (module, (body, index)) = (cache.module, cache.indexed(caller)?);
    index.calls.iter().copied().find(|&inst| {
        let site = body.call_site(module, inst).expect("the index lists calls");
        let stays_out = |attrs: &surmise_ir::Attrs| attrs.has(Attr::NoCallback) || attrs.has(Attr::NoRecurse);
        let is_match = |target: Option<Func>| match callee {
            Some(_) => target == callee,
            None if stays_out(module.attrs(site.call.attrs, Slot::Function)) => false,
            None => target.is_none_or(|target| module[target].body.is_none() && !stays_out(cache.attrs_of(target))),
        };
        match (cache.resolve(&site, site.callee), CalleeSet::of(body, inst)) {
            (None, Some(set)) => set.members(module).any(is_match),
            (target, _) => is_match(target),
        }
    })
}
