//! The solver, through its public interface, with attributes that are made for the tests.

mod choices;
mod extensions;
mod incremental;
mod monotone;
mod plain;

use surmise_attributor::{Cost, InformationCache, Schedule, Settings, Solver};
use surmise_ir::{Func, Module};

const SCHEDULES: [Schedule; 5] =
    [Schedule::Fixed, Schedule::Naive, Schedule::Shuffled(1), Schedule::Shuffled(2), Schedule::Shuffled(3)];

fn read(text: &str) -> Module {
    let module = surmise_ir::read(text.as_bytes()).unwrap();
    surmise_ir::verify(&module).unwrap();
    module
}

/// Functions that do nothing but call: `a: b c; b:` defines `@a`, which calls `@b` and the declaration `@c`.
fn call_graph(text: &str) -> Module {
    let definitions: Vec<_> = text.split(';').map(|definition| definition.trim().split_once(':').unwrap()).collect();
    let mut undefined: std::collections::BTreeSet<_> =
        definitions.iter().flat_map(|(_, calls)| calls.split_whitespace()).collect();
    let mut module = String::new();
    for (name, calls) in &definitions {
        undefined.remove(name);
        let calls: String = calls.split_whitespace().map(|callee| format!("call void @{callee}()\n")).collect();
        module += &format!("define void @{name}() {{\n{calls}ret void\n}}\n");
    }
    module.extend(undefined.into_iter().map(|name| format!("declare void @{name}()\n")));
    read(&module)
}

/// The direct callees in all of a function's code, live or not.
fn callees(cache: &InformationCache<'_>, func: Func) -> Vec<Func> {
    let Some((body, index)) = cache.indexed(func) else { return Vec::new() };
    index.calls.iter().filter_map(|&call| body.call_site(cache.module, call)?.callee.as_func()).collect()
}

fn solver(module: &Module, schedule: Schedule) -> Solver<'_> {
    Solver::with_cache(InformationCache::new(module), Settings { schedule, ..Settings::default() })
}

fn cost(solver: &Solver<'_>, name: &str) -> Cost {
    solver.costs().find(|cost| cost.name == name).expect(name)
}

#[track_caller]
fn func(module: &Module, name: &str) -> Func {
    module.func(name).expect(name)
}
