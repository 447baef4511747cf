//! The writer, the display helpers and the metadata model.

mod display;
mod metadata;
mod removed;
mod round_trip;
mod scale;

use surmise_ir::{Body, Func, Inst, Module};

fn read(text: &str) -> Module {
    surmise_ir::read(text.as_bytes()).unwrap()
}

/// The function `@f` and its instructions.
fn function(module: &Module) -> (Func, Vec<Inst>) {
    let func = module.func("f").unwrap();
    (func, module[func].body.as_ref().unwrap().insts().collect())
}

fn body_mut(module: &mut Module, func: Func) -> &mut Body {
    module[func].body.as_mut().unwrap()
}

#[track_caller]
fn assert_same_text(actual: &str, expected: &str) {
    for (number, (actual, expected)) in (1..).zip(actual.lines().zip(expected.lines())) {
        assert_eq!(actual, expected, "line {number}");
    }
    assert_eq!(actual.len(), expected.len(), "one text goes on after the other:\n{actual}");
}
