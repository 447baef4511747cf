//! The laws that make a solve end, and make its result independent of the order of updates.

use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use surmise_attributor::Domain;
use surmise_attributor::lattice::{AtLeast, AtMost, ByteRanges, Flat, Lattice, MaySet, MustSet, Potential, broken_law};
use surmise_ir::{Align, Capture, Captures, Location, MemoryEffects, ModRef, Value};

/// Checks a property on the same random inputs in every run.
fn for_random<S: Strategy>(inputs: S, check: impl Fn(S::Value)) {
    let config = Config { cases: 300, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::default()));
    let outcome = runner.run(&inputs, |input| {
        check(input);
        Ok(())
    });
    outcome.unwrap();
}

fn check_laws<L: Lattice>(claims: impl Strategy<Value = L>) {
    let claims = prop_oneof![1 => Just(L::best()), 1 => Just(L::worst()), 8 => claims];
    for_random([&claims, &claims, &claims], |[a, b, c]| {
        assert_eq!(broken_law(&a, &b, &c), None);
        assert_eq!(a.widen().widen(), a.widen());
        assert_eq!(L::meet_all([a.clone(), b.clone(), c.clone()]), a.meet(&b).meet(&c));
        assert_eq!(a.clone().or_prove(|| b.clone()), a.join(&b));
    });
}

fn aligns() -> impl Strategy<Value = Align> {
    (0..=32).prop_map(|log| Align::new(1u64 << log).unwrap())
}

fn accesses() -> impl Strategy<Value = ModRef> {
    (0..4u8).prop_map(ModRef::from_bits_truncate)
}

fn captures() -> impl Strategy<Value = Captures> {
    let parts = || {
        let address = select(vec![Capture::empty(), Capture::ADDRESS_IS_NULL, Capture::ADDRESS]);
        let provenance = select(vec![Capture::empty(), Capture::READ_PROVENANCE, Capture::PROVENANCE]);
        (address, provenance).prop_map(|(address, provenance)| address | provenance)
    };
    (parts(), parts()).prop_map(|(other, ret)| Captures { other, ret })
}

fn byte_ranges() -> impl Strategy<Value = ByteRanges> {
    vec((-12..12i64, 0..6i64), 0..4)
        .prop_map(|spans| spans.into_iter().map(|(start, len)| (start, start + len)).collect())
}

#[test]
fn ordered_claims_obey_the_laws() {
    check_laws(any::<bool>());
    check_laws((0..4u64).prop_map(AtMost));
    check_laws((0..4u64).prop_map(AtLeast));
    check_laws(aligns());
    check_laws(Just(Domain::InitialThread));
}

#[test]
fn claims_of_one_answer_obey_the_laws() {
    check_laws((0..3u8).prop_map(Flat::One));
    let constants = [Value::TRUE, Value::FALSE, Value::NULL].map(Potential::Constant);
    check_laws(select([&constants[..], &[Potential::Poison, Potential::Undef]].concat()));
}

#[test]
fn sets_obey_the_laws() {
    check_laws(accesses());
    check_laws(captures());
    check_laws(vec((select(Location::ALL), accesses()), 0..4).prop_map(|parts| {
        parts.into_iter().fold(MemoryEffects::NONE, |effects, (location, access)| effects.with(location, access))
    }));
    check_laws(btree_set(0..5u8, 0..4).prop_map(MaySet::from_iter));
    check_laws(btree_set(0..5u8, 0..4).prop_map(MustSet::from_iter));
    check_laws(byte_ranges());
}

#[test]
fn products_obey_the_laws() {
    #[derive(Clone, Debug, PartialEq)]
    struct Product {
        align: Align,
        bytes: ByteRanges,
    }
    surmise_attributor::product_lattice!(Product { align, bytes });

    check_laws((any::<bool>(), byte_ranges()));
    check_laws((aligns(), byte_ranges()).prop_map(|(align, bytes)| Product { align, bytes }));
}

#[test]
fn byte_ranges_are_sets_of_offsets() {
    let has = |set: &ByteRanges, offset| set.ranges().iter().any(|&(start, end)| (start..end).contains(&offset));
    for_random((byte_ranges(), byte_ranges(), -16..20i64, -4..4i64), |(a, b, offset, distance)| {
        assert_eq!(has(&a.meet(&b), offset), has(&a, offset) && has(&b, offset));
        assert_eq!(has(&a.join(&b), offset), has(&a, offset) || has(&b, offset));
        assert_eq!(has(&a.without(&b), offset), has(&a, offset) && !has(&b, offset));
        assert_eq!(has(&a.shifted(distance), offset + distance), has(&a, offset));
        assert_eq!(a.run_from(offset), (offset..).take_while(|&next| has(&a, next)).count() as u64);
        for set in [a.meet(&b), a.join(&b), a.without(&b)] {
            let bounds: Vec<i64> = set.ranges().iter().flat_map(|&(start, end)| [start, end]).collect();
            assert!(bounds.is_sorted_by(|low, high| low < high), "{set:?} has empty or touching ranges");
        }
    });
}

#[test]
fn offsets_that_cannot_be_counted_are_left_out() {
    assert!(ByteRanges::span(i64::MAX - 1, 2).is_empty());
    assert!(ByteRanges::span(0, 8).shifted(i64::MAX).is_empty());
    assert_eq!(ByteRanges::best().run_from(i64::MIN), u64::MAX);
}
