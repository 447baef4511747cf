//! What a specialization adds: hooks, and entries of the cache.

use std::sync::atomic::{AtomicU32, Ordering};

use surmise_attributor::attributes::{Accesses, Flow, Object, ReturnValue, Uncalled};
use surmise_attributor::cache::{BodyEntry, ModuleEntry};
use surmise_attributor::lattice::Potential;
use surmise_attributor::{Choice, Cx, Domain, Edits, Hooks, InformationCache, Plan, Settings, Solver};
use surmise_ir::{Body, Func, Global, Inst, Module, Value};

use crate::{call_graph, func, read};

fn simplifier(module: &Module) -> Solver<'_> {
    Solver::with_cache(InformationCache::new(module), Settings { follows_constants: true, ..Settings::default() })
}

fn simplified(text: &str, hooks: impl Hooks) -> String {
    let mut module = read(text);
    let mut solver = simplifier(&module);
    solver.add_hooks(hooks);
    let edits = solver.edits(&Plan::default().with_incremental::<Flow>());
    assert_eq!(solver.recheck(), [""; 0]);
    drop(solver);
    edits.apply(&mut module);
    surmise_ir::verify(&module).unwrap();
    module.to_string()
}

fn calls(cx: &Cx<'_>, func: Func, inst: Inst, name: &str) -> bool {
    let site = cx.indexed(func).and_then(|(body, _)| body.call_site(cx.module, inst));
    site.is_some_and(|site| site.callee.as_func() == cx.module.func(name))
}

struct NoHooks;

impl Hooks for NoHooks {}

/// Knows that `@is_fast` returns true.
struct AlwaysFast;

impl Hooks for AlwaysFast {
    fn assumed_value(&self, cx: &Cx<'_>, func: Func, inst: Inst) -> Option<Potential> {
        calls(cx, func, inst, "is_fast").then_some(Potential::Constant(Value::TRUE))
    }
}

const TWO_MODES: &str = "
    declare i1 @is_fast()
    declare void @fast_path()
    declare void @slow_path()
    define i1 @kernel() {
      %fast = call i1 @is_fast()
      br i1 %fast, label %yes, label %no
    yes:
      call void @fast_path()
      ret i1 %fast
    no:
      call void @slow_path()
      ret i1 %fast
    }";

#[test]
fn an_assumed_value_kills_code_and_is_written_into_the_ir() {
    let output = simplified(TWO_MODES, AlwaysFast);
    assert!(output.contains("ret i1 true") && !output.contains("call void @slow_path"), "{output}");
    assert!(simplified(TWO_MODES, NoHooks).contains("call void @slow_path"));
}

#[test]
fn facts_that_were_solved_without_a_hook_are_dropped() {
    let module = read(TWO_MODES);
    let (mut solver, kernel) = (simplifier(&module), func(&module, "kernel"));
    assert_eq!(solver.get::<ReturnValue>(kernel), Potential::Unknown);
    solver.add_hooks(AlwaysFast);
    assert_eq!(solver.get::<ReturnValue>(kernel), Potential::Constant(Value::TRUE));
}

