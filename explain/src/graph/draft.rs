//! Filtering a graph, grouping its cycles, and putting what is left into words.

use std::collections::BTreeSet;

use petgraph::Direction::{self, Incoming, Outgoing};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::{FxHashMap, FxHashSet};
use surmise_ir::{Func, Inst, SecondaryMap};

use super::{Filter, Graph, Line, Listing, Node, Reason, Role};
use crate::words::{Phrase, Words};

/// How many reasons a node lists for one claim. Its edges are all there.
pub const MAX_REASONS: usize = 24;

/// A whole graph, whose nodes have no words yet: only the function that each belongs to.
pub type Draft = DiGraph<Option<Func>, Role>;

/// A node that is kept.
pub struct Sketch {
    pub position: String,
    pub attribute: &'static str,
    pub fact: String,
    pub holds: Option<bool>,
    /// Each with its claim, and the node of the draft that it leads on to.
    pub reasons: Vec<(String, Phrase, Option<NodeIndex>)>,
}

pub fn finish(
    words: &Words<'_>,
    draft: &Draft,
    filter: &Filter,
    is_of_calls: bool,
    mut sketch: impl FnMut(NodeIndex) -> Sketch,
) -> Graph {
    let kept = kept_nodes(draft, filter);
    let places: FxHashMap<_, _> = kept.iter().enumerate().map(|(place, &node)| (node, place)).collect();
    let sketches: Vec<_> = kept.iter().map(|&node| sketch(node)).collect();
    let at_sites = sketches.iter().flat_map(|sketch| &sketch.reasons).filter_map(|(_, phrase, _)| phrase.at);
    let funcs: BTreeSet<_> = kept.iter().filter_map(|&node| draft[node]).chain(at_sites.map(|at| at.0)).collect();
    let (functions, lines): (Vec<_>, Vec<_>) = funcs.iter().map(|&func| listing(words, func)).unzip();
    let numbers: FxHashMap<_, _> = funcs.into_iter().zip(0..).collect();
    let line = |at @ (func, inst): (Func, Inst)| {
        let (function, location) = (numbers[&func], surmise_ipo::Subject::from(at).locate(words.cx.module));
        Line { function, index: lines[function][inst], location }
    };

    let mut graph = DiGraph::new();
    for (&node, Sketch { position, attribute, fact, holds, reasons }) in kept.iter().zip(sketches) {
        let reason = |(claim, Phrase { kind, text, at, .. }, next): (_, _, Option<NodeIndex>)| Reason {
            claim,
            kind,
            text,
            node: next.and_then(|next| places.get(&next).copied()),
            site: at.map(line),
        };
        let (function, reasons) = (draft[node].map(|func| numbers[&func]), reasons.into_iter().map(reason).collect());
        graph.add_node(Node { function, position, attribute, fact, holds, cycle: None, reasons });
    }
    let renumbered = |node| places.get(&node).copied().map(NodeIndex::new);
    for edge in draft.raw_edges() {
        if let Some((from, to)) = renumbered(edge.source()).zip(renumbered(edge.target())) {
            graph.add_edge(from, to, edge.weight);
        }
    }
    let groups =
        kosaraju_scc(draft).into_iter().filter(|group| group.len() > 1 || draft.contains_edge(group[0], group[0]));
    let mut cycles: Vec<Vec<_>> = groups.map(|group| group.into_iter().filter_map(renumbered).collect()).collect();
    cycles.retain(|cycle| !cycle.is_empty());
    cycles.iter_mut().for_each(|cycle| cycle.sort_unstable());
    cycles.sort_unstable();
    for (number, cycle) in cycles.iter().enumerate() {
        cycle.iter().for_each(|&node| graph[node].cycle = Some(number));
    }
    Graph { is_of_calls, graph, functions, cycles }
}

fn kept_nodes(draft: &Draft, filter: &Filter) -> Vec<NodeIndex> {
    let is_in = |funcs: &[Func], node: NodeIndex| draft[node].is_some_and(|func| funcs.contains(&func));
    let centre: Vec<_> = draft.node_indices().filter(|&node| is_in(&filter.around, node)).collect();
    let near = [Outgoing, Incoming].map(|direction| within(draft, &centre, direction, filter.distance));
    let is_near = |node: &NodeIndex| filter.around.is_empty() || near.iter().any(|near| near.contains(node));
    let is_listed = |&node: &NodeIndex| filter.functions.is_empty() || is_in(&filter.functions, node);
    draft.node_indices().filter(is_near).filter(is_listed).collect()
}

fn within(draft: &Draft, centre: &[NodeIndex], direction: Direction, distance: usize) -> FxHashSet<NodeIndex> {
    let (mut reached, mut front): (FxHashSet<_>, _) = (centre.iter().copied().collect(), centre.to_vec());
    for _ in 0..distance {
        let next = front.iter().flat_map(|&node| draft.neighbors_directed(node, direction));
        front = next.filter(|&node| reached.insert(node)).collect();
        if front.is_empty() {
            break;
        }
    }
    reached
}

/// A function's text, and the place of each instruction in it.
fn listing(words: &Words<'_>, func: Func) -> (Listing, SecondaryMap<Inst, usize>) {
    let text = words.text(func);
    let (mut ir, mut lines) = (vec![text.header().to_string()], SecondaryMap::new());
    if let Some(body) = &words.cx.module[func].body {
        ir[0] += " {";
        for block in body.blocks() {
            if block != body.entry() || !body.name(block).is_empty() {
                ir.push(format!("{}:", &text.value(block).to_string()[1..]));
            }
            for inst in body.block_insts(block) {
                lines[inst] = ir.len();
                ir.push(format!("  {}", text.inst(inst)));
            }
        }
        ir.push("}".to_owned());
    }
    (Listing { function: words.function(func), ir }, lines)
}
