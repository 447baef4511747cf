//! Attributes that are one equation each.

use std::cell::Cell;

use surmise_attributor::attributes::{NoReturn, NoUnwind};
use surmise_attributor::lattice::{AtLeast, AtMost, Lattice, MaySet};
use surmise_attributor::{Attribute, Cx, InformationCache, Plan, Schedule, Settings, Solver, Stage};
use surmise_ir::{Attr, Func};

use crate::{SCHEDULES, call_graph, callees, cost, func, read, solver};

/// The function reaches no declaration, or is stated to be `cold`.
struct Closed;

impl Attribute for Closed {
    const NAME: &'static str = "closed";
    const STAGE: Stage = Stage::Effects;
    type At = Func;
    type Fact = bool;

    fn known(cache: &InformationCache<'_>, func: Func) -> bool {
        cache.states(func, Attr::Cold)
    }

    fn applies(cache: &InformationCache<'_>, func: Func) -> bool {
        cache.is_exact(func)
    }

    fn update(cx: &Cx<'_>, func: Func) -> bool {
        callees(cx, func).into_iter().all(|callee| cx.get::<Self>(callee))
    }
}

/// The function is closed, and every chain of calls from it ends.
struct Ends;

impl Attribute for Ends {
    const NAME: &'static str = "ends";
    const STAGE: Stage = Stage::Proofs;
    type At = Func;
    type Fact = bool;

    fn update(cx: &Cx<'_>, func: Func) -> bool {
        cx.get::<Closed>(func) && callees(cx, func).into_iter().all(|callee| cx.get::<Self>(callee))
    }
}

/// The declarations that the function reaches.
struct Reaches;

impl Attribute for Reaches {
    const NAME: &'static str = "reaches";
    type At = Func;
    type Fact = MaySet<Func>;

    fn update(cx: &Cx<'_>, func: Func) -> MaySet<Func> {
        let itself = cx.indexed(func).is_none().then_some(func).into_iter().collect();
        MaySet::meet_all(callees(cx, func).into_iter().map(|callee| cx.get::<Self>(callee)).chain([itself]))
    }
}

#[test]
fn a_cycle_justifies_a_falling_fact_and_falls_as_a_whole() {
    let module = call_graph("a: b; b: a; c: d; d: e a; e: c outside");
    for schedule in SCHEDULES {
        for names in [["a", "b", "c", "d", "e"], ["e", "d", "c", "b", "a"]] {
            let mut solver = solver(&module, schedule);
            let closed = names.map(|name| solver.get::<Closed>(func(&module, name)));
            assert_eq!(closed, names.map(|name| name <= "b"), "{schedule:?}");
            assert_eq!(solver.recheck(), [""; 0]);
        }
    }
}

#[test]
fn a_cycle_does_not_justify_a_rising_fact() {
    let module = call_graph("a: b; b: a leaf; above: a; diamond: left right; left: leaf; right: left; leaf:");
    for schedule in SCHEDULES {
        let mut solver = solver(&module, schedule);
        let ends = ["above", "a", "b", "diamond", "leaf"].map(|name| solver.get::<Ends>(func(&module, name)));
        assert_eq!(ends, [false, false, false, true, true], "{schedule:?}");
    }
}

#[test]
fn every_schedule_finds_what_a_search_of_a_random_graph_finds() {
    const DEFINED: usize = 40;
    for seed in 0..20 {
        let mut random = fastrand::Rng::with_seed(seed);
        let definition = |name| {
            let calls: String = (0..random.usize(..4)).map(|_| format!(" f{}", random.usize(..DEFINED + 6))).collect();
            format!("f{name}:{calls}")
        };
        let module = call_graph(&(0..DEFINED).map(definition).collect::<Vec<_>>().join(";"));
        let cache = InformationCache::new(&module);
        let mut solvers = SCHEDULES.map(|schedule| solver(&module, schedule));
        for start in module.funcs() {
            let (mut seen, mut pending) = (std::collections::BTreeSet::from([start]), vec![start]);
            while let Some(next) = pending.pop() {
                pending.extend(callees(&cache, next).into_iter().filter(|&callee| seen.insert(callee)));
            }
            let expected: MaySet<Func> = seen.into_iter().filter(|&func| module[func].body.is_none()).collect();
            solvers.iter_mut().for_each(|solver| assert_eq!(solver.get::<Reaches>(start), expected, "seed {seed}"));
        }
    }
}

