//! Ways into a module that is given as text.

use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use surmise_ir::{Block, Body, Inst, Module, Value};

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

/// The argument, block or instruction of this name.
#[track_caller]
pub fn value(body: &Body, name: &str) -> Value {
    let args = (0..body.arg_types().len() as u32).map(Value::Arg);
    let mut values = args.chain(body.blocks().map(Value::Block)).chain(body.insts().map(Value::Inst));
    values.find(|&value| body.name(value) == name.as_bytes()).expect(name)
}

pub fn inst(body: &Body, name: &str) -> Inst {
    value(body, name).as_inst().unwrap()
}

pub fn block(body: &Body, name: &str) -> Block {
    value(body, name).as_block().unwrap()
}

/// The code of `@f` on one line, without comments.
pub fn code(module: &Module) -> String {
    let text = module.to_string();
    let lines = text.lines().skip_while(|line| !(line.starts_with("define") && line.contains("@f("))).skip(1);
    let lines = lines.take_while(|&line| line != "}").map(|line| line.split(';').next().unwrap());
    one_line(&lines.collect::<Vec<_>>().join(" "))
}

pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Checks a property on the same random inputs in every run.
pub fn for_random<S: Strategy>(cases: u32, inputs: S, check: impl Fn(S::Value)) {
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::default()));
    let outcome = runner.run(&inputs, |input| {
        check(input);
        Ok(())
    });
    outcome.unwrap();
}
