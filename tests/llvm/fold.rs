//! Constant folding gives what LLVM's gives, on random operations.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use surmise::ir::analysis::fold::fold;
use surmise::ir::{FloatPredicate, IntPredicate, read, sign_extend};

use crate::tools::run;

const CASES: usize = 6000;

fn int(bits: u32) -> impl Strategy<Value = i128> {
    let near_a_power = (0..bits, -1..=1i128).prop_map(|(power, by)| (1u128 << power).wrapping_add_signed(by));
    let numbers = prop_oneof![any::<u128>(), near_a_power, (-9..9i128).prop_map(|small| small as u128)];
    numbers.prop_map(move |number| sign_extend(number, bits))
}

/// A number that `float` and `double` both hold, or the bits of any `half`.
fn float(ty: &'static str) -> impl Strategy<Value = String> {
    let numbers = prop_oneof![any::<u32>().prop_map(f32::from_bits), (-1100..1100i16).prop_map(|n| f32::from(n) / 4.0)];
    (numbers, any::<u16>()).prop_map(move |(number, half)| match ty {
        "half" => format!("0xH{half:04X}"),
        _ => format!("0x{:016X}", f64::from(if number.is_nan() { f32::INFINITY } else { number }).to_bits()),
    })
}

/// The result type and the text of an operation on constants.
fn operation(bits: u32, ty: &'static str) -> impl Strategy<Value = (String, String)> {
    let ints =
        select(&["add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr", "and", "or", "xor"]);
    let floats = select(&["fadd", "fsub", "fmul", "fdiv", "frem"]);
    let (own, wider) = (move || format!("i{bits}"), bits.midpoint(128) + 1);
    prop_oneof![
        4 => (ints, int(bits), int(bits)).prop_map(move |(op, a, b)| (own(), format!("{op} i{bits} {a}, {b}"))),
        2 => (floats, float(ty), float(ty)).prop_map(move |(op, a, b)| (ty.into(), format!("{op} {ty} {a}, {b}"))),
        1 => (select(IntPredicate::ALL), int(bits), int(bits))
            .prop_map(move |(test, a, b)| ("i1".into(), format!("icmp {test} i{bits} {a}, {b}"))),
        1 => (select(FloatPredicate::ALL), float(ty), float(ty))
            .prop_map(move |(test, a, b)| ("i1".into(), format!("fcmp {test} {ty} {a}, {b}"))),
        1 => (select(&["zext", "sext"]), int(bits))
            .prop_map(move |(op, a)| (format!("i{wider}"), format!("{op} i{bits} {a} to i{wider}"))),
        1 => int(128).prop_map(move |a| (own(), format!("trunc i128 {a} to i{bits}"))),
        1 => (select(&["fptosi", "fptoui"]), float(ty)).prop_map(move |(op, a)| (own(), format!("{op} {ty} {a} to i{bits}"))),
        1 => (select(&["sitofp", "uitofp"]), int(bits)).prop_map(move |(op, a)| (ty.into(), format!("{op} i{bits} {a} to {ty}"))),
        1 => float("double").prop_map(|a| ("half".into(), format!("fptrunc double {a} to half"))),
        1 => float(ty).prop_map(move |a| ("x86_fp80".into(), format!("fpext {ty} {a} to x86_fp80"))),
    ]
}

#[test]
fn folding_agrees_with_llvm() {
    let types = (select(&[1, 3, 8, 32, 33, 64, 127]), select(&["half", "float", "double"]));
    let (operations, mut runner) = (types.prop_flat_map(|(bits, ty)| operation(bits, ty)), TestRunner::deterministic());
    let cases: Vec<_> = (0..CASES).map(|_| operations.new_tree(&mut runner).unwrap().current()).collect();
    let define = |(n, (ty, code))| format!("define {ty} @f{n}() {{ %r = {code} ret {ty} %r }}\n");
    let text: String = cases.iter().cloned().enumerate().map(define).collect();
    let ours = read(text.as_bytes()).unwrap();
    let theirs = read(&run("opt-22", &["-S", "-passes=instsimplify"], &text)).unwrap();

    let mut folded = 0;
    for (((_, body), (_, expected)), (_, code)) in ours.bodies().zip(theirs.bodies()).zip(&cases) {
        let inst = body.insts().next().unwrap();
        let Some(result) = fold(&ours, &body[inst].op, body[inst].flags, body[inst].ty, body.operands(inst)) else {
            continue;
        };
        let expected = expected.operands(expected.terminator(expected.entry()))[0];
        assert_eq!(ours.display_constant(result).to_string(), theirs.display_constant(expected).to_string(), "{code}");
        folded += 1;
    }
    assert!(folded > CASES * 9 / 10, "only {folded} were folded");
}
