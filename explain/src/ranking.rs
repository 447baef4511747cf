//! Which root causes block the most facts.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};

use petgraph::Direction::Incoming;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;
use surmise_attributor::lattice::{Flat, Lattice};
use surmise_attributor::{Cause, Cx, FactId, Subject};
use surmise_ir::{Func, Inst};

use crate::blame::{Root, Verdict, Want};
use crate::recursion::Recursion;
use crate::search::Verdicts;
use crate::topics::Topic;
use crate::words::Words;
use crate::{Obstacle, Ranking, Step};

/// To count what each cause blocks takes a pass over all facts for every 64 of them. So only this many are counted,
/// unless more are asked for: those that are the nearest cause of the most facts.
const MAX_COUNTED: usize = 1024;

/// A declaration is picked for counting as if it were the nearest cause of at least this many facts. One that always
/// stands behind another cause is still one to know of.
const DECLARATION_WEIGHT: usize = 16;

/// What makes two roots one cause.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Identity {
    Inst(Func, Inst),
    Told(Cause),
    Own(FactId),
}

impl Identity {
    fn of(cx: &Cx<'_>, want: Want, root: &Root) -> Self {
        match *root {
            Root::Culprit(look) => Self::Inst(look.func, look.inst),
            Root::Told(Cause::Instruction(func, inst, _), _) => Self::Inst(func, inst),
            Root::Told(Cause::UnknownCallers(func), _) if !cx.is_exact(func) => Self::Told(Cause::NoExactBody(func)),
            Root::Told(ref cause @ Cause::MayRecurse(func), _) => {
                Self::Told(Cause::MayRecurse(Recursion::of(cx, cause).leader(func)))
            }
            Root::Told(ref cause @ Cause::Recurses(func), _) => {
                Self::Told(Cause::Recurses(Recursion::of(cx, cause).leader(func)))
            }
            Root::Told(ref cause, _) if !matches!(cause, Cause::Limit(_)) => Self::Told(cause.clone()),
            _ => Self::Own(want.fact),
        }
    }
}

struct Goal {
    want: Want,
    /// How many of the topics begin here.
    asked: usize,
    /// The cause that it is a root of.
    own: Option<usize>,
    nearest: Option<usize>,
}

/// The failed goals, each with an edge to those that block it.
#[derive(Default)]
struct Failures {
    graph: DiGraph<Goal, ()>,
    nodes: FxHashMap<Want, NodeIndex>,
    /// The first root of each cause, and all the goals that it is a root of.
    causes: Vec<(Root, Vec<NodeIndex>)>,
    identities: FxHashMap<Identity, usize>,
}

pub fn rank(words: &Words<'_>, verdicts: &mut Verdicts, topics: &[Topic], most: usize) -> Ranking {
    let cx = words.cx;
    let starts: Vec<_> = topics.iter().filter_map(|topic| topic.failure(cx)).collect();
    let failures = Failures::new(cx, verdicts, &starts);
    // Blockers come before what they block.
    let groups = kosaraju_scc(&failures.graph);
    let mut nearest = vec![0; failures.causes.len()];
    failures.graph.node_weights().for_each(|goal| goal.nearest.iter().for_each(|&cause| nearest[cause] += goal.asked));
    let mut counted: Vec<_> = (0..nearest.len()).collect();
    let is_declaration = |cause: usize| matches!(failures.causes[cause].0, Root::Told(Cause::NoExactBody(_), _));
    counted
        .sort_by_key(|&cause| Reverse(nearest[cause].max(if is_declaration(cause) { DECLARATION_WEIGHT } else { 0 })));
    counted.truncate(MAX_COUNTED.max(most));

    let sources: Vec<_> = counted.iter().map(|&cause| &failures.causes[cause].1[..]).collect();
    let alone = failures.count_alone(&groups);
    let mut counts: Vec<_> = counted.iter().copied().zip(failures.count_blocked(&groups, &sources)).collect();
    counts.sort_by_key(|&(cause, blocks)| (Reverse(blocks), Reverse(alone[cause]), cause));
    counts.truncate(most);

    let described: Vec<_> = counts.iter().map(|&(cause, _)| failures.describe(words, cause)).collect();
    let sources: Vec<_> = described.iter().flat_map(|(_, claims)| claims.values().map(Vec::as_slice)).collect();
    let mut blocked = failures.count_blocked(&groups, &sources).into_iter();
    let obstacles = counts.iter().zip(described).map(|(&(cause, blocks), (step, claims))| {
        let mut claims: Vec<_> = claims.into_keys().zip(blocked.by_ref()).collect();
        claims.sort_by_key(|&(_, count)| Reverse(count));
        Obstacle { cause: step, blocks, alone: alone[cause], claims }
    });
    let obstacles = obstacles.collect();
    Ranking { facts: topics.len(), failed: starts.len(), causes: failures.causes.len(), obstacles }
}

