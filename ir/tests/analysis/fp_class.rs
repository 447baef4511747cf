//! Floating-point classes, against the machine's own arithmetic and on IR.

use std::collections::HashMap;

use surmise_ir::analysis::{Condition, Flush, FpClass};
use surmise_ir::{BinaryOp, Constant, FloatPredicate, Func, Module, Type, Value};

use crate::support::{body, inst, module, value};

/// Both ends of each class, and numbers between that cancel, round and overflow.
fn samples() -> impl Iterator<Item = f32> + Clone {
    let (tiny, least) = (f32::from_bits(1), f32::MIN_POSITIVE);
    let sizes =
        [0.0, tiny, least.next_down(), least, least.next_up(), 1e-20, 0.5, 1.0, 1.0f32.next_up(), 2.5, 100.0, f32::MAX];
    sizes.into_iter().chain([f32::INFINITY, f32::NAN]).flat_map(|size| [size, -size])
}

fn class(module: &Module, number: f32) -> FpClass {
    FpClass::of_constant(module, module.constant(Constant::Float(Type::FLOAT, number.to_bits().into())))
}

fn function(attrs: &str, code: &str) -> (Module, Func) {
    let module = module(&format!(
        "declare nofpclass(inf) float @g()
        define void @f(float %x, float %y, float %z, i16 %n, i1 %c) {attrs} {{ {code} ret void }}"
    ));
    let func = module.func("f").unwrap();
    (module, func)
}

/// The classes of `%r`, for those of the first arguments, which are never `undef` but for `%z`.
fn result((module, func): &(Module, Func), args: &[FpClass]) -> FpClass {
    let class_of = |value| match value {
        Value::Arg(index) => args[index as usize],
        _ => FpClass::of_constant(module, value),
    };
    FpClass::of_inst(module, (*func, body(module)), inst(body(module), "r"), class_of, |value| value != Value::Arg(2))
}

fn of(attrs: &str, code: &str, x: FpClass) -> FpClass {
    result(&function(attrs, &format!("%r = {code}")), &[x; 3])
}

#[test]
fn arithmetic_keeps_every_result() {
    let call = |name, args| {
        format!("call float @llvm.{name}.f32({})", ["float %x", "float %y", "float %z"][..args].join(", "))
    };
    type Unary = fn(f32) -> f32;
    #[rustfmt::skip]
    let unary: [(&str, Unary); 21] = [
        ("fabs", f32::abs), ("sqrt", f32::sqrt), ("floor", f32::floor), ("ceil", f32::ceil), ("trunc", f32::trunc),
        ("round", f32::round), ("rint", f32::round_ties_even), ("exp", f32::exp), ("exp2", f32::exp2), ("log", f32::ln),
        ("log2", f32::log2), ("log10", f32::log10), ("sin", f32::sin), ("cos", f32::cos), ("tan", f32::tan),
        ("asin", f32::asin), ("acos", f32::acos), ("atan", f32::atan), ("sinh", f32::sinh), ("cosh", f32::cosh),
        ("tanh", f32::tanh),
    ];
    let check = |code: String, arity: usize, run: &dyn Fn(f32, f32, f32) -> f32| {
        let function = function("", &format!("%r = {code}"));
        let choices = |index| samples().take(if index < arity { usize::MAX } else { 1 });
        let classes = |index| choices(index).map(|number| (number, class(&function.0, number))).collect::<Vec<_>>();
        let (ys, zs, mut predictions) = (classes(1), classes(2), HashMap::new());
        for (x, x_class) in classes(0) {
            for (&(y, y_class), &(z, z_class)) in ys.iter().flat_map(|y| zs.iter().map(move |z| (y, z))) {
                let args = [x_class, y_class, z_class];
                let predicted = predictions.entry(args).or_insert_with(|| result(&function, &args));
                assert!(predicted.contains(class(&function.0, run(x, y, z))), "{code} of {x}, {y}, {z}: {predicted:?}");
            }
        }
    };
    unary.iter().for_each(|&(name, run)| check(call(name, 1), 1, &|x, _, _| run(x)));
    check("fneg float %x".into(), 1, &|x, _, _| -x);
    check("fmul float %x, %x".into(), 1, &|x, _, _| x * x);
    check("fadd float %x, %y".into(), 2, &|x, y, _| x + y);
    check("fsub float %x, %y".into(), 2, &|x, y, _| x - y);
    check("fmul float %x, %y".into(), 2, &|x, y, _| x * y);
    check("fdiv float %x, %y".into(), 2, &|x, y, _| x / y);
    check("frem float %x, %y".into(), 2, &|x, y, _| x % y);
    check(call("copysign", 2), 2, &|x, y, _| x.copysign(y));
    check(call("minnum", 2), 2, &|x, y, _| x.min(y));
    check(call("maxnum", 2), 2, &|x, y, _| x.max(y));
    check(call("pow", 2), 2, &|x, y, _| x.powf(y));
    check(call("fmuladd", 3), 3, &f32::mul_add);
    check(call("fmuladd", 3), 3, &|x, y, z| x * y + z);
}

