//! The values that an `undef` or `poison` constant may reach.
//!
//! Any fact about a value is true of those, yet at run time they are whatever a register holds.

use rustc_hash::{FxHashMap, FxHashSet};
use surmise_ir::analysis::{Use, Uses};
use surmise_ir::{Attr, Constant, Func, Inst, Module, Op, Slot, Value};

/// Follows operands, direct calls and returns, and stops at memory, `freeze` and `noundef`.
pub struct Undefined {
    values: FxHashSet<(Func, Value)>,
}

impl Undefined {
    pub fn find(module: &Module) -> Self {
        let mut search = Search { module, found: FxHashSet::default(), work: Vec::new(), calls: FxHashMap::default() };
        let mut seeds = Vec::new();
        let mut constants = FxHashMap::default();
        for (func, body) in module.bodies() {
            for inst in body.insts() {
                if let Some(callee) = body.call_site(module, inst).and_then(|site| site.callee.as_func()) {
                    search.calls.entry(callee).or_default().push((func, inst));
                }
                for (&operand, index) in body.operands(inst).iter().zip(0..) {
                    if let Value::Const(constant) = operand
                        && *constants.entry(constant).or_insert_with(|| holds_undef(module, operand))
                    {
                        seeds.push((func, Use { inst, index }));
                    }
                }
            }
        }
        seeds.into_iter().for_each(|(func, seed)| search.follow(func, seed));
        let mut uses = FxHashMap::default();
        while let Some((func, value)) = search.work.pop() {
            let Some(body) = &module[func].body else { continue };
            uses.entry(func)
                .or_insert_with(|| Uses::new(body))
                .of(value)
                .iter()
                .for_each(|&at| search.follow(func, at));
        }
        Self { values: search.found }
    }

    /// Whether an operand in `func` may be undefined.
    pub fn may_be(&self, module: &Module, func: Func, value: Value) -> bool {
        holds_undef(module, value) || self.values.contains(&(func, value))
    }
}

struct Search<'a> {
    module: &'a Module,
    found: FxHashSet<(Func, Value)>,
    work: Vec<(Func, Value)>,
    /// The direct calls of each function whose result is not yet known to be undefined.
    calls: FxHashMap<Func, Vec<(Func, Inst)>>,
}

impl Search<'_> {
    fn follow(&mut self, func: Func, Use { inst, index }: Use) {
        let module = self.module;
        let body = module[func].body.as_ref().expect("a use is in a body");
        let is_defined = |func, slot| module.func_attrs(func, slot).has(Attr::NoUndef);
        match (body[inst].op, body.call_site(module, inst).map(|site| site.callee.as_func())) {
            (Op::Ret, _) if !is_defined(func, Slot::Return) => {
                let calls = self.calls.remove(&func).unwrap_or_default();
                calls.into_iter().for_each(|(caller, call)| self.add(caller, call.into()));
            }
            (_, Some(Some(callee))) if module[callee].body.is_some() => {
                let is_parameter = (index as usize) < module.signature_of(callee).params.len();
                if is_parameter && !is_defined(callee, Slot::Param(index)) {
                    self.add(callee, Value::Arg(index));
                }
            }
            (Op::Ret | Op::Freeze | Op::Load(_) | Op::Store(_), _) => {}
            _ => self.add(func, inst.into()),
        }
    }

    fn add(&mut self, func: Func, value: Value) {
        if self.found.insert((func, value)) {
            self.work.push((func, value));
        }
    }
}

fn holds_undef(module: &Module, value: Value) -> bool {
    let (mut work, mut seen) = (Vec::from_iter(module.as_constant(value)), FxHashSet::default());
    while let Some(constant) = work.pop() {
        if matches!(constant, Constant::Undef(_) | Constant::Poison(_)) {
            return true;
        }
        work.extend(constant.parts().filter(|&part| seen.insert(part)).filter_map(|part| module.as_constant(part)));
    }
    false
}
