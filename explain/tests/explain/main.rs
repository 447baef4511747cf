//! Explanations, rankings and graphs, through the library.

mod audit;
mod chains;
mod every_fact;
mod graphs;
mod names;
mod outside;
mod ranking;

use surmise_explain::{Explainer, Explanation, Question, find_parameter};
use surmise_ir::{Module, Slot};

fn read(text: &str) -> Module {
    let module = surmise_ir::read(text.as_bytes()).unwrap();
    surmise_ir::verify(&module).unwrap();
    module
}

/// The last answer to a question such as `f nounwind`, `f %p nonnull` or `f ret noalias`.
#[track_caller]
fn ask(module: &Module, question: &str) -> Explanation {
    ask_of(&mut Explainer::new(module), module, question)
}

#[track_caller]
fn ask_of(explainer: &mut Explainer<'_>, module: &Module, question: &str) -> Explanation {
    let (name, rest) = question.split_once(' ').unwrap();
    let func = module.func(name).unwrap();
    let (slot, attribute) = match rest.split_once(' ') {
        Some(("ret", attribute)) => (Slot::Return, attribute),
        Some((param, attribute)) => (Slot::Param(find_parameter(module, func, param).unwrap()), attribute),
        None => (Slot::Function, rest),
    };
    explainer.explain(func, Question { slot: Some(slot), attribute: Some(attribute) }).unwrap().pop().unwrap()
}
