//! Ranges against the sets that they stand for: all of them at a small width, and odd ones at the largest.

use proptest::sample::select;
use surmise_ir::analysis::IntRange;
use surmise_ir::analysis::fold::fold;
use surmise_ir::{BinaryOp, CastOp, Flags, IntPredicate, Module, Op, Type, sign_extend};

use crate::support::for_random;

const BITS: u32 = 3;

fn all_ranges(bits: u32) -> Vec<IntRange> {
    let arcs =
        (0..1 << bits).flat_map(|start| (1..1 << bits).map(move |len| IntRange::half_open(bits, start, start + len)));
    arcs.chain([IntRange::empty(bits), IntRange::full(bits)]).collect()
}

fn members(range: IntRange) -> Vec<u128> {
    (0..1 << range.bits()).filter(|&number| range.contains(number)).collect()
}

fn for_pairs(mut check: impl FnMut(IntRange, IntRange, &[(u128, u128)])) {
    for a in all_ranges(BITS) {
        for b in all_ranges(BITS) {
            let pairs = members(a).into_iter().flat_map(|x| members(b).into_iter().map(move |y| (x, y)));
            check(a, b, &pairs.collect::<Vec<_>>());
        }
    }
}

/// Each integer operation with each set of flags that it takes.
pub fn operations() -> Vec<(BinaryOp, Flags)> {
    use BinaryOp::*;
    let flags = |op| match op {
        Add | Sub | Mul | Shl => vec![Flags::NUW, Flags::NSW, Flags::NUW | Flags::NSW],
        UDiv | SDiv | LShr | AShr => vec![Flags::EXACT],
        Or => vec![Flags::DISJOINT],
        _ => vec![],
    };
    let ops = BinaryOp::ALL.iter().filter(|op| !op.is_float());
    ops.flat_map(|&op| flags(op).into_iter().chain([Flags::empty()]).map(move |flags| (op, flags))).collect()
}

/// `None` for poison and for undefined behavior.
pub fn compute(module: &Module, op: Op, flags: Flags, (from, to): (Type, Type), operands: &[u128]) -> Option<u128> {
    let operands: Vec<_> = operands.iter().map(|&number| module.int(from, number as i128)).collect();
    module.as_unsigned(fold(module, &op, flags, to, &operands)?)
}

#[track_caller]
fn assert_smallest_around(range: IntRange, set: &[u128]) {
    let gaps = set.iter().zip(set.iter().cycle().skip(1)).map(|(a, b)| b.wrapping_sub(a + 1) % (1 << BITS));
    assert!(set.iter().all(|&number| range.contains(number)), "{range:?} {set:?}");
    assert_eq!(members(range).len() as u128, gaps.max().map_or(0, |gap| (1 << BITS) - gap), "{range:?} {set:?}");
}

#[test]
fn set_operations_give_the_smallest_arc() {
    for_pairs(|a, b, _| {
        let set = |has: &dyn Fn(u128) -> bool| (0..1 << BITS).filter(|&number| has(number)).collect::<Vec<_>>();
        assert_smallest_around(a.union(b), &set(&|n| a.contains(n) || b.contains(n)));
        assert_smallest_around(a.intersection(b), &set(&|n| a.contains(n) && b.contains(n)));
        assert_smallest_around(a.complement(), &set(&|n| !a.contains(n)));
        assert_eq!(a.contains_range(b), members(b).iter().all(|&n| a.contains(n)));
    });
}

#[test]
fn bounds_are_the_least_and_the_greatest() {
    for range in all_ranges(BITS) {
        let (unsigned, signed) = (members(range), members(range).into_iter().map(|n| sign_extend(n, BITS)));
        assert_eq!(range.unsigned_bounds(), unsigned.first().copied().zip(unsigned.last().copied()));
        assert_eq!(range.signed_bounds(), signed.clone().min().zip(signed.max()));
    }
}

#[test]
fn comparisons_are_exact() {
    for_pairs(|a, b, pairs| {
        for &predicate in IntPredicate::ALL {
            let can_be = |answer| pairs.iter().any(|&(x, y)| predicate.holds(BITS, x, y) == answer);
            assert_eq!(a.compare(predicate, b), (can_be(true) != can_be(false)).then(|| can_be(true)));
            let satisfying = IntRange::satisfying(predicate, b);
            assert_eq!(members(a).iter().any(|&x| satisfying.contains(x)), can_be(true));
        }
    });
}