impl Failures {
    fn new(cx: &Cx<'_>, verdicts: &mut Verdicts, starts: &[Want]) -> Self {
        let mut failures = Self::default();
        for &start in starts {
            let node = failures.node(start);
            failures.graph[node].asked += 1;
        }
        let mut roots = Vec::new();
        for node in (0..).map(NodeIndex::new) {
            let Some(&Goal { want, .. }) = failures.graph.node_weight(node) else { break };
            match verdicts.of(cx, want) {
                Verdict::Root(root) => roots.push(failures.add_root(cx, want, root)),
                Verdict::Blocked(blockers) => blockers.iter().for_each(|blocker| {
                    let next = failures.node(blocker.want);
                    failures.graph.add_edge(node, next, ());
                }),
            }
        }
        failures.spread(roots);
        for node in failures.graph.node_indices() {
            if failures.graph[node].nearest.is_none() {
                let (want, root) = verdicts.circle_behind(cx, failures.graph[node].want);
                let root = failures.add_root(cx, want, &root);
                failures.spread(vec![root]);
            }
        }
        failures
    }

    fn node(&mut self, want: Want) -> NodeIndex {
        *self
            .nodes
            .entry(want)
            .or_insert_with(|| self.graph.add_node(Goal { want, asked: 0, own: None, nearest: None }))
    }

    fn add_root(&mut self, cx: &Cx<'_>, want: Want, root: &Root) -> NodeIndex {
        let cause = *self.identities.entry(Identity::of(cx, want, root)).or_insert_with(|| {
            self.causes.push((root.clone(), Vec::new()));
            self.causes.len() - 1
        });
        let node = self.nodes[&want];
        self.causes[cause].1.push(node);
        (self.graph[node].own, self.graph[node].nearest) = (Some(cause), Some(cause));
        node
    }

    /// Gives each goal that these roots block its nearest cause.
    fn spread(&mut self, roots: Vec<NodeIndex>) {
        let mut queue = VecDeque::from(roots);
        while let Some(node) = queue.pop_front() {
            let mut blocked = self.graph.neighbors_directed(node, Incoming).detach();
            while let Some(next) = blocked.next_node(&self.graph) {
                if self.graph[next].nearest.is_none() {
                    self.graph[next].nearest = self.graph[node].nearest;
                    queue.push_back(next);
                }
            }
        }
    }

    /// Folds into each goal the marks of all that block it.
    fn gather<T: Copy>(&self, groups: &[Vec<NodeIndex>], marks: &mut [T], fold: impl Fn(T, T) -> T) {
        for group in groups {
            let inputs = group.iter().flat_map(|&node| self.graph.neighbors(node).chain([node]));
            let mark = inputs.map(|node| marks[node.index()]).reduce(&fold).expect("a group has a member");
            group.iter().for_each(|node| marks[node.index()] = mark);
        }
    }

    /// How many topics each set of goals blocks.
    fn count_blocked(&self, groups: &[Vec<NodeIndex>], sources: &[&[NodeIndex]]) -> Vec<usize> {
        let mut counts = vec![0; sources.len()];
        for (sources, counts) in sources.chunks(64).zip(counts.chunks_mut(64)) {
            let mut marks = vec![0u64; self.graph.node_count()];
            for (bit, nodes) in sources.iter().enumerate() {
                nodes.iter().for_each(|node| marks[node.index()] |= 1 << bit);
            }
            self.gather(groups, &mut marks, |a, b| a | b);
            for (goal, mut mark) in self.graph.node_weights().zip(marks) {
                while mark != 0 {
                    counts[mark.trailing_zeros() as usize] += goal.asked;
                    mark &= mark - 1;
                }
            }
        }
        counts
    }

    /// For each cause, how many topics have no other.
    fn count_alone(&self, groups: &[Vec<NodeIndex>]) -> Vec<usize> {
        let mut marks: Vec<_> = self.graph.node_weights().map(|goal| goal.own.map_or(Flat::None, Flat::One)).collect();
        self.gather(groups, &mut marks, |a, b| a.meet(&b));
        let mut counts = vec![0; self.causes.len()];
        for (goal, mark) in self.graph.node_weights().zip(marks) {
            if let Flat::One(cause) = mark {
                counts[cause] += goal.asked;
            }
        }
        counts
    }

    /// A cause in words, and its goals by what they claim.
    fn describe(&self, words: &Words<'_>, cause: usize) -> (Step, BTreeMap<String, Vec<NodeIndex>>) {
        let (root, nodes) = &self.causes[cause];
        let first = self.graph[nodes[0]].want;
        let fact = words.cx.settled(first.fact);
        // Such a cause is the whole function's, whichever of its positions met it first.
        let subject = match *root {
            Root::Told(Cause::NoExactBody(func) | Cause::UnknownCallers(func), _) => Subject::Func(func),
            _ => fact.subject(),
        };
        let mut by_claim = BTreeMap::<_, Vec<_>>::new();
        for &node in nodes {
            let (want, claim) = (self.graph[node].want, words.claim(self.graph[node].want));
            let name = match words.cx.settled(want.fact).subject() {
                Subject::Value(position) if subject == Subject::Func(position.func()) => match position.value() {
                    Some(value) => format!("{} {claim}", words.text(position.func()).value(value)),
                    None => format!("ret {claim}"),
                },
                _ => claim,
            };
            by_claim.entry(name).or_default().push(node);
        }
        (words.step_about(0, &subject, words.claim(first), words.root_of(&subject, fact, root)), by_claim)
    }
}
