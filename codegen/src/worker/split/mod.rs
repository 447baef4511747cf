//! Code generation on several cores.
//!
//! The optimized module is cut into parts by function. For each part the worker forks, so that nothing is written or
//! read again; the child drops what belongs to the others, and runs the back end. The objects are then joined.
//!
//! The cut depends on the module alone. The number of cores says only how many parts are in the works at once, so the
//! output is the same for every number.

mod fork;
mod obstacles;
mod plan;

use std::collections::HashSet;
use std::ptr;

pub(super) use self::plan::Plan;
use super::machine::Machine;
use super::module::Module;
use super::value::{Global, linkage};
use super::{Failure, Reply};
use crate::Run;
use crate::merge::{self, PRIVATE_PREFIX};

/// The part that has the variables and the aliases.
const FIRST: usize = 0;

/// Makes the module's object, with up to `threads` processes at a time.
pub(super) fn generate(
    module: &Module,
    machine: &Machine<'_>,
    plan: &Plan,
    threads: usize,
    reply: &Reply,
) -> Result<Vec<u8>, Failure> {
    let variables = module.variables().filter(|variable| variable.linkage() != linkage::APPENDING);
    let variables: Vec<_> =
        variables.filter(|variable| variable.is_emitted()).map(|variable| (variable, is_local(variable))).collect();
    let visible = share_locals(module);
    let make_part = |part| {
        drop_other_functions(module, plan, part)?;
        if part != FIRST {
            drop_data(module, plan, &variables);
        }
        Ok(machine.emit(module)?.to_owned())
    };
    let tell = |done| reply.tell_parts(done, plan.order.len());
    Ok(merge::merge(&fork::run_each(&plan.order, threads, make_part, tell)?, &visible)?)
}

fn is_local(global: Global) -> bool {
    matches!(global.linkage(), linkage::INTERNAL | linkage::PRIVATE)
}

/// Makes each local symbol a hidden one, which other parts can name. Gives the names that were visible before.
fn share_locals(module: &Module) -> HashSet<Vec<u8>> {
    let mut visible = HashSet::new();
    let globals = module.functions().map(|function| function.0).chain(module.variables()).chain(module.aliases());
    for (index, global) in globals.enumerate() {
        if !is_local(global) {
            visible.insert(global.name());
            continue;
        }
        // The assembler keeps names that start with a dot and an L to itself.
        if global.linkage() == linkage::PRIVATE || global.name().is_empty() || global.name().starts_with(b".L") {
            global.0.rename(&format!("{PRIVATE_PREFIX}{index}"));
        }
        global.set_linkage(linkage::EXTERNAL);
        global.hide();
    }
    visible
}

fn drop_other_functions(module: &Module, plan: &Plan, part: usize) -> Result<(), Failure> {
    for (function, _) in plan.functions.iter().filter(|&&(_, own)| own != part) {
        function.0.leave_comdat();
        function.0.set_linkage(linkage::AVAILABLE_EXTERNALLY);
    }
    module.optimize(&Run { passes: "elim-avail-extern".to_owned(), ..Run::default() }, ptr::null_mut())
}

/// Leaves the variables and the aliases to the first part. Each variable comes with whether it was local.
fn drop_data(module: &Module, plan: &Plan, variables: &[(Global, bool)]) {
    for &(variable, was_local) in variables {
        variable.leave_comdat();
        // The back end still reads the value of a constant that nothing can replace, to copy it with immediates.
        if was_local && !plan.jump_tables.contains(&variable.0.handle) {
            variable.set_linkage(linkage::AVAILABLE_EXTERNALLY);
        } else {
            variable.drop_initializer();
        }
    }
    module.aliases().for_each(|alias| alias.set_linkage(linkage::AVAILABLE_EXTERNALLY));
    // `llvm.used` stays, since it marks the sections of this part's functions too.
    for list in module.variables().filter(|list| list.linkage() == linkage::APPENDING && list.name() != b"llvm.used") {
        list.drop_initializer();
    }
}
