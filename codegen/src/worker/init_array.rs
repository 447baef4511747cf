//! Puts static constructors and destructors where every ELF linker finds them.
//!
//! A back end made through the C API emits `.ctors` and `.dtors`, and cannot be told otherwise. GNU ld converts those,
//! but a program linked by lld silently never runs them. So each entry becomes a pointer in `.init_array` or
//! `.fini_array`, which is what clang emits.

use super::api::{Api, Handle, c_string};
use super::module::Module;
use super::value::linkage::{AVAILABLE_EXTERNALLY, PRIVATE};

const DEFAULT_PRIORITY: u64 = 65535;

/// Runs after optimization, which would drop the pointers as unused.
pub(super) fn lower(module: &Module) {
    let api = module.api;
    for (list, section) in [(c"llvm.global_ctors", ".init_array"), (c"llvm.global_dtors", ".fini_array")] {
        // SAFETY: in a verified module the list is an array of `{ i32, ptr, ptr }`.
        unsafe {
            let list = (api.named_variable)(module.handle, list.as_ptr());
            if list.is_null() || (api.is_declaration)(list) != 0 {
                continue;
            }
            let array = (api.initializer)(list);
            for entry in (0..).map(|index| (api.element)(array, index)).take_while(|entry| !entry.is_null()) {
                let [priority, function, key] = [0, 1, 2].map(|field| (api.element)(entry, field));
                if (api.is_null)(function) != 0 {
                    break;
                }
                let key = (api.as_global_object)(key);
                if (api.as_integer)(priority).is_null() || (!key.is_null() && is_defined_elsewhere(api, key)) {
                    continue;
                }
                let section = match (api.integer_value)(priority) {
                    DEFAULT_PRIORITY.. => section.to_owned(),
                    priority => format!("{section}.{priority}"),
                };
                let pointer = (api.add_variable)(module.handle, (api.type_of)(function), c"".as_ptr());
                (api.set_initializer)(pointer, function);
                (api.set_linkage)(pointer, PRIVATE);
                (api.set_section)(pointer, c_string(&section).as_ptr());
                if !key.is_null() {
                    (api.set_comdat)(pointer, (api.comdat)(key));
                }
            }
            (api.delete_variable)(list);
        }
    }
}

/// Whether another object has the global, and so also the entry that is tied to it.
unsafe fn is_defined_elsewhere(api: &Api, global: Handle) -> bool {
    // SAFETY: the caller passes a global.
    unsafe { (api.is_declaration)(global) != 0 || (api.linkage)(global) == AVAILABLE_EXTERNALLY }
}
