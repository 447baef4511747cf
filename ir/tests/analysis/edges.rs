//! The ranges of instructions, and those that branches imply.

use proptest::sample::select;
use surmise_ir::analysis::IntRange;
use surmise_ir::{Flags, IntPredicate, Op, Type};

use crate::range::{compute, operations};
use crate::support::{block, body, for_random, inst, module, value};

/// The ranges of `%x` on the edges to `%yes` and to `%no`.
fn after(code: &str) -> [IntRange; 2] {
    let module = module(&format!("define void @f(i8 %x, i8 %y, i1 %c) {{ entry: {code} yes: ret void no: ret void }}"));
    let body = body(&module);
    ["yes", "no"].map(|to| {
        let edge = (body.entry(), block(body, to));
        IntRange::full(8).on_edge(&module, body, value(body, "x"), edge, |other| IntRange::of_constant(&module, other))
    })
}

fn branch(code: &str) -> [IntRange; 2] {
    after(&format!("{code} br i1 %t, label %yes, label %no"))
}

fn range(first: i128, last: i128) -> IntRange {
    IntRange::inclusive(8, first as u128, last as u128)
}

#[test]
fn a_comparison_bounds_both_edges() {
    assert_eq!(branch("%t = icmp slt i8 5, %x"), [range(6, 127), range(-128, 5)]);
    assert_eq!(branch("%t = icmp ult i8 %x, %y"), [range(0, 254), range(0, 255)]);
    assert_eq!(branch("%t = icmp ult i8 %y, 5"), [range(0, 255); 2]);
    assert_eq!(after("%t = icmp ult i8 %x, 5 br i1 %t, label %yes, label %yes")[0], range(0, 255));
}

#[test]
fn a_test_is_traced_back_but_not_through_freeze() {
    assert_eq!(
        branch("%d = add i8 %x, -48 %w = zext i8 %d to i32 %t = icmp ult i32 %w, 10"),
        [range(48, 57), range(58, 47)]
    );
    assert_eq!(branch("%t = trunc nuw i8 %x to i1"), [range(1, 1), range(0, 0)]);
    assert_eq!(branch("%t = trunc i8 %x to i1"), [range(1, 255), range(0, 255)]);
    assert_eq!(branch("%d = freeze i8 %x %t = icmp ult i8 %d, 10"), [range(0, 255); 2]);
    assert_eq!(branch("%u = icmp ult i8 %x, 10 %t = freeze i1 %u"), [range(0, 255); 2]);
}

#[test]
fn conditions_combine() {
    let tests = "%a = icmp ugt i8 %x, 3 %b = icmp ult i8 %x, 9";
    assert_eq!(branch(&format!("{tests} %t = select i1 %a, i1 %b, i1 false")), [range(4, 8), range(9, 3)]);
    assert_eq!(branch(&format!("{tests} %n = xor i1 %a, true %t = or i1 %n, %c")), [range(0, 255), range(4, 255)]);
}

#[test]
fn a_switch_splits_the_range() {
    let cases = "[i8 0, label %yes i8 1, label %yes i8 2, label %no i8 3, label %yes]";
    assert_eq!(after(&format!("switch i8 %x, label %no {cases}")), [range(0, 3), range(2, 255)]);
    assert_eq!(after("switch i8 %x, label %no [i8 0, label %yes]"), [range(0, 0), range(1, 255)]);
    assert_eq!(after("%d = sub i8 %x, 7 switch i8 %d, label %no [i8 0, label %yes]"), [range(7, 7), range(8, 6)]);
    assert_eq!(after(&format!("switch i8 %y, label %no {cases}")), [range(0, 255); 2]);
}

/// The spelling of the flags of an integer operation.
pub fn spelled(flags: Flags) -> String {
    flags.iter_names().map(|(name, _)| name.to_lowercase() + " ").collect()
}

#[test]
fn every_number_that_takes_an_edge_is_in_its_range() {
    let pool = module("");
    let number = || select(vec![0, 1, 2, 3, 7, 8, 100, 127, 128, 129, 240, 254, 255u128]);
    for_random(
        600,
        (select(operations()), number(), select(IntPredicate::ALL), number()),
        |((op, flags), by, test, bound)| {
            let edges = branch(&format!("%d = {op} {} i8 %x, {by} %t = icmp {test} i8 %d, {bound}", spelled(flags)));
            for x in 0..256 {
                if let Some(result) = compute(&pool, Op::Binary(op), flags, (Type::I8, Type::I8), &[x, by]) {
                    assert!(edges[usize::from(!test.holds(8, result, bound))].contains(x));
                }
            }
        },
    );
}

#[test]
fn instructions_have_ranges() {
    let of = |code: &str| {
        let module = module(&format!(
            "declare range(i8 0, 9) i8 @g()  !0 = !{{i8 1, i8 3, i8 5, i8 7}}
            define void @f(i8 %x, ptr %p, i1 %c) {{ %r = {code} ret void }}"
        ));
        let (body, any) = (body(&module), Some(IntRange::full(8)));
        let range_of =
            |operand| if operand == value(body, "c") { None } else { IntRange::of_constant(&module, operand).or(any) };
        IntRange::of_inst(&module, body, inst(body, "r"), range_of)
    };
    assert_eq!(of("load i8, ptr %p, !range !0"), Some(range(1, 6)));
    assert_eq!(of("call range(i8 5, 20) i8 @g()"), Some(range(5, 8)));
    assert_eq!(of("call i8 @g(i8 1)"), Some(range(0, 255)));
    assert_eq!(of("select i1 %c, i8 1, i8 4"), Some(range(1, 4)));
    assert_eq!(of("select i1 true, i8 1, i8 4"), Some(range(1, 1)));
    assert_eq!(of("select i1 %c, i8 1, i8 undef"), Some(range(0, 255)));
    assert_eq!(of("freeze i8 poison"), Some(range(0, 255)));
    assert_eq!(of("call i8 @llvm.uadd.sat.i8(i8 %x, i8 9)"), Some(range(9, 255)));
    assert_eq!(of("call i8 @llvm.usub.sat.i8(i8 %x, i8 9)"), Some(range(0, 246)));
    assert_eq!(of("call i8 @llvm.smax.i8(i8 %x, i8 9)"), Some(range(9, 127)));
    assert_eq!(of("icmp ule i8 %x, 255"), Some(IntRange::single(1, 1)));
    assert_eq!(of("load ptr, ptr %p"), None);
}
