//! Pipeline text, the registry and statistics.

mod analyses;
mod text;

use std::time::Duration;

use surmise_ipo::{Context, Pass, PassError, Pipeline, Registry, Row};
use surmise_ir::Module;

/// Appends its name to the module's assembly; the one called `fail` fails instead.
struct Mark(&'static str);

impl Pass for Mark {
    fn name(&self) -> &str {
        self.0
    }

    fn description(&self) -> &str {
        "Leave a mark"
    }

    fn run(&self, module: &mut Module, cx: &mut Context) -> Result<(), PassError> {
        if self.0 == "fail" {
            return Err(PassError::new(self, "as asked"));
        }
        module.asm.extend(format!("{}\n", self.0).bytes());
        cx.stats.push(Row { nodes: Some(12), updates: Some(34), ..Row::new("inner", Duration::from_micros(1500)) });
        cx.stats.count("marks", 1);
        Ok(())
    }
}

fn registry() -> Registry {
    let mut registry = Registry::empty();
    for name in ["first", "second", "second-light", "fail"] {
        registry.register(Mark(name));
    }
    registry
}

fn run(text: &str) -> (String, Context, Result<(), PassError>) {
    let (mut module, mut cx) = (Module::new(), Context::default());
    let result = Pipeline::parse(text, &registry()).unwrap().run(&mut module, &mut cx);
    (String::from_utf8(module.asm).unwrap(), cx, result)
}

#[test]
fn passes_run_in_the_order_written() {
    assert_eq!(run("second, module(first,module(second)),first").0, "second\nfirst\nsecond\nfirst\n");
    assert_eq!(run(" ").0, "");
    assert_eq!(Pipeline::parse("module(first), second", &registry()).unwrap().to_string(), "first,second");
}

#[test]
fn a_failure_stops_the_pipeline() {
    let (marks, _, result) = run("first,fail,second");
    assert_eq!(marks, "first\n");
    assert_eq!(result.unwrap_err().to_string(), "pass 'fail' failed: as asked");
}

#[test]
fn mistakes_have_a_place() {
    for (text, span, message) in [
        ("first,secnod", 6..12, "unknown pass 'secnod'; did you mean 'second' or 'second-light'?"),
        ("gvn<a<b>,c>", 0..3, "unknown pass 'gvn'"),
        ("first<x>", 0..5, "pass 'first' takes no parameters"),
        ("first(second)", 0..5, "pass 'first' takes no nested passes"),
        ("first,,second", 6..7, "expected the name of a pass, found ','"),
        ("first é", 6..8, "expected ',', found 'é'"),
        ("first)", 5..6, "expected ',', found ')'"),
        ("module(first", 12..12, "expected ',' or ')', found the end"),
        ("first<x", 7..7, "expected '>', found the end"),
        (&"module(".repeat(100_000), 448..454, "passes nest more than 64 deep"),
    ] {
        let error = Pipeline::parse(text, &registry()).unwrap_err();
        assert_eq!((error.span, error.message.as_str()), (span, message));
    }
}

#[test]
fn rows_nest_under_their_pass_and_counters_add_up() {
    let stats = run("first,second").1.stats;
    let rows: Vec<_> = stats.rows().iter().map(|row| (row.name.as_str(), row.depth)).collect();
    assert_eq!(rows, [("first", 0), ("inner", 1), ("second", 0), ("inner", 1)]);
    assert_eq!((stats.counter("marks"), stats.counter("other")), (2, 0));
    let table = stats.to_string();
    assert!(table.contains("\n  inner       1.50         12         34\n"), "{table}");
    assert!(table.ends_with("\nmarks            2\n"), "{table}");
}
