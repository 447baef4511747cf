//! Finds the local functions, variables and aliases that nothing live refers to.

use rustc_hash::{FxHashMap, FxHashSet};
use surmise_ir::metadata::MdKind;
use surmise_ir::{Alias, Comdat, Const, Func, Global, Module, SecondaryMap, Value, Var};

/// The globals that no root reaches. `mentions` has the constants and globals that a function's code names.
pub(super) fn unreachable<'a>(module: &Module, mentions: impl Fn(Func) -> &'a [Value]) -> Vec<Global> {
    let mut live = Live::default();
    let (mut members, mut companions) =
        (FxHashMap::<Comdat, Vec<Global>>::default(), FxHashMap::<_, Vec<_>>::default());
    for global in module.globals() {
        let header = &module[global];
        // `llvm.used` and the lists of constructors are not local.
        if !header.linkage.is_local() || module.is_found_by_section(global) {
            live.add(global.into());
        }
        header.comdat.inspect(|&comdat| members.entry(comdat).or_default().push(global));
        for anchor in attached(module, global, MdKind::ASSOCIATED) {
            companions.entry(anchor).or_default().push(global);
        }
    }
    while let Some(value) = live.pending.pop() {
        let global = match value {
            Value::Global(global) => global,
            other => {
                module
                    .as_constant(other)
                    .into_iter()
                    .flat_map(|constant| constant.parts())
                    .for_each(|part| live.add(part));
                continue;
            }
        };
        let (held, named) = match global {
            Global::Var(var) => ([module[var].initializer, None, None], &[][..]),
            Global::Alias(alias) => ([Some(module[alias].target), None, None], &[][..]),
            Global::Func(func) => {
                ([module[func].prefix, module[func].prologue, module[func].personality], mentions(func))
            }
        };
        named.iter().for_each(|&value| live.add(value));
        let linked =
            [MdKind::ASSOCIATED, MdKind::IMPLICIT_REF].into_iter().flat_map(|kind| attached(module, global, kind));
        held.into_iter().flatten().chain(linked).for_each(|value| live.add(value));
        // The linker keeps or drops a comdat as a whole.
        let group = module[global].comdat.and_then(|comdat| members.remove(&comdat));
        group.into_iter().chain(companions.remove(&value)).flatten().for_each(|other| live.add(other.into()));
    }
    module.globals().filter(|&global| !*live.mark(global)).collect()
}

fn attached(module: &Module, global: Global, kind: MdKind) -> impl Iterator<Item = Value> {
    module[global].attachments.all(kind).filter_map(|node| module.metadata.tuple(node)?.first()?.as_value())
}

#[derive(Default)]
struct Live {
    funcs: SecondaryMap<Func, bool>,
    vars: SecondaryMap<Var, bool>,
    aliases: SecondaryMap<Alias, bool>,
    constants: FxHashSet<Const>,
    pending: Vec<Value>,
}

impl Live {
    fn mark(&mut self, global: Global) -> &mut bool {
        match global {
            Global::Func(func) => &mut self.funcs[func],
            Global::Var(var) => &mut self.vars[var],
            Global::Alias(alias) => &mut self.aliases[alias],
        }
    }

    fn add(&mut self, value: Value) {
        let is_new = match value {
            Value::Global(global) => !std::mem::replace(self.mark(global), true),
            Value::Const(constant) => self.constants.insert(constant),
            _ => false,
        };
        if is_new {
            self.pending.push(value);
        }
    }
}
