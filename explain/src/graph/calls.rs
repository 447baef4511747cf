//! The optimistic call graph.

use petgraph::graph::NodeIndex;
use rustc_hash::{FxHashMap, FxHashSet};
use surmise_attributor::cache::CalleeSet;
use surmise_ir::{Func, Inst};

use super::draft::{Draft, Sketch, finish};
use super::{Filter, Graph, Role};
use crate::Kind;
use crate::words::{Phrase, Words};

/// The callees of one function, each with its first call. `None` is unknown code.
type Callees = Vec<(Option<Func>, Inst)>;

pub fn calls(words: &Words<'_>, filter: &Filter) -> Graph {
    let cx = words.cx;
    let mut brokered = FxHashMap::<Func, Callees>::default();
    for func in cx.module.funcs() {
        for site in cx.symbols().sites(func).iter().filter(|site| !site.is_direct()) {
            brokered.entry(site.caller).or_default().push((Some(func), site.inst));
        }
    }
    let (mut draft, mut nodes) = (Draft::new(), FxHashMap::default());
    nodes.extend(cx.module.bodies().map(|(func, _)| (Some(func), draft.add_node(Some(func)))));
    let mut calls_of: Vec<Vec<(NodeIndex, Inst)>> = Vec::new();
    for (func, _) in cx.module.bodies() {
        let (caller, mut calls) = (nodes[&Some(func)], Vec::new());
        for (callee, inst) in callees(words, func, brokered.remove(&func).unwrap_or_default()) {
            let callee = *nodes.entry(callee).or_insert_with(|| draft.add_node(callee));
            draft.add_edge(caller, callee, Role::Calls);
            calls.push((callee, inst));
        }
        calls_of.push(calls);
    }
    let name = |node: NodeIndex| draft[node].map_or_else(|| "unknown code".to_owned(), |func| words.name(func));
    finish(words, &draft, filter, true, |node| {
        let calls = calls_of.get(node.index());
        let reason = |&(callee, inst): &(NodeIndex, Inst)| {
            let phrase =
                Phrase::new(Kind::Fact, format!("calls {}", name(callee)), draft[node].map(|func| (func, inst)));
            (String::new(), phrase, Some(callee))
        };
        let fact = if calls.is_some() { "defined" } else { draft[node].map_or("unknown code", |_| "declared") };
        let reasons = calls.into_iter().flatten().map(reason).collect();
        Sketch { position: name(node), attribute: "calls", fact: fact.to_owned(), holds: None, reasons }
    })
}

fn callees(words: &Words<'_>, func: Func, brokered: Callees) -> Callees {
    let code = words.cx.body(func).expect("only a definition calls");
    let (mut callees, mut sets) = (Callees::new(), FxHashSet::default());
    for call in code.live_calls().filter(|call| call.intrinsic().is_none()) {
        match CalleeSet::of(code.body, call.inst).filter(|_| call.callee.is_none()) {
            Some(set) if sets.insert(set) => callees.extend(set.members(code.module).map(|callee| (callee, call.inst))),
            Some(_) => {}
            None => callees.push((call.callee, call.inst)),
        }
    }
    callees.extend(brokered.into_iter().filter(|&(_, inst)| code.is_live(inst)));
    let mut seen = FxHashSet::default();
    callees.retain(|&(callee, _)| seen.insert(callee));
    callees
}