#[test]
fn only_what_a_question_needs_is_solved_and_only_once() {
    let module = call_graph("a: b b; b:; elsewhere: b");
    let mut solver = Solver::new(&module);
    assert!(solver.get::<Closed>(func(&module, "a")) && solver.get::<Closed>(func(&module, "b")));
    assert_eq!((cost(&solver, "closed").nodes, cost(&solver, "closed").updates), (2, 2));
}

#[test]
fn what_is_known_holds_whatever_the_update_says_and_costs_no_node() {
    let module = read("declare void @outside() define void @stated() cold { call void @outside() ret void }");
    let mut solver = Solver::new(&module);
    assert!(solver.get::<Closed>(func(&module, "stated")) && !solver.get::<Closed>(func(&module, "outside")));
    assert_eq!(cost(&solver, "closed").nodes, 0);
}

#[test]
fn a_long_chain_needs_little_stack_and_few_updates() {
    const LENGTH: u64 = 20_000;
    let chain: Vec<_> = (0..LENGTH).map(|link| format!("f{link}: f{}", link + 1)).collect();
    let module = call_graph(&chain.join(";"));
    let mut solver = Solver::new(&module);
    assert!(!solver.get::<Ends>(func(&module, "f0")) && !solver.get::<NoUnwind>(func(&module, "f0")));
    assert!(solver.costs().all(|cost| cost.updates <= 3 * LENGTH), "{:?}", solver.costs().collect::<Vec<_>>());
}

#[test]
fn a_reader_of_many_inputs_waits_for_them_to_be_quiet() {
    const LENGTH: u64 = 2_000;
    let chain = (0..LENGTH).map(|link| format!("; f{link}: f{}", link + 1)).collect::<String>();
    let all = (0..LENGTH).map(|link| format!(" f{link}")).collect::<String>();
    let module = call_graph(&format!("hub:{all}{chain} hub"));
    let mut solver = Solver::new(&module);
    assert_eq!(solver.get::<Reaches>(func(&module, "hub")).members().map(|members| members.len()), Some(1));
    assert!(cost(&solver, "reaches").updates <= 3 * LENGTH);
}

#[test]
fn a_fact_that_keeps_falling_is_widened_and_that_is_reported() {
    struct Depth;

    impl Attribute for Depth {
        const NAME: &'static str = "depth";
        type At = Func;
        type Fact = AtMost;

        fn update(cx: &Cx<'_>, func: Func) -> AtMost {
            AtMost(
                AtMost::meet_all(callees(cx, func).into_iter().map(|callee| cx.get::<Self>(callee)))
                    .0
                    .saturating_add(1),
            )
        }
    }

    let module = call_graph("a: b; b:; ping: pong; pong: ping");
    for schedule in SCHEDULES {
        let mut solver = solver(&module, schedule);
        assert_eq!((solver.get::<Depth>(func(&module, "a")), cost(&solver, "depth").limits), (AtMost(2), 0));
        assert_eq!(solver.get::<Depth>(func(&module, "ping")), AtMost::worst());
        assert!(cost(&solver, "depth").limits > 0 && solver.recheck().is_empty());
    }
}

