//! Gives older spellings the meaning that LLVM 22 gives them.

use crate::{Attr, Module, Slot};

/// Upgrades a module that was just read.
pub(crate) fn upgrade(module: &mut Module) {
    let Some(key) = module.find_symbol("null-pointer-is-valid") else { return };
    let pool = &module.pool;
    for function in module.functions.values_mut() {
        function.attrs = pool.change_attrs(function.attrs, Slot::Function, |attrs| {
            if attrs.string(pool, &pool[key]) == Some(b"true") {
                attrs.add(Attr::NullPointerIsValid);
            }
            attrs.remove_string(key);
        });
    }
}
