//! Which functions may be on a cycle of calls.

use fixedbitset::FixedBitSet;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;
use surmise_ir::metadata::{Md, MdKind, MdOperand};
use surmise_ir::{Attr, Body, CallConv, EntityRef, Func, Inst, Module, Slot, Type};

use super::{InformationCache, ModuleEntry};

/// The `!callees` of an indirect call, with the way that it calls them. Calls that agree on both share their facts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CalleeSet {
    list: Md,
    ty: Type,
    conv: CallConv,
}

impl CalleeSet {
    /// The set that a call states.
    #[inline]
    pub fn of(body: &Body, inst: Inst) -> Option<Self> {
        let (list, call) = (body.metadata.attachment(inst, MdKind::CALLEES)?, body[inst].op.call()?);
        Some(Self { list, ty: call.ty, conv: call.conv })
    }

    /// Each member, or `None` for one whose facts do not tell what the call does.
    pub fn members(self, module: &Module) -> impl Iterator<Item = Option<Func>> {
        let listed = module.metadata.tuple(self.list).filter(|listed| !listed.is_empty());
        listed.unwrap_or(&[MdOperand::Null]).iter().map(move |member| {
            member.as_value()?.as_func().filter(|&func| {
                let function = &module[func];
                (function.header.value_type, function.conv) == (self.ty, self.conv)
                    && !function.header.is_removed()
                    && !module.has_attr(func, Attr::ReturnsTwice)
            })
        })
    }
}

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
    /// The members of a [`CalleeSet`] count as known.
    pub fn is_on_direct_cycle(&self, func: Func) -> bool {
        self.on_direct_cycle.contains(func.index())
    }
}

/// The graph has a node for each function, then one for unknown code, then one for each [`CalleeSet`].
struct Edges<'a> {
    cache: &'a InformationCache<'a>,
    unknown_code: usize,
    /// The node of each set, and whether a member may run unknown code.
    sets: FxHashMap<CalleeSet, (usize, bool)>,
    all: Vec<(usize, usize)>,
    direct: Vec<(usize, usize)>,
}

impl Edges<'_> {
    /// Returns whether the call may run unknown code that calls back.
    fn add_call(&mut self, from: usize, callee: Option<Func>) -> bool {
        let (cache, Some(callee)) = (self.cache, callee) else { return true };
        if cache.module[callee].body.is_none() {
            return !cache.states(callee, Attr::NoCallback) && !cache.states(callee, Attr::NoRecurse);
        }
        self.all.push((from, callee.index()));
        if !cache.states(callee, Attr::WillReturn) {
            self.direct.push((from, callee.index()));
        }
        false
    }

    /// The same for a call of any member of a set.
    fn add_set_call(&mut self, from: usize, set: CalleeSet) -> bool {
        let (node, calls_unknown) = self.sets.get(&set).copied().unwrap_or_else(|| {
            let node = self.unknown_code + 1 + self.sets.len();
            let calls_unknown = set.members(self.cache.module).fold(false, |any, func| self.add_call(node, func) | any);
            *self.sets.entry(set).or_insert((node, calls_unknown))
        });
        self.all.push((from, node));
        self.direct.push((from, node));
        calls_unknown
    }
}

impl ModuleEntry for CallGraph {
    fn build(cache: &InformationCache<'_>) -> Self {
        let [may_recurse, on_direct_cycle] = Self::edges(cache).map(on_cycles);
        Self { may_recurse, on_direct_cycle }
    }
}

impl CallGraph {
    /// The edges behind [`may_recurse`](Self::may_recurse), and those behind
    /// [`is_on_direct_cycle`](Self::is_on_direct_cycle). Functions go by their ids, the next number is unknown code,
    /// and later ones are sets of callees.
    pub fn edges(cache: &InformationCache<'_>) -> [Vec<(usize, usize)>; 2] {
        let module = cache.module;
        let unknown_code = module.functions.len();
        let mut edges = Edges { cache, unknown_code, sets: FxHashMap::default(), all: Vec::new(), direct: Vec::new() };
        // A function that is stated to be on no cycle closes none.
        for func in module.funcs().filter(|&func| !cache.states(func, Attr::NoRecurse)) {
            let Some((body, index)) = cache.indexed(func) else { continue };
            let is_brokered = cache.symbols().sites(func).iter().any(|site| !site.is_direct());
            if is_brokered || cache.symbols().escapes(func) {
                edges.all.push((unknown_code, func.index()));
            }
            let mut calls_unknown = !cache.is_exact(func) && !cache.states(func, Attr::NoCallback);
            for (inst, site) in index.calls.iter().filter_map(|&inst| Some((inst, body.call_site(module, inst)?))) {
                let may_call_back = match cache.resolve(&site, site.callee) {
                    None if let Some(set) = CalleeSet::of(body, inst) => edges.add_set_call(func.index(), set),
                    callee => edges.add_call(func.index(), callee),
                };
                let is_stated = |attr| module.attrs(site.call.attrs, Slot::Function).has(attr);
                calls_unknown |= may_call_back && !is_stated(Attr::NoCallback) && !is_stated(Attr::NoRecurse);
            }
            if calls_unknown {
                edges.all.push((func.index(), unknown_code));
            }
        }
        [edges.all, edges.direct]
    }
}

/// The functions that are on a cycle of calls with known callees, whether those are stated to end or not.
pub struct SeenRecursion(FixedBitSet);

impl SeenRecursion {
    /// Whether the function is one of them.
    pub fn contains(&self, func: Func) -> bool {
        self.0.contains(func.index())
    }
}

impl ModuleEntry for SeenRecursion {
    fn build(cache: &InformationCache<'_>) -> Self {
        let [mut all, _] = CallGraph::edges(cache);
        all.retain(|&(from, _)| from != cache.module.functions.len());
        Self(on_cycles(all))
    }
}

fn on_cycles(edges: Vec<(usize, usize)>) -> FixedBitSet {
    let mut on_cycle: FixedBitSet = edges.iter().filter(|(from, to)| from == to).map(|&(from, _)| from).collect();
    let graph =
        DiGraph::<(), ()>::from_edges(edges.iter().map(|&(from, to)| (NodeIndex::new(from), NodeIndex::new(to))));
    // Kosaraju's method, because petgraph's Tarjan recurses.
    let components = petgraph::algo::kosaraju_scc(&graph).into_iter().filter(|component| component.len() > 1);
    on_cycle.extend(components.flatten().map(NodeIndex::index));
    on_cycle
}
