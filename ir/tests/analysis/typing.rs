//! The types of results.

use surmise_ir::read;

use crate::support::{body, inst, module};

fn function(code: &str) -> String {
    format!(
        "define void @f(i32 %i, float %x, ptr %p, <2 x i32> %v, <4 x i32> %w, {{ i8, [2 x ptr] }} %s) {{
           %r = {code}  ret void }}"
    )
}

#[test]
fn results_follow_from_operands() {
    for (code, expected) in [
        ("icmp eq <2 x i32> %v, %v", "<2 x i1>"),
        ("fcmp olt float %x, %x", "i1"),
        ("getelementptr i8, ptr %p, <2 x i32> %v", "<2 x ptr>"),
        ("extractvalue { i8, [2 x ptr] } %s, 1, 1", "ptr"),
        ("extractelement <2 x i32> %v, i32 %i", "i32"),
        ("shufflevector <2 x i32> %v, <2 x i32> %v, <3 x i32> <i32 3, i32 poison, i32 0>", "<3 x i32>"),
        ("cmpxchg ptr %p, i32 0, i32 %i monotonic monotonic", "{ i32, i1 }"),
        ("select i1 true, <2 x i32> %v, <2 x i32> %v", "<2 x i32>"),
        ("bitcast <2 x i32> %v to double", "double"),
    ] {
        let module = module(&function(code));
        let body = body(&module);
        assert_eq!(module.display_type(body[inst(body, "r")].ty).to_string(), expected, "{code}");
    }
}

#[test]
fn a_broken_rule_is_named() {
    for (code, rule) in [
        ("add float %x, %x", "integer operands"),
        ("fadd i32 %i, %i", "floating-point operands"),
        ("icmp eq float %x, %x", "integers or pointers"),
        ("getelementptr { i8 }, ptr %p, i32 0, i32 %i", "constant i32"),
        ("getelementptr [2 x i8], ptr %p, <2 x i32> %v, <4 x i32> %w", "same length"),
        ("extractvalue { i8, [2 x ptr] } %s, 1, 2", "no member"),
        ("insertelement <2 x i32> %v, float %x, i32 0", "type of a lane"),
        ("shufflevector <2 x i32> %v, <2 x i32> %v, <1 x i32> <i32 4>", "not there"),
        ("trunc i32 %i to i32", "narrow"),
        ("zext <2 x i32> %v to i64", "number of lanes"),
        ("bitcast ptr %p to i64", "same size"),
        ("addrspacecast ptr %p to ptr", "address space"),
    ] {
        let error = read(function(code).as_bytes()).err().expect(code);
        assert!(error.message.contains(rule), "{code}: {error}");
    }
}
