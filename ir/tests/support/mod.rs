//! Ways into a module that is given as text.

use surmise_ir::{Body, Module};

/// Reads and verifies a module.
#[track_caller]
pub fn module(text: &str) -> Module {
    let module = surmise_ir::read(text.as_bytes()).unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert_valid(&module);
    module
}

#[track_caller]
pub fn assert_valid(module: &Module) {
    surmise_ir::verify(module).unwrap_or_else(|error| panic!("{error:?}\n{module}"));
}

/// The body of `@f`.
pub fn body(module: &Module) -> &Body {
    module[module.func("f").unwrap()].body.as_ref().unwrap()
}
