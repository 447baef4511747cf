//! Remarks on the edits of a solve.

use surmise_attributor::{Edits, FlowEdit};
use surmise_ir::{AttrList, Attrs, Func, Module, Slot, Value};

use crate::Remarks;

/// Tells of the changes to code, before they are made.
pub(super) fn code_edits(remarks: &mut Remarks, module: &Module, edits: &Edits) {
    for (func, body) in module.bodies() {
        if edits.removes(func) {
            remarks.passed(module, func, "DeadFunction", || "the function is never called, and is removed".to_owned());
            continue;
        }
        for &(value, new) in edits.replacements(func).iter().filter(|(_, new)| new.is_constant()) {
            let constant = module.display_constant(new);
            match value {
                Value::Inst(inst) => remarks.passed(module, (func, inst), "Constant", || {
                    format!("this {} always gives {constant}", body[inst].op.keyword())
                }),
                Value::Arg(index) => {
                    remarks.passed(module, func, "Constant", || format!("argument {index} is always {constant}"))
                }
                _ => {}
            }
        }
        for &edit in edits.flow_edits(func) {
            let (inst, name, text) = match edit {
                FlowEdit::Cut(inst) => (inst, "Unreachable", "no defined run gets past this point"),
                FlowEdit::Branch(from, _) => (body.terminator(from), "BranchFolded", "this branch always goes one way"),
                FlowEdit::NeverUnwinds(inst) => (inst, "InvokeToCall", "this call never unwinds"),
                FlowEdit::NeverReturns(inst) => (inst, "Unreachable", "this call never returns"),
                FlowEdit::Prune => continue,
            };
            remarks.passed(module, (func, inst), name, || text.to_owned());
        }
    }
}

/// The attributes of each definition, for [`new_attributes`] to compare with.
pub(super) fn attributes(module: &Module) -> Vec<(Func, AttrList)> {
    module.bodies().map(|(func, _)| (func, module[func].attrs)).collect()
}

/// Tells of each position that has gained an attribute, or a stronger one.
pub(super) fn new_attributes(remarks: &mut Remarks, module: &Module, before: &[(Func, AttrList)]) {
    for &(func, old) in before.iter().filter(|&&(func, old)| module[func].attrs != old) {
        let params = (0..module.signature_of(func).params.len() as u32).map(Slot::Param);
        for slot in [Slot::Function, Slot::Return].into_iter().chain(params) {
            let (old, now, mut gained) = (module.attrs(old, slot), module.func_attrs(func, slot), Attrs::default());
            for attr in now.kinds().filter(|&attr| !old.has(attr) || old.value(attr) != now.value(attr)) {
                match now.value(attr) {
                    Some(value) => gained.set(attr, value.clone()),
                    None => gained.add(attr),
                }
            }
            if gained.is_empty() {
                continue;
            }
            let holder = match slot {
                Slot::Function => "the function".to_owned(),
                Slot::Return => "the result".to_owned(),
                Slot::Param(index) => format!("argument {index}"),
            };
            remarks.passed(module, func, "Deduced", || {
                format!("{holder} is {}", module.display_attrs(module.attr_set(gained)))
            });
        }
    }
}