#[test]
fn usual_results_are_tight() {
    let (any, normal) = (FpClass::all(), FpClass::POS_NORMAL);
    assert_eq!(of("", "fadd float %x, 0.0", any), !FpClass::NEG_ZERO);
    assert_eq!(of("", "fmul float %x, %x", any), !FpClass::NEGATIVE);
    assert_eq!(of("", "fmul float %z, %z", any), any);
    assert_eq!(of("", "uitofp i16 %n to float", any), FpClass::POS_ZERO | normal);
    assert_eq!(of("", "uitofp i16 %n to half", any), FpClass::POSITIVE - FpClass::POS_SUBNORMAL);
    assert_eq!(of("", "sitofp i16 %n to half", any), FpClass::POS_ZERO | normal | normal.negated());
    assert_eq!(of("", "fpext float %x to double", any), !FpClass::SUBNORMAL);
    assert_eq!(of("", "fptrunc float %x to half", normal), FpClass::POSITIVE);
    assert_eq!(
        of("", "call float @llvm.maximum.f32(float %x, float 1.0)", any),
        FpClass::NAN | normal | FpClass::POS_INF
    );
    assert_eq!(of("", "call float @llvm.maxnum.f32(float %x, float 1.0)", !FpClass::SNAN), normal | FpClass::POS_INF);
    assert_eq!(of("", "call nofpclass(nan) float @g()", any), FpClass::FINITE);
    assert_eq!(of("", "select i1 %c, float 1.0, float poison", any), normal);
    assert_eq!(of("", "select i1 %c, float 1.0, float undef", any), any);
    assert_eq!(of("", "freeze float %x", normal), any);
    assert_eq!(FpClass::INF.binary(BinaryOp::FSub, FpClass::POS_INF), FpClass::QNAN | FpClass::NEG_INF);
    assert_eq!((FpClass::FINITE.to_nofpclass(), any.to_nofpclass()), (Some(0x207), None));
}

#[test]
fn fast_math_flags_give_and_take() {
    assert_eq!(of("", "fmul nnan ninf float %x, %y", FpClass::all()), FpClass::FINITE);
    assert_eq!(of("", "fadd nsz float %x, 0.0", FpClass::POS_ZERO), FpClass::ZERO);
    assert_eq!(of("", "fdiv nsz float 1.0, %x", FpClass::POS_ZERO), FpClass::INF);
    assert_eq!(of("", "fadd reassoc nnan float %x, 0.0", FpClass::POS_ZERO), !FpClass::NAN);
}

