//! Attributes from outside, with and without words of their own.

use surmise_attributor::attributes::NoFree;
use surmise_attributor::lattice::{AtMost, Lattice};
use surmise_attributor::{Attribute, Cause, Cx, InformationCache, Key, Plan, Solver};
use surmise_explain::graph::Filter;
use surmise_explain::{Explainer, Question};
use surmise_ir::{Func, Op};

use crate::{ask_of, read};

const MODULE: &str = "declare void @free() nounwind
    define void @leaf() { %a = alloca i8 ret void }
    define void @wide() { %a = alloca i8 %b = alloca i8 ret void }
    define void @fenced() { call void @leaf() fence seq_cst call void @leaf() ret void }
    define void @frees() { call void @free() ret void }
    define void @top() { call void @leaf() call void @wide() ret void }
    define void @above() { call void @leaf() call void @fenced() ret void }
    define void @mixed() { call void @leaf() call void @frees() ret void }";

/// No fence, and no callee that frees memory.
struct Calm<const HAS_WORDS: bool>;

impl<const HAS_WORDS: bool> Attribute for Calm<HAS_WORDS> {
    const NAME: &'static str = "calm";
    type At = Func;
    type Fact = bool;

    fn update(cx: &Cx<'_>, func: Func) -> bool {
        let Some(code) = cx.exact_body(func) else { return false };
        if let Some(fence) =
            code.live(&code.index.accesses).find(|&inst| matches!(code.body[inst].op, Op::Fence { .. }))
        {
            if HAS_WORDS {
                cx.blame(|| Cause::Instruction(func, fence, "waits for other threads".to_owned()));
            }
            return false;
        }
        code.live_calls().all(|call| call.callee_fact::<NoFree>() && call.callee_fact::<Self>())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Frame(Func);

impl Key for Frame {
    fn within(cache: &InformationCache<'_>, func: Func) -> impl Iterator<Item = Self> {
        assert!(cache.indexed(func).is_some());
        std::iter::once(Self(func))
    }
}

/// The most stack slots that are in use at once.
struct Slots;

impl Attribute for Slots {
    const NAME: &'static str = "slots";
    type At = Frame;
    type Fact = AtMost;

    fn update(cx: &Cx<'_>, Frame(func): Frame) -> AtMost {
        let Some(code) = cx.exact_body(func) else { return AtMost::worst() };
        let own =
            code.body.insts().filter(|&inst| matches!(code.body[inst].op, Op::Alloca { .. }) && code.is_live(inst));
        let own = own.count() as u64;
        let callees =
            code.live_calls().map(|call| call.callee.map_or(AtMost::worst(), |callee| cx.get::<Self>(Frame(callee))));
        AtMost(AtMost::meet_all(callees).0.saturating_add(own))
    }
}

fn sentence<A: Attribute>(question: &str) -> String {
    let module = read(MODULE);
    let mut explainer = Explainer::with_solver(Solver::new(&module), Plan::default().with::<A>());
    ask_of(&mut explainer, &module, question).to_string()
}

#[test]
fn the_blocking_instruction_is_found_with_no_code_for_it() {
    assert_eq!(sentence::<Calm<false>>("above calm"), "not calm: calls fenced, which has a fence");
    assert_eq!(sentence::<Calm<true>>("above calm"), "not calm: calls fenced, which waits for other threads");
}

#[test]
fn a_chain_goes_on_into_a_built_in_attribute() {
    let expected =
        "not calm: calls frees, which is not nofree: it calls free, which is only declared, and does not promise it";
    assert_eq!(sentence::<Calm<false>>("mixed calm"), expected);
    assert!(sentence::<Calm<false>>("top calm").starts_with("calm: calls leaf"));
}

#[test]
fn an_own_key_and_lattice_are_explained_and_drawn() {
    let module = read(MODULE);
    let frame = |name| Frame(module.func(name).unwrap());
    let mut explainer = Explainer::with_solver(Solver::new(&module), Plan::default().with::<Slots>());
    let deepest = explainer.why_no_better::<Slots>(frame("top")).unwrap();
    assert_eq!(deepest.fact, "slots AtMost(2)");
    assert_eq!(deepest.steps[0].site.as_ref().unwrap().instruction, "call void @wide()");
    assert_eq!(deepest.cause().unwrap().site.as_ref().unwrap().instruction, "%b = alloca i8, align 1");

    let unbounded = explainer.why::<Slots>(frame("mixed"));
    assert!(
        unbounded.to_string().ends_with("depends on free, which is only declared, and does not promise it"),
        "{unbounded}"
    );
    assert!(explainer.explain(frame("free").0, Question::default()).unwrap().is_empty());

    let graph = explainer.fact_graph(&Filter { around: vec![frame("wide").0], ..Filter::default() }).unwrap().graph;
    let node = graph.node_weights().find(|node| node.attribute == "slots").unwrap();
    assert_eq!((node.position.clone(), node.holds), (format!("{:?}", frame("wide")), Some(true)));
}
