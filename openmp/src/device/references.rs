//! Who names whom. Unlike the Attributor's symbols, it knows that a parallel call only runs the functions that it gets.

use rustc_hash::{FxHashMap, FxHashSet};
use surmise_attributor::InformationCache;
use surmise_attributor::cache::ModuleEntry;
use surmise_ir::{Const, Func, Global, Inst, Module, Op, SecondaryMap, Value};

use super::calls::{Role, parallel};
use crate::{Kernel, OpenMp, Runtime};

/// The variables in which the device runtime keeps the mode and the nesting level.
const RUNTIME_STATE: [&str; 2] = ["_ZN4ompx5state", "IsSPMDMode"];

/// How an instruction runs a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    /// It calls it.
    Call,
    /// As a parallel region.
    Region,
    /// As the wrapper of one.
    Wrapper,
}

/// An instruction that runs a function.
#[derive(Clone, Copy, Debug)]
pub struct Reference {
    pub caller: Func,
    pub inst: Inst,
    pub way: Way,
}

/// What is known of one function.
#[derive(Clone, Debug, Default)]
pub struct Node {
    /// The instructions that run it.
    pub references: Vec<Reference>,
    /// Whether it may be run in other ways too.
    pub escapes: bool,
    /// The functions and variables that its code names, each once.
    pub mentions: Vec<Global>,
    /// Whether it is part of the runtime or has such a part inlined, so that its calls do not show all that it does.
    pub is_runtime: bool,
    /// Whether it lies on a cycle of references, or between two.
    pub may_recurse: bool,
}

/// A node for each function.
pub struct References(SecondaryMap<Func, Node>);

impl std::ops::Index<Func> for References {
    type Output = Node;

    fn index(&self, func: Func) -> &Node {
        &self.0[func]
    }
}

impl References {
    /// Whether the code of a kernel runs only when the host launches it.
    pub fn is_only_launched(&self, kernel: &Kernel) -> bool {
        let code = &self[kernel.func];
        self[kernel.entry].references.is_empty()
            && (kernel.func == kernel.entry || !code.escapes && code.references.len() == 1)
    }
}

impl ModuleEntry for References {
    fn build(cache: &InformationCache<'_>) -> Self {
        let (module, openmp) = (cache.module, cache.entry::<OpenMp>());
        let mut nodes = SecondaryMap::<Func, Node>::new();
        let mut constants = GlobalsInConstants::default();
        for global in module.globals() {
            let exported = (!module[global].linkage.is_local()).then_some(Value::from(global));
            for value in module.held_by(global).chain(exported) {
                constants.visit(module, value, |held| mark_escaped(&mut nodes, held));
            }
        }
        let is_state = |&var: &Global| RUNTIME_STATE.iter().any(|name| module.name(var).starts_with(name.as_bytes()));
        let mut state: FxHashSet<Global> = module.vars().map(Global::Var).filter(is_state).collect();
        state.extend(openmp.func(Runtime::SerializedParallel).map(Global::Func));

        for (caller, body) in module.bodies() {
            let mut mentions = Vec::new();
            for inst in body.insts() {
                for (at, &operand) in body.operands(inst).iter().enumerate() {
                    let way = operand.as_func().and_then(|_| way_of(cache, caller, inst, at));
                    match (operand.as_func(), way) {
                        (Some(func), Some(way)) => {
                            nodes[func].references.push(Reference { caller, inst, way });
                            mentions.push(func.into());
                        }
                        (Some(func), None) if matches!(body[inst].op, Op::ICmp(_)) => mentions.push(func.into()),
                        _ => constants.visit(module, operand, |global| {
                            mark_escaped(&mut nodes, global);
                            mentions.push(global);
                        }),
                    }
                }
            }
            mentions.sort_unstable();
            mentions.dedup();
            let node = &mut nodes[caller];
            node.is_runtime = openmp.runtime(caller).is_some() || mentions.iter().any(|it| state.contains(it));
            node.mentions = mentions;
        }
        mark_recursion(module, &mut nodes);
        Self(nodes)
    }
}

