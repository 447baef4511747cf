//! Making only some of the edits, to find a bad one.

use surmise_ir::{Attrs, Func, Module, Slot};

use super::attrs::AttrEdit;
use super::{Edits, FlowEdit, Target};

impl Edits {
    /// Keeps the edits that `allows` agrees to. It is given a way to describe each.
    ///
    /// They are offered so that any first few leave the program right: control flow, values, attributes, and last what
    /// is removed, once nothing needs it. Repairs only weaken attributes, so they all stay.
    pub fn retain(&mut self, module: &Module, mut allows: impl FnMut(&dyn Fn() -> String) -> bool) {
        let mut allows_in = |func: Func, describe: &dyn Fn() -> String| {
            allows(&|| format!("in {}, {}", module.display_global(func), describe()))
        };
        for (func, edits) in self.funcs.iter_mut() {
            edits.flow.retain(|&edit| allows_in(func, &|| describe_flow(module, func, edit)));
        }
        for (func, edits) in self.funcs.iter_mut() {
            let show = |value| module.display_value(func, value);
            edits.values.retain(|&(old, new)| allows_in(func, &|| format!("{} becomes {}", show(old), show(new))));
        }
        for (func, edits) in self.funcs.iter_mut() {
            // An attribute goes before one that excludes it comes.
            for removals in [true, false] {
                edits.attrs.retain(|&(call, slot, ref edit)| {
                    let target = Target { func, call, slot };
                    matches!(edit, AttrEdit::Remove(_)) != removals
                        || !edit.would_change(target.attrs(module))
                        || allows_in(func, &|| describe_attr(module, target, edit))
                });
            }
        }
        // What is removed together may refer to each other.
        for (func, edits) in self.funcs.iter_mut().filter(|(_, edits)| !edits.removed_insts.is_empty()) {
            if !allows_in(func, &|| format!("{} needless instructions go", edits.removed_insts.len())) {
                edits.removed_insts.clear();
            }
        }
        let dead = self.funcs.values().filter(|edits| edits.is_removed).count();
        if dead > 0 && !allows(&|| format!("{dead} functions that are never called go")) {
            self.funcs.values_mut().for_each(|edits| edits.is_removed = false);
        }
    }
}

fn describe_flow(module: &Module, func: Func, edit: FlowEdit) -> String {
    let (inst, claim) = match edit {
        FlowEdit::Cut(inst) => (inst, "is never passed"),
        FlowEdit::NeverUnwinds(inst) => (inst, "never unwinds"),
        FlowEdit::NeverReturns(inst) => (inst, "never returns"),
        FlowEdit::Branch(from, to) => {
            return format!("{} always goes to {}", module.display_value(func, from), module.display_value(func, to));
        }
        FlowEdit::Prune => return "the blocks that nothing reaches go".to_owned(),
    };
    format!("'{}' {claim}", module.display_inst(func, inst).to_string().trim())
}

fn describe_attr(module: &Module, target: Target, edit: &AttrEdit) -> String {
    let holder = match target.call {
        Some(call) => format!("'{}'", module.display_inst(target.func, call).to_string().trim()),
        None => "the function".to_owned(),
    };
    let place = match target.slot {
        Slot::Function => holder,
        Slot::Return => format!("the result of {holder}"),
        Slot::Param(index) => format!("argument {index} of {holder}"),
    };
    if let AttrEdit::Remove(attr) = edit {
        return format!("{place} loses {}", attr.keyword());
    }
    let mut gained = Attrs::default();
    edit.apply(module, &mut gained);
    format!("{place} gets {}", module.display_attrs(module.attr_set(gained)))
}
