//! Decisions that are assumed, reviewed and withdrawn.

use surmise_attributor::attributes::NoUnwind;
use surmise_attributor::lattice::AtMost;
use surmise_attributor::{Attribute, Choice, Cx, Edits, InformationCache, Plan, Solver};
use surmise_ir::{Attr, Func};

use crate::{SCHEDULES, call_graph, callees, cost, func, solver};

/// A function is given one more than the highest rank among its callees, if it can be.
struct Rank;

const UNRANKED: u64 = u64::MAX;

impl Choice for Rank {
    const NAME: &'static str = "rank";
    type At = Func;
    type Option = u64;

    fn first(_: &InformationCache<'_>, _: Func) -> u64 {
        0
    }

    fn safe(_: &InformationCache<'_>, _: Func) -> u64 {
        UNRANKED
    }

    fn review(cx: &Cx<'_>, func: Func, &chosen: &u64) -> u64 {
        chosen.max(cx.get::<Needed>(func).0)
    }

    fn manifest(_: &Cx<'_>, edits: &mut Edits, func: Func, &rank: &u64) {
        edits.add_attr(func, if rank == 0 { Attr::Hot } else { Attr::Cold });
    }
}

/// The rank that a function needs, given those that are chosen for its callees.
struct Needed;

impl Attribute for Needed {
    const NAME: &'static str = "needed";
    type At = Func;
    type Fact = AtMost;

    fn update(cx: &Cx<'_>, func: Func) -> AtMost {
        let ranks = callees(cx, func).into_iter().map(|callee| cx.choice::<Rank>(callee).saturating_add(1));
        AtMost(ranks.max().unwrap_or(0))
    }
}

#[test]
fn a_choice_that_is_borne_out_is_kept() {
    let module = call_graph("a: b; b:");
    let mut solver = Solver::new(&module);
    assert_eq!((solver.get::<Needed>(func(&module, "a")), solver.withdrawn_choices()), (AtMost(1), 0));
}

#[test]
fn the_facts_that_read_a_refuted_choice_are_solved_again() {
    let module = call_graph("a: b; b: c; c: d; d:");
    for schedule in SCHEDULES {
        let mut solver = solver(&module, schedule);
        assert_eq!(solver.get::<Needed>(func(&module, "a")), AtMost(3));
        assert!(solver.withdrawn_choices() > 0 && solver.recheck().is_empty());
    }
}

#[test]
fn the_stages_before_the_first_reader_keep_their_facts() {
    let module = call_graph("a: b; b: c; c:");
    let (mut solver, a) = (Solver::new(&module), func(&module, "a"));
    assert!(solver.get::<NoUnwind>(a));
    let before = cost(&solver, "nounwind");
    assert_eq!(solver.ask(|cx| (cx.get::<NoUnwind>(a), cx.get::<Needed>(a))), (true, AtMost(2)));
    assert_eq!(cost(&solver, "nounwind"), before);
}

#[test]
fn reviews_that_never_agree_end_in_the_safe_options() {
    let module = call_graph("ping: pong; pong: ping; later: leaf; leaf:");
    let mut solver = Solver::new(&module);
    assert_eq!(solver.get::<Needed>(func(&module, "ping")), AtMost(UNRANKED));
    assert_eq!(solver.get::<Needed>(func(&module, "later")), AtMost(UNRANKED));
}

#[test]
fn every_choice_that_was_read_is_carried_out() {
    let mut module = call_graph("a: b; b: c; c:");
    let edits = Solver::new(&module).edits(&Plan::default().with::<Needed>());
    edits.apply(&mut module);
    let marks =
        ["a", "b", "c"].map(|name| [Attr::Hot, Attr::Cold].map(|attr| module.has_attr(func(&module, name), attr)));
    assert_eq!(marks, [[false, false], [false, true], [true, false]]);
}