#[test]
fn code_that_a_withdrawn_choice_had_killed_comes_back() {
    /// Fast is tried first, and refuted if the fast path is then live.
    struct Mode;

    impl Choice for Mode {
        const NAME: &'static str = "mode";
        type At = Func;
        type Option = Value;

        fn first(_: &InformationCache<'_>, _: Func) -> Value {
            Value::TRUE
        }

        fn safe(_: &InformationCache<'_>, _: Func) -> Value {
            Value::FALSE
        }

        fn review(cx: &Cx<'_>, func: Func, &chosen: &Value) -> Value {
            let is_refuted = cx.body(func).unwrap().live_calls().any(|call| calls(cx, func, call.inst, "fast_path"));
            if is_refuted { Value::FALSE } else { chosen }
        }

        fn manifest(_: &Cx<'_>, _: &mut Edits, _: Func, _: &Value) {}
    }

    impl Hooks for Mode {
        fn assumed_value(&self, cx: &Cx<'_>, func: Func, inst: Inst) -> Option<Potential> {
            calls(cx, func, inst, "is_fast").then(|| Potential::Constant(cx.choice::<Self>(func)))
        }
    }

    let output = simplified(TWO_MODES, Mode);
    assert!(output.contains("call void @slow_path") && !output.contains("call void @fast_path"), "{output}");
}

#[test]
fn an_extra_use_keeps_a_function_its_arguments_and_a_variable_open() {
    struct UsesAll;

    impl Hooks for UsesAll {
        fn has_extra_use(&self, _: &Cx<'_>, _: Global) -> bool {
            true
        }
    }

    let text = "
        @state = internal global i32 1
        define internal void @unused() { ret void }
        define internal i32 @same(i32 %x) { ret i32 %x }
        define i32 @get() { %v = load i32, ptr @state call i32 @same(i32 2) ret i32 %v }";
    let open_parts = |output: String| ["@unused", "ret i32 %x", "ret i32 %v"].map(|part| output.contains(part));
    assert_eq!(open_parts(simplified(text, UsesAll)), [true; 3]);
    assert_eq!(open_parts(simplified(text, NoHooks)), [false; 3]);
    let module = read(text);
    assert!(simplifier(&module).get::<Uncalled>(func(&module, "unused")));
}

#[test]
fn an_object_knows_the_threads_that_touch_it() {
    struct OneThreadInSetup;

    impl Hooks for OneThreadInSetup {
        fn execution_domain(&self, cx: &Cx<'_>, func: Func, _: Inst) -> Domain {
            if cx.module.name(func) == b"setup" { Domain::InitialThread } else { Domain::AnyThread }
        }
    }

    let module = read(
        "@own = internal global i8 0
         @shared = internal global i8 0
         @idle = internal global i8 0
         define void @setup() { store i8 1, ptr @own store i8 1, ptr @shared ret void }
         define void @worker() { store i8 2, ptr @shared ret void }",
    );
    let mut solver = Solver::new(&module);
    solver.add_hooks(OneThreadInSetup);
    let accesses =
        |var| solver.ask(|cx| Accesses::all(cx, Object::Var(var)).map(|all| (all.accessors.len(), all.threads)));
    let found: Vec<_> = module.vars().map(accesses).collect();
    assert_eq!(found, [(1, Domain::InitialThread), (2, Domain::AnyThread), (0, Domain::NoThread)].map(Some));
}

#[test]
fn an_entry_of_the_cache_is_built_once_and_may_use_others() {
    static BUILDS: AtomicU32 = AtomicU32::new(0);
    struct Size(usize);
    struct TotalSize(usize);

    impl BodyEntry for Size {
        fn build(_: &InformationCache<'_>, _: Func, body: &Body) -> Self {
            BUILDS.fetch_add(1, Ordering::Relaxed);
            Self(body.insts().count())
        }
    }

    impl ModuleEntry for TotalSize {
        fn build(cache: &InformationCache<'_>) -> Self {
            Self(cache.module.funcs().filter_map(|func| cache.body_entry::<Size>(func)).map(|size| size.0).sum())
        }
    }

    let module = call_graph("a: b outside; b:");
    let cache = InformationCache::new(&module);
    let size = |name| cache.body_entry::<Size>(func(&module, name)).map(|size| size.0);
    assert_eq!((size("a"), size("outside"), BUILDS.load(Ordering::Relaxed)), (Some(3), None, 1));
    assert_eq!((cache.entry::<TotalSize>().0, size("b"), BUILDS.load(Ordering::Relaxed)), (4, Some(1), 2));
    assert!(std::ptr::eq(cache.entry::<TotalSize>(), cache.entry::<TotalSize>()));
}