#[test]
fn a_fact_that_keeps_rising_stays_where_it_is_and_that_is_reported() {
    struct Climbs;

    impl Attribute for Climbs {
        const NAME: &'static str = "climbs";
        const STAGE: Stage = Stage::Proofs;
        const CHANGES: u8 = 5;
        type At = Func;
        type Fact = AtLeast;

        fn update(cx: &Cx<'_>, func: Func) -> AtLeast {
            AtLeast(cx.get::<Self>(func).0 + 1)
        }
    }

    let module = call_graph("a:");
    for schedule in SCHEDULES {
        let mut solver = solver(&module, schedule);
        assert_eq!((solver.get::<Climbs>(func(&module, "a")), cost(&solver, "climbs").limits), (AtLeast(5), 1));
    }
}

#[test]
fn a_later_stage_sees_only_final_facts() {
    /// It rises, so it would keep whatever it was told too soon.
    struct Echo;

    impl Attribute for Echo {
        const NAME: &'static str = "echo";
        const STAGE: Stage = Stage::Proofs;
        type At = Func;
        type Fact = bool;

        fn update(cx: &Cx<'_>, func: Func) -> bool {
            cx.get::<Closed>(func)
        }
    }

    let chain: Vec<_> = (0..100).map(|link| format!("f{link}: f0 f{}", link + 1)).collect();
    let module = call_graph(&chain.join(";"));
    assert!(SCHEDULES.into_iter().all(|schedule| !solver(&module, schedule).get::<Echo>(func(&module, "f0"))));
}

#[test]
#[should_panic(expected = "`hasty` reads `closed`, which is solved in a later stage")]
fn an_earlier_stage_must_not_read_a_later_one() {
    struct Hasty;

    impl Attribute for Hasty {
        const NAME: &'static str = "hasty";
        const STAGE: Stage = Stage::Core;
        type At = Func;
        type Fact = bool;

        fn update(cx: &Cx<'_>, func: Func) -> bool {
            cx.get::<Closed>(func)
        }
    }

    let module = call_graph("a:");
    Solver::new(&module).get::<Hasty>(func(&module, "a"));
}

#[test]
fn a_recheck_finds_an_input_that_the_solver_was_not_told_of() {
    thread_local!(static SECRET: Cell<bool> = const { Cell::new(true) });
    struct Secretive;

    impl Attribute for Secretive {
        const NAME: &'static str = "secretive";
        type At = Func;
        type Fact = bool;

        fn update(_: &Cx<'_>, _: Func) -> bool {
            SECRET.get()
        }
    }

    let module = call_graph("a:");
    let mut solver = Solver::new(&module);
    assert!(solver.get::<Secretive>(func(&module, "a")) && solver.recheck().is_empty());
    SECRET.set(false);
    assert_eq!(solver.recheck().len(), 1);
}

#[test]
fn a_denied_attribute_keeps_what_is_stated_and_deduces_nothing() {
    let mut module = read("define void @leaf() { unreachable } declare void @stated() nounwind");
    let (leaf, stated) = (func(&module, "leaf"), func(&module, "stated"));
    let settings = Settings { denied: vec![NoUnwind::NAME.to_owned()], ..Settings::default() };
    let mut solver = Solver::with_cache(InformationCache::new(&module), settings);
    assert!(!solver.get::<NoUnwind>(leaf) && solver.get::<NoUnwind>(stated));
    let edits = solver.edits(&Plan::default().with::<NoUnwind>().with::<NoReturn>());
    drop(solver);
    edits.apply(&mut module);
    assert!(!module.has_attr(leaf, Attr::NoUnwind) && module.has_attr(leaf, Attr::NoReturn));
}

#[test]
fn a_solver_may_move_to_another_thread() {
    let module = call_graph("a: b; b:; c: a outside");
    let mut solver = solver(&module, Schedule::Fixed);
    assert!(solver.get::<Closed>(func(&module, "a")));
    let caller = func(&module, "c");
    assert!(!std::thread::scope(|scope| scope.spawn(move || solver.get::<Closed>(caller)).join().unwrap()));
}
