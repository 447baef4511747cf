//! Heavy attributes: topics, tokens and quiet.

use std::cell::{Cell, RefCell};

use surmise_attributor::{Attribute, Cx, Incremental, InformationCache, Key, Schedule, Signals, Wake};
use surmise_ir::Func;

use crate::{SCHEDULES, call_graph, callees, cost, func, solver};

/// For each call in a function, whether it reaches a declaration. A call's place is its topic and its token.
struct Leaks;

#[derive(Default)]
struct LeakFacts {
    calls: Vec<Cell<bool>>,
    woken_for: RefCell<Vec<u32>>,
}

impl Incremental for Leaks {
    const NAME: &'static str = "leaks";
    type At = Func;
    type Facts = LeakFacts;
    type Work = ();

    fn empty(cache: &InformationCache<'_>, func: Func) -> LeakFacts {
        LeakFacts { calls: vec![Cell::new(false); callees(cache, func).len()], ..LeakFacts::default() }
    }

    fn update(signals: Signals<'_>, func: Func, facts: &LeakFacts, (): &mut (), wake: Wake<'_>) {
        let callees = callees(signals.cx, func);
        let places = match wake {
            Wake::Changed(tokens) => {
                facts.woken_for.borrow_mut().extend(tokens);
                tokens.to_vec()
            }
            Wake::All | Wake::Quiet => (0..callees.len() as u32).collect(),
        };
        for place in places {
            signals.listen(place);
            if !signals.cx.get::<Tight>(callees[place as usize]) && !facts.calls[place as usize].replace(true) {
                signals.publish(place);
            }
        }
    }
}

/// No call of the function leaks.
struct Tight;

impl Attribute for Tight {
    const NAME: &'static str = "tight";
    type At = Func;
    type Fact = bool;

    fn update(cx: &Cx<'_>, func: Func) -> bool {
        let watch = cx.watch::<Leaks>(func);
        cx.is_exact(func) && (0..callees(cx, func).len()).all(|place| !watch.on(place as u32).calls[place].get())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Place(Func, u32);

impl Key for Place {}

/// One call does not leak.
struct TightCall;

impl Attribute for TightCall {
    const NAME: &'static str = "tight-call";
    type At = Place;
    type Fact = bool;

    fn update(cx: &Cx<'_>, Place(func, place): Place) -> bool {
        !cx.watch::<Leaks>(func).on(place).calls[place as usize].get()
    }
}

/// `hub` calls a chain that is too long to be solved before use, so the news of its leak comes late.
fn hub_with_late_leak() -> surmise_ir::Module {
    let chain: String = (0..100).map(|link| format!("; f{link}: f{}", link + 1)).collect();
    call_graph(&format!("hub: spin f0 spin; spin: spin{chain}"))
}

#[test]
fn heavy_and_plain_facts_fall_together_around_a_cycle() {
    let module = call_graph("a: b leaf; b: a outside; leaf:; ping: pong; pong: ping");
    for schedule in SCHEDULES {
        let mut solver = solver(&module, schedule);
        let calls = [("a", 0), ("a", 1), ("b", 0), ("ping", 0)];
        let tight = calls.map(|(name, place)| solver.get::<TightCall>(Place(func(&module, name), place)));
        assert_eq!(tight, [false, true, false, true], "{schedule:?}");
        assert_eq!(solver.recheck(), [""; 0]);
    }
}

#[test]
fn a_heavy_attribute_gets_the_tokens_of_just_the_inputs_that_changed() {
    let module = hub_with_late_leak();
    let hub = func(&module, "hub");
    let woken_for = solver(&module, Schedule::Fixed).ask(|cx| cx.watch::<Leaks>(hub).on(0).woken_for.borrow().clone());
    assert_eq!(woken_for, [1]);
}

#[test]
fn a_reader_is_woken_only_for_its_topic() {
    let module = hub_with_late_leak();
    let outcomes = [0, 1].map(|place| {
        let mut solver = solver(&module, Schedule::Fixed);
        (solver.get::<TightCall>(Place(func(&module, "hub"), place)), cost(&solver, "tight-call").updates)
    });
    assert_eq!(outcomes, [(true, 1), (false, 2)]);
}

#[test]
fn quiet_comes_when_the_inputs_have_stopped_moving() {
    /// What [`Tight`] says at the moment of quiet.
    struct Patient;

    impl Incremental for Patient {
        const NAME: &'static str = "patient";
        type At = Func;
        type Facts = RefCell<Vec<bool>>;
        type Work = bool;

        fn empty(_: &InformationCache<'_>, _: Func) -> Self::Facts {
            RefCell::default()
        }

        fn update(signals: Signals<'_>, func: Func, seen: &Self::Facts, has_asked: &mut bool, wake: Wake<'_>) {
            let is_tight = signals.cx.get::<Tight>(func);
            if matches!(wake, Wake::Quiet) {
                seen.borrow_mut().push(is_tight);
            } else if !std::mem::replace(has_asked, true) {
                signals.wake_when_quiet();
            }
        }
    }

    let module = hub_with_late_leak();
    for schedule in SCHEDULES {
        let seen = solver(&module, schedule).ask(|cx| cx.watch::<Patient>(func(&module, "hub")).on(0).borrow().clone());
        assert_eq!(seen, [false], "{schedule:?}");
    }
}

#[test]
fn a_recheck_finds_a_heavy_attribute_that_ignores_a_change() {
    struct Deaf;

    impl Incremental for Deaf {
        const NAME: &'static str = "deaf";
        type At = Func;
        type Facts = Cell<bool>;
        type Work = ();

        fn empty(_: &InformationCache<'_>, _: Func) -> Cell<bool> {
            Cell::new(true)
        }

        fn update(signals: Signals<'_>, func: Func, is_tight: &Cell<bool>, (): &mut (), wake: Wake<'_>) {
            if matches!(wake, Wake::All) && !signals.cx.get::<Tight>(func) && is_tight.replace(false) {
                signals.publish(0);
            }
        }
    }

    let module = hub_with_late_leak();
    let mut solver = solver(&module, Schedule::Fixed);
    assert!(solver.ask(|cx| cx.watch::<Deaf>(func(&module, "hub")).on(0).get()));
    assert!(matches!(&solver.recheck()[..], [fault] if fault.starts_with("deaf: ")));
}
