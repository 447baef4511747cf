//! Which functions may be on a cycle of calls.

use fixedbitset::FixedBitSet;
use petgraph::graph::{DiGraph, NodeIndex};
use surmise_ir::{Attr, EntityRef, Func, Slot};

use super::{InformationCache, ModuleEntry};

/// The cycles of the call graph, dead calls included.
pub struct CallGraph {
    may_recurse: FixedBitSet,
    on_direct_cycle: FixedBitSet,
}

impl CallGraph {
    /// Whether the function may be called while it runs. Unknown code may call any function that escapes.
    pub fn may_recurse(&self, func: Func) -> bool {
        self.may_recurse.contains(func.index())
    }

    /// Whether the function is on a cycle of calls with known callees, none of which is stated to end.
    pub fn is_on_direct_cycle(&self, func: Func) -> bool {
        self.on_direct_cycle.contains(func.index())
    }
}

impl ModuleEntry for CallGraph {
    fn build(cache: &InformationCache<'_>) -> Self {
        let module = cache.module;
        let unknown_code = module.functions.len();
        let (mut all, mut direct) = (Vec::new(), Vec::new());
        // A function that is stated to be on no cycle closes none.
        for func in module.funcs().filter(|&func| !cache.states(func, Attr::NoRecurse)) {
            let Some((body, index)) = cache.indexed(func) else { continue };
            let is_brokered = cache.symbols().sites(func).iter().any(|site| !site.is_direct());
            if is_brokered || cache.symbols().escapes(func) {
                all.push((unknown_code, func.index()));
            }
            let mut calls_unknown = !cache.is_exact(func) && !cache.states(func, Attr::NoCallback);
            for site in index.calls.iter().filter_map(|&inst| body.call_site(module, inst)) {
                let callee = cache.resolve(&site, site.callee);
                if let Some(callee) = callee.filter(|&callee| module[callee].body.is_some()) {
                    all.push((func.index(), callee.index()));
                    if !cache.states(callee, Attr::WillReturn) {
                        direct.push((func.index(), callee.index()));
                    }
                } else {
                    let attrs = module.attrs(site.call.attrs, Slot::Function);
                    let is_stated = |attr| attrs.has(attr) || callee.is_some_and(|callee| cache.states(callee, attr));
                    calls_unknown |= !is_stated(Attr::NoCallback) && !is_stated(Attr::NoRecurse);
                }
            }
            if calls_unknown {
                all.push((func.index(), unknown_code));
            }
        }
        Self { may_recurse: on_cycles(unknown_code + 1, all), on_direct_cycle: on_cycles(unknown_code, direct) }
    }
}

fn on_cycles(nodes: usize, edges: Vec<(usize, usize)>) -> FixedBitSet {
    let mut on_cycle = FixedBitSet::with_capacity(nodes);
    on_cycle.extend(edges.iter().filter(|(from, to)| from == to).map(|&(from, _)| from));
    let graph =
        DiGraph::<(), ()>::from_edges(edges.iter().map(|&(from, to)| (NodeIndex::new(from), NodeIndex::new(to))));
    // Kosaraju's method, because petgraph's Tarjan recurses.
    let components = petgraph::algo::kosaraju_scc(&graph).into_iter().filter(|component| component.len() > 1);
    on_cycle.extend(components.flatten().map(NodeIndex::index));
    on_cycle
}
