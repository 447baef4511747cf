//! Where the address of a function first gets away.

use rustc_hash::{FxHashMap, FxHashSet};
use surmise_attributor::InformationCache;
use surmise_attributor::cache::ModuleEntry;
use surmise_ir::{Const, Func, Global, Inst, Module, Value};

#[derive(Clone, Copy)]
pub enum Escape {
    Inst(Func, Inst),
    /// An initializer, an alias, or a function's personality or prefix.
    Global(Global),
}

#[derive(Default)]
pub struct Escapes {
    first: FxHashMap<Func, Escape>,
    seen: FxHashSet<Const>,
}

impl ModuleEntry for Escapes {
    fn build(cache: &InformationCache<'_>) -> Self {
        let (module, mut escapes) = (cache.module, Self::default());
        let sites_of = |func| cache.symbols().sites(func).iter().map(move |site| (func, site.caller, site.inst));
        let mut calls: FxHashSet<_> = module.funcs().flat_map(sites_of).collect();
        for (user, body) in module.bodies() {
            for inst in body.insts() {
                // A call accounts for one mention of its callee.
                let mut is_call =
                    |operand: Value| operand.as_func().is_some_and(|func| calls.remove(&(func, user, inst)));
                let mentions = body.operands(inst).iter().filter(|&&operand| !is_call(operand));
                mentions.for_each(|&operand| escapes.add(module, operand, Escape::Inst(user, inst)));
            }
        }
        for global in module.globals() {
            module.held_by(global).for_each(|constant| escapes.add(module, constant, Escape::Global(global)));
        }
        escapes
    }
}

impl Escapes {
    pub fn of(&self, func: Func) -> Option<Escape> {
        self.first.get(&func).copied()
    }

    fn add(&mut self, module: &Module, value: Value, escape: Escape) {
        let (mut pending, mut next) = (Vec::new(), Some(value));
        while let Some(value) = next {
            match value {
                Value::Global(Global::Func(func)) => _ = self.first.entry(func).or_insert(escape),
                Value::Const(id) if self.seen.insert(id) => pending.extend(module[id].parts()),
                _ => {}
            }
            next = pending.pop();
        }
    }
}