#[test]
fn a_subnormal_number_may_act_as_zero() {
    let root = |attrs| of(attrs, "call float @llvm.sqrt.f32(float %x)", FpClass::NEG_SUBNORMAL) - FpClass::NAN;
    assert_eq!(root(""), FpClass::empty());
    assert_eq!(root(r#""denormal-fp-math"="preserve-sign""#), FpClass::NEG_ZERO);
    assert_eq!(root(r#""denormal-fp-math"="ieee,positive-zero""#), FpClass::POS_ZERO);
    assert_eq!(root(r#""denormal-fp-math"="preserve-sign,ieee""#), FpClass::empty());
    assert_eq!(root(r#""denormal-fp-math"="ieee" "denormal-fp-math-f32"="dynamic""#), FpClass::ZERO);
    let flushed = |code| of(r#""denormal-fp-math"="positive-zero""#, code, FpClass::NEG_ZERO);
    assert_eq!(flushed("fmul float %x, 1.0"), FpClass::NEG_ZERO);
    assert!(of(r#""denormal-fp-math"="preserve-sign,ieee""#, "fadd float %x, 0.0", FpClass::all()).is_all());
    let is_zero = |flush| FpClass::SUBNORMAL.compare(FloatPredicate::Oeq, FpClass::ZERO, flush);
    assert_eq!((is_zero(Flush::Never), is_zero(Flush::Dynamic)), (Some(false), None));
}

/// The classes of `%x` where `%t` is true, and where it is false.
fn given(attrs: &str, code: &str) -> [FpClass; 2] {
    let (module, func) = function(attrs, code);
    let body = body(&module);
    [true, false].map(|holds| {
        let condition = Condition { value: value(body, "t"), holds };
        FpClass::all()
            .given(&module, (func, body), Value::Arg(0), condition, |other| FpClass::of_constant(&module, other))
    })
}

#[test]
fn tests_split_the_classes() {
    let split = |classes: FpClass| [classes, !classes];
    let fabs = "%a = call float @llvm.fabs.f32(float %x)";
    assert_eq!(given("", "%t = fcmp uno float %x, %x"), split(FpClass::NAN));
    assert_eq!(given("", "%t = fcmp oeq float %x, 0.0"), split(FpClass::ZERO));
    assert_eq!(given("", "%t = fcmp ogt float 0.0, %x"), split(FpClass::NEGATIVE - FpClass::ZERO));
    assert_eq!(given("", "%t = call i1 @llvm.is.fpclass.f32(float %x, i32 64)"), split(FpClass::POS_ZERO));
    assert_eq!(given("", &format!("{fabs} %t = fcmp one float %a, 0x7FF0000000000000")), split(FpClass::FINITE));
    assert_eq!(
        given("", &format!("{fabs} %t = fcmp olt float %a, 0x3810000000000000")),
        split(FpClass::ZERO | FpClass::SUBNORMAL)
    );
    assert_eq!(given("", "%t = fcmp oeq float %x, %y"), [!FpClass::NAN, FpClass::all()]);
    assert_eq!(given("", "%a = freeze float %x %t = fcmp oeq float %a, 0.0"), [FpClass::all(); 2]);
    let flushing = given(r#""denormal-fp-math"="preserve-sign""#, "%t = fcmp oeq float %x, 0.0");
    assert_eq!(flushing, [FpClass::ZERO | FpClass::SUBNORMAL, !FpClass::ZERO]);
}

#[test]
fn every_number_that_passes_a_comparison_is_in_its_classes() {
    let module = Module::new();
    for (&predicate, bound) in FloatPredicate::ALL.iter().flat_map(|test| samples().map(move |bound| (test, bound))) {
        let edges = given("", &format!("%t = fcmp {predicate} float %x, 0x{:016X}", f64::from(bound).to_bits()));
        for x in samples() {
            let outcome = x.partial_cmp(&bound).map_or(8, |order| [4, 1, 2][(order as i8 + 1) as usize]);
            assert!(
                edges[usize::from(predicate as u8 & outcome == 0)].contains(class(&module, x)),
                "{x} {predicate} {bound}"
            );
        }
    }
}
