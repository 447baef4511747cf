//! The harness refuses what would let a case check nothing, and fails what is false.

use surmise_attributor::lattice::{AtMost, Flat, Lattice};
use surmise_attributor::{Attribute, Cx, Schedule};
use surmise_ipo::testing::{check, check_lattice};
use surmise_ipo::{Context, Pass, PassError, Registry};
use surmise_ir::{Func, Module};

const FUNCTION: &str = r#"define align 8 ptr @f(ptr readnone captures(none) %p) memory(none) "k"="v" { ret ptr null }"#;

fn outcome(directives: &str) -> Result<(), String> {
    let case = format!("; run: verify\n{FUNCTION} ; {directives}");
    check(&case, &Registry::builtin()).map_err(|failures| failures.to_string())
}

#[track_caller]
fn assert_fails(outcome: Result<(), String>, reason: &str) {
    let failure = outcome.expect_err(reason);
    assert!(failure.contains(reason), "no {reason:?} in {failure:?}");
}

#[test]
fn a_true_claim_passes_and_its_denial_fails() {
    for claim in ["memory(none)", "memory", "ret align 8", "%p readnone", "%p captures(none)", r#""k""#, r#""k"="v""#] {
        assert_eq!(outcome(&format!("want: {claim}")), Ok(()));
        assert_fails(outcome(&format!("want: !{claim}")), "line 2: after verify");
    }
}

#[test]
fn a_false_claim_fails_and_its_denial_passes() {
    for claim in ["nounwind", "ret align 16", "%p nonnull", "gone", "%p gone", r#""k"="w""#] {
        assert_fails(outcome(&format!("want: {claim}")), "fails for");
        assert_eq!(outcome(&format!("want: !{claim}")), Ok(()));
    }
}

#[test]
fn a_weaker_claim_is_neither_met_nor_denied() {
    for claim in ["memory(read)", "ret align 4", "%p readonly", "%p captures(address, read_provenance)"] {
        assert_fails(outcome(&format!("want: {claim}")), "fails for");
        assert_fails(outcome(&format!("want: !{claim}")), "fails for");
    }
}

#[test]
fn text_is_looked_for_in_one_global_with_its_attributes_spelled_out() {
    assert_eq!(outcome("has: memory(none) ; lacks: nounwind\ndeclare void @g() nounwind"), Ok(()));
    assert_fails(outcome("has: nounwind\ndeclare void @g() nounwind"), "is missing from");
    assert_fails(outcome("has: ret ; lacks: null"), "'null' is in");
    assert_fails(outcome("counts: anything"), "counts 0");
}

#[test]
fn a_slip_is_an_error() {
    assert_fails(outcome("want: !nounwnd"), "not a claim");
    assert_fails(outcome("want: !nonnull"), "not a claim");
    assert_fails(outcome("want: !nounwind cold"), "not a claim");
    assert_fails(outcome("want: !%q nonnull"), "no parameter %q");
    assert_fails(outcome("wants: nounwind"), "unknown directive");
    assert_fails(outcome("lacks:"), "nothing follows");
    assert_fails(outcome("Prose.\n\n; lacks: store"), "belongs to no global");
    assert_fails(outcome("Prose."), "expects nothing");
    assert_fails(outcome("has: ret ; run: nonesuch"), "unknown pass");
    assert_fails(check("; lacks: x", &Registry::builtin()).map_err(|failures| failures.to_string()), "no 'run:'");
}

#[test]
fn a_pass_may_differ_between_schedules_only_at_a_limit() {
    struct Fickle {
        limits: u64,
    }

    impl Pass for Fickle {
        fn name(&self) -> &str {
            "fickle"
        }

        fn description(&self) -> &str {
            "Leave a mark on one schedule"
        }

        fn run(&self, module: &mut Module, cx: &mut Context) -> Result<(), PassError> {
            cx.stats.count("limits reached in fickle", self.limits);
            module.asm = if cx.trial == Some(Schedule::Naive) { b"nop\n".to_vec() } else { Vec::new() };
            Ok(())
        }
    }

    let outcome = |limits| {
        let mut registry = Registry::empty();
        registry.register(Fickle { limits });
        check("; run: fickle ; lacks: nop", &registry).map_err(|failures| failures.to_string())
    };
    assert_fails(outcome(0), "depends on the schedule");
    assert_eq!(outcome(1), Ok(()));
}

#[test]
fn an_update_that_is_not_monotone_fails_its_case_by_name() {
    struct Contrary;

    impl Attribute for Contrary {
        const NAME: &'static str = "contrary";
        type At = Func;
        type Fact = bool;

        fn update(cx: &Cx<'_>, func: Func) -> bool {
            cx.exact_body(func).is_some_and(|code| code.live_calls().all(|call| !call.callee_fact::<Self>()))
        }
    }

    let mut registry = Registry::empty();
    registry.register_attribute::<Contrary>("Hold where no callee does");
    let case = "; run: contrary ; has: ret\ndeclare void @g()\ndefine void @f() { call void @g() ret void }";
    assert_fails(check(case, &registry).map_err(|failures| failures.to_string()), "contrary: @f is not monotone");
}

#[test]
fn a_lattice_that_breaks_a_law_is_told_which() {
    /// Costs add up, which no meet may do.
    #[derive(Clone, Debug, PartialEq)]
    struct Sum(u8);

    impl Lattice for Sum {
        fn best() -> Self {
            Self(0)
        }

        fn worst() -> Self {
            Self(u8::MAX)
        }

        fn meet(&self, other: &Self) -> Self {
            Self(self.0.saturating_add(other.0))
        }

        fn join(&self, other: &Self) -> Self {
            Self(self.0.min(other.0))
        }
    }

    assert_fails(check_lattice([Sum(1)]).map_err(|failures| failures.to_string()), "= a fails for a = Sum(1)");
    assert!(check_lattice([(AtMost(1), Flat::One('a')), (AtMost(2), Flat::One('b'))]).is_ok());
}
