//! What stays cached from one pass to the next.

use surmise_ipo::{Analysis, Context, Parts, Pass, PassError, Pipeline, Registry};
use surmise_ir::Module;

use crate::Mark;

struct Definitions(usize);

impl Analysis for Definitions {
    const NAME: &'static str = "definitions";
    const DESCRIPTION: &'static str = "How many functions have a body";
    const RESTS_ON: Parts = Parts::CODE;

    fn compute(module: &Module) -> Self {
        Self(module.bodies().count())
    }
}

/// Notes what is cached, and then what the analysis says.
struct Look;

impl Pass for Look {
    fn name(&self) -> &str {
        "look"
    }

    fn description(&self) -> &str {
        "Look into the cache"
    }

    fn run(&self, module: &mut Module, cx: &mut Context) -> Result<(), PassError> {
        for name in ["body-index", Definitions::NAME] {
            cx.stats.count(name, cx.analyses.has(name).into());
        }
        cx.stats.count("bodies", cx.analyses.get::<Definitions>(module).0 as u64);
        Ok(())
    }

    fn changes(&self) -> Parts {
        Parts::empty()
    }
}

/// The counters of `look` after the passes: whether each of the two is cached, and the number of bodies.
fn seen_after(passes: &str) -> [u64; 3] {
    let mut registry = Registry::builtin();
    registry.register(Look);
    registry.register(Mark("edit"));
    registry.register_analysis::<Definitions>();
    let mut module =
        surmise_ir::read(b"define void @main() { ret void } define internal void @f() { ret void }").unwrap();
    let mut cx = Context::default();
    Pipeline::parse(&format!("{passes},look"), &registry).unwrap().run(&mut module, &mut cx).unwrap();
    assert!(!cx.analyses.has(Definitions::NAME), "the module may change once the pipeline has ended");
    ["body-index", Definitions::NAME, "bodies"].map(|name| cx.stats.counter(name))
}

#[test]
fn an_analysis_lasts_until_what_it_rests_on_changes() {
    let both = "require<body-index>,require<definitions>";
    assert_eq!(seen_after("verify"), [0, 0, 2]);
    assert_eq!(seen_after(&format!("{both},verify,internalize")), [1, 1, 2]);
    assert_eq!(seen_after(&format!("{both},edit")), [0, 0, 2]);
    assert_eq!(seen_after(&format!("{both},invalidate<definitions>")), [1, 0, 2]);
    assert_eq!(seen_after(&format!("{both},invalidate<all>")), [0, 0, 2]);
}

#[test]
fn the_attributor_leaves_its_indexes_and_spoils_the_rest() {
    assert_eq!(seen_after("require<definitions>,attributor"), [1, 0, 1]);
}
