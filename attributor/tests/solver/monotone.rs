//! A recheck names each update that gives a worse answer from better inputs, and no other.

use surmise_attributor::lattice::{AtMost, Lattice};
use surmise_attributor::{Attribute, Cx, InformationCache, Settings, Solver, Stage};
use surmise_ir::Func;

use crate::{SCHEDULES, call_graph, callees};

/// Holds of a definition if it holds of all callees, or with `NEGATES` if it holds of none.
struct Inherited<const NEGATES: bool, const RISES: bool>;

impl<const NEGATES: bool, const RISES: bool> Attribute for Inherited<NEGATES, RISES> {
    const NAME: &'static str = "inherited";
    const STAGE: Stage = if RISES { Stage::Proofs } else { Stage::Values };
    type At = Func;
    type Fact = bool;

    fn update(cx: &Cx<'_>, func: Func) -> bool {
        cx.is_exact(func) && callees(cx, func).into_iter().all(|callee| cx.get::<Self>(callee) != NEGATES)
    }
}

/// The faults on each schedule, with callees solved before their callers.
fn faults<A: Attribute<At = Func>>(graph: &str) -> [Vec<String>; SCHEDULES.len()] {
    let module = call_graph(graph);
    SCHEDULES.map(|schedule| {
        let settings = Settings { schedule, checks_monotonicity: true, ..Settings::default() };
        let mut solver = Solver::with_cache(InformationCache::new(&module), settings);
        module.funcs().collect::<Vec<_>>().into_iter().rev().for_each(|func| _ = solver.get::<A>(func));
        solver.recheck()
    })
}

#[track_caller]
fn assert_named<A: Attribute<At = Func>>(graph: &str, answers: &str) {
    for faults in faults::<A>(graph) {
        let [fault] = &faults[..] else { panic!("{faults:?}") };
        assert!(fault.starts_with(A::NAME) && fault.contains("is not monotone") && fault.contains(answers), "{fault}");
    }
}

#[test]
fn a_negated_input_is_named_on_a_cycle_and_off_one() {
    const ANSWERS: &str = "gives true, but false from better inputs";
    assert_named::<Inherited<true, false>>("a: a", ANSWERS);
    assert_named::<Inherited<true, true>>("a: a", ANSWERS);
    assert_named::<Inherited<true, false>>("a: declared", ANSWERS);
    assert_named::<Inherited<true, true>>("a: leaf; leaf:", ANSWERS);
}

#[test]
fn a_monotone_update_is_not() {
    const GRAPH: &str = "a: a b; b: c a; c: leaf declared; d: d leaf; leaf:";
    assert!(faults::<Inherited<false, false>>(GRAPH).iter().all(Vec::is_empty));
    assert!(faults::<Inherited<false, true>>(GRAPH).iter().all(Vec::is_empty));
}

#[test]
fn a_final_fact_of_an_earlier_stage_may_be_negated() {
    struct Opposite;

    impl Attribute for Opposite {
        const NAME: &'static str = "opposite";
        type At = Func;
        type Fact = bool;

        fn update(cx: &Cx<'_>, func: Func) -> bool {
            !cx.get::<Inherited<false, false>>(func)
        }
    }

    assert!(faults::<Opposite>("a: a declared; b: b").iter().all(Vec::is_empty));
}

#[test]
fn an_inversion_between_the_first_facts_and_the_last_is_named() {
    /// Counts rounds, and beside that gives 1, 5, 3 and 5: only two answers in the middle are out of order.
    struct Wavering;

    impl Attribute for Wavering {
        const NAME: &'static str = "wavering";
        type At = Func;
        type Fact = (AtMost, AtMost);

        fn update(cx: &Cx<'_>, func: Func) -> Self::Fact {
            let (AtMost(round), _) = cx.get::<Self>(func);
            (AtMost(3).join(&AtMost(round + 1)), AtMost([1, 5, 3, 5][round as usize]))
        }
    }

    assert_named::<Wavering>("a:", "gives (AtMost(3), AtMost(3)), but (AtMost(2), AtMost(5))");
}