fn mark_escaped(nodes: &mut SecondaryMap<Func, Node>, global: Global) {
    if let Global::Func(func) = global {
        nodes[func].escapes = true;
    }
}

/// How an instruction runs the function that is one of its operands.
fn way_of(cache: &InformationCache<'_>, caller: Func, inst: Inst, at: usize) -> Option<Way> {
    let body = cache.module[caller].body.as_ref()?;
    let site = body.call_site(cache.module, inst)?;
    if at == site.args.len() + site.bundle_operands.len() {
        return Some(Way::Call);
    }
    let (runtime, _) = cache.entry::<OpenMp>().call(cache.module, body, inst)?;
    match (Role::of(runtime), at) {
        (Role::Parallel, parallel::REGION) => Some(Way::Region),
        (Role::Parallel, parallel::WRAPPER) => Some(Way::Wrapper),
        _ => None,
    }
}

/// Peels functions off the graph from its roots and from its leaves. What neither reaches may recurse.
fn mark_recursion(module: &Module, nodes: &mut SecondaryMap<Func, Node>) {
    let calls = |func| nodes[func].references.iter().map(move |it: &Reference| (it.caller, func));
    let down: Vec<(Func, Func)> = module.funcs().flat_map(calls).collect();
    let up = down.iter().map(|&(caller, callee)| (callee, caller)).collect();
    let [below_cycle, above_cycle] = [down, up].map(|mut edges| {
        edges.sort_unstable();
        let mut waiting = SecondaryMap::<Func, u32>::new();
        edges.iter().for_each(|&(_, to)| waiting[to] += 1);
        let mut ready: Vec<Func> = module.funcs().filter(|&func| waiting[func] == 0).collect();
        while let Some(func) = ready.pop() {
            let first = edges.partition_point(|&(from, _)| from < func);
            for &(_, to) in edges[first..].iter().take_while(|&&(from, _)| from == func) {
                waiting[to] -= 1;
                ready.extend((waiting[to] == 0).then_some(to));
            }
        }
        waiting
    });
    for func in module.funcs() {
        nodes[func].may_recurse = below_cycle[func] > 0 && above_cycle[func] > 0;
    }
}

/// The globals within each constant that has been asked about.
#[derive(Default)]
struct GlobalsInConstants(FxHashMap<Const, Vec<Global>>);

impl GlobalsInConstants {
    fn visit(&mut self, module: &Module, value: Value, mut visit: impl FnMut(Global)) {
        match value {
            Value::Global(global) => visit(global),
            Value::Const(constant) if module[constant].parts().next().is_some() => {
                self.0.entry(constant).or_insert_with(|| globals_in(module, value)).iter().copied().for_each(visit);
            }
            _ => {}
        }
    }
}

fn globals_in(module: &Module, constant: Value) -> Vec<Global> {
    let (mut globals, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![constant]);
    while let Some(value) = pending.pop() {
        match value {
            Value::Global(global) => globals.push(global),
            Value::Const(part) => pending.extend(module[part].parts().filter(|&part| seen.insert(part))),
            _ => {}
        }
    }
    globals
}

/// Visits each node that `roots` lead to once. `visit` pushes the nodes that one leads to.
pub fn walk<T: Copy + Eq + std::hash::Hash>(roots: impl IntoIterator<Item = T>, mut visit: impl FnMut(T, &mut Vec<T>)) {
    let (mut seen, mut pending) = (FxHashSet::default(), Vec::from_iter(roots));
    pending.reverse();
    while let Some(node) = pending.pop() {
        if seen.insert(node) {
            visit(node, &mut pending);
        }
    }
}

impl Node {
    /// The functions that its code names.
    pub fn funcs(&self) -> impl Iterator<Item = Func> + '_ {
        self.mentions.iter().filter_map(|&global| Value::from(global).as_func())
    }
}