#[test]
fn arithmetic_keeps_every_result() {
    let module = Module::new();
    let types = (module.int_type(BITS), module.int_type(BITS));
    let table = |&(op, flags): &_| -> Vec<_> {
        (0..1 << (2 * BITS)).map(|n| compute(&module, Op::Binary(op), flags, types, &[n >> BITS, n])).collect()
    };
    let tables: Vec<_> = operations().into_iter().map(|operation| (operation, table(&operation))).collect();
    for_pairs(|a, b, pairs| {
        for &((op, flags), ref table) in &tables {
            let range = a.binary(op, flags, b);
            let mut results = pairs.iter().filter_map(|&(x, y)| table[(x << BITS | y) as usize]);
            assert!(results.all(|result| range.contains(result)), "{a:?} {op} {flags:?} {b:?} = {range:?}");
        }
        for &(x, y) in pairs {
            let (low, high) = if sign_extend(x, BITS) < sign_extend(y, BITS) { (x, y) } else { (y, x) };
            assert!(a.umin(b).contains(x.min(y)) && a.umax(b).contains(x.max(y)));
            assert!(a.smin(b).contains(low) && a.smax(b).contains(high));
        }
    });
}

#[test]
fn arithmetic_keeps_every_result_at_the_largest_width() {
    let module = Module::new();
    let landmarks = [0u128, 64, 127, 1 << 64, 1 << 127];
    let number =
        || select(landmarks.iter().flat_map(|n| [n.wrapping_sub(2), n.wrapping_sub(1), *n, n + 1]).collect::<Vec<_>>());
    for_random(
        4000,
        (select(operations()), [number(), number(), number(), number()]),
        |((op, flags), [a, b, c, d])| {
            let range = IntRange::inclusive(128, a, b).binary(op, flags, IntRange::inclusive(128, c, d));
            for operands in [[a, c], [a, d], [b, c], [b, d]] {
                let result = compute(&module, Op::Binary(op), flags, (Type::I128, Type::I128), &operands);
                assert!(result.is_none_or(|result| range.contains(result)));
            }
        },
    );
}

#[test]
fn casts_and_bit_counts_keep_every_result() {
    let module = Module::new();
    let truncations = [Flags::empty(), Flags::NUW, Flags::NSW, Flags::NUW | Flags::NSW].map(|f| (CastOp::Trunc, f, 2));
    let extensions =
        [(CastOp::ZExt, Flags::empty(), 6), (CastOp::ZExt, Flags::NNEG, 6), (CastOp::SExt, Flags::empty(), 6)];
    for range in all_ranges(4) {
        for x in members(range) {
            for &(op, flags, bits) in truncations.iter().chain(&extensions) {
                let result = compute(&module, Op::Cast(op), flags, (module.int_type(4), module.int_type(bits)), &[x]);
                assert!(result.is_none_or(|result| range.cast(op, flags, bits).contains(result)), "{op} {range:?}");
            }
            assert!(range.ctpop().contains(x.count_ones().into()));
            assert!(range.ctlz(x != 0).contains((x.leading_zeros() - 124).into()));
            assert!(range.cttz(x != 0).contains(x.trailing_zeros().min(4).into()));
            assert!(range.abs(x != 8).contains(sign_extend(x, 4).unsigned_abs()));
        }
    }
}

#[test]
fn usual_results_are_tight() {
    let (range, none) = (|first: i128, last: i128| IntRange::inclusive(8, first as u128, last as u128), Flags::empty());
    let any = IntRange::full(8);
    assert_eq!(range(-2, 3).binary(BinaryOp::Mul, none, range(4, 5)), range(-10, 15));
    assert_eq!(any.binary(BinaryOp::Add, Flags::NUW, range(1, 1)), range(1, 255));
    assert_eq!(any.binary(BinaryOp::And, none, range(15, 15)), range(0, 15));
    assert_eq!(any.binary(BinaryOp::SRem, none, range(10, 10)), range(-9, 9));
    assert_eq!(any.binary(BinaryOp::AShr, none, range(4, 4)), range(-8, 7));
    assert_eq!(any.binary(BinaryOp::UDiv, none, range(0, 0)), IntRange::empty(8));
    assert_eq!(any.ctlz(true), range(0, 7));
}
