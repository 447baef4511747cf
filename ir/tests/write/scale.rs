//! Large and deep modules, many threads and writers that fail.

use std::io;

use rayon::ThreadPoolBuilder;
use surmise_ir::metadata::{Md, Node};
use surmise_ir::{Constant, Header, Module, Type, Value, Variable};

use crate::{assert_same_text, read};

/// Enough for several pieces of each sort, with things whose ids depend on thread timing.
fn large_text() -> String {
    let function = |n: usize| {
        let (kind, group) = (n % 7, n % 13);
        format!(
            "define i{bits} @{n}() \"key\"=\"{group}\" {{\n  call void @{n}() \"call\"=\"{kind}\", !kind{kind} !{{i32 {n}}}\n  \
             ret i{bits} {n}\n}}\n",
            bits = 16 + n % 200
        )
    };
    (0..3000).map(function).collect()
}

#[test]
fn the_text_is_the_same_for_any_number_of_threads() {
    let input = large_text();
    let on = |threads, text: &str| {
        ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| read(text).to_string())
    };
    let text = on(1, &input);
    assert!(text.ends_with("!2999 = !{i32 2999}\n"));
    assert_same_text(&on(8, &input), &text);
    assert_same_text(&on(3, &text), &text);
}

#[test]
fn an_error_of_the_output_ends_the_writing() {
    let module = read(&large_text());
    let mut small = [0; 1000];
    let error = surmise_ir::write(&module, &mut &mut small[..]).unwrap_err();
    assert_eq!(error.kind(), io::ErrorKind::WriteZero);
    assert!(small.starts_with(b"define i16 @0() #0 {\n"));
}

fn holding(mut module: Module, value: Value) -> Module {
    let header = Header::new(module.symbol("g"), module.constant_type(value));
    module.add_variable(Variable::new(header, Some(value)));
    module
}

#[test]
fn deep_types_and_constants_need_little_stack() {
    const DEPTH: usize = 1000;
    let module = Module::new();
    let deep = (0..DEPTH).fold(Value::TRUE, |inner, _| {
        module.constant(Constant::Aggregate(module.array_type(1, module.constant_type(inner)), Box::new([inner])))
    });
    let module = holding(module, deep);
    let pool = ThreadPoolBuilder::new().num_threads(2).stack_size(256 << 10).build().unwrap();
    let text = pool.install(|| module.to_string());
    assert!(text.starts_with(&format!("@g = global {}i1]", "[1 x ".repeat(DEPTH))));
    assert!(text.ends_with(&format!("[i1 true{}\n", "]".repeat(DEPTH))));
}

#[test]
fn chains_of_nodes_have_no_limit() {
    let mut module = Module::new();
    let head = (0..50_000).fold(Md::EMPTY_TUPLE, |next, _| module.metadata.intern(Node::tuple(&[next.into()])));
    let name = module.symbol("chain");
    module.metadata.named_nodes_mut(name).push(head);
    assert!(module.to_string().ends_with("!49999 = !{!50000}\n!50000 = !{}\n"));
}

#[test]
fn integers_of_every_length_are_decimal() {
    let module = Module::new();
    let near_powers = (0..38).flat_map(|power| (-2..3).map(move |step| 10i128.pow(power) + step));
    for number in near_powers.chain((0..100_000_000).step_by(9973)).flat_map(|number| [number, -number]) {
        assert_eq!(module.display_constant(module.int(Type::I128, number)).to_string(), format!("i128 {number}"));
    }
}
