//! `surmise explain` and `surmise graph`.

use rayon::prelude::*;
use serde_json::{Value, json};

use crate::audit::Audit;
use crate::folder::{Folder, assert_has, assert_lacks};
use crate::random::{self, Behavior};

const THROWS: &str = include_str!("../../examples/throws.ll");

fn parse(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn the_manual_shows_what_the_command_prints() {
    let folder = Folder::with(THROWS);
    let examples = include_str!("../../docs/explain.md").split("```console\n$ ").skip(1);
    let examples: Vec<_> =
        examples.map(|example| example.split_once("```").unwrap().0.split_once('\n').unwrap()).collect();
    assert!(examples.len() >= 3);
    for (command, printed) in examples {
        assert_eq!(folder.run(&command.replace("examples/throws.ll", "in.ll")), printed, "{command}");
    }
}

#[test]
fn facts_are_those_after_the_rewrites_unless_passes_are_given() {
    let folder = Folder::with(THROWS);
    assert_has(&folder.run("surmise explain in.ll run %text nonnull"), "\n  nonnull: ");
    assert_has(&folder.run("surmise explain in.ll run %text nonnull --passes ''"), "\n  not nonnull: ");
    assert_has(&folder.run("surmise opt in.ll"), "@_Z3runPKc(ptr nofree noundef nonnull");
    let overview = folder.run("surmise explain - 'io::parse(char const*)' < in.ll");
    for part in ["\n  not nounwind: calls fail (throws.cpp:4)", "\nthe result of io::parse\n", "\n%text of io::parse\n"]
    {
        assert_has(&overview, part);
    }
}

#[test]
fn json_has_the_chain_and_its_places() {
    let folder = Folder::with(THROWS);
    let answer = parse(&folder.run("surmise explain in.ll @run nounwind --json"));
    assert_eq!(answer["function"]["display"], "run(char const*)");
    let steps = answer["explanations"][0]["steps"].as_array().unwrap();
    assert_eq!(
        steps.iter().map(|step| step["kind"].as_str().unwrap()).collect::<Vec<_>>(),
        ["fact", "fact", "declaration"]
    );
    assert_eq!(steps[1]["site"]["location"], json!({"file": "throws.cpp", "line": 4, "column": 15}));
    let ranking = parse(&folder.run("surmise explain in.ll --summary nounwind --json"));
    assert_eq!(ranking["obstacles"][0]["cause"]["function"]["name"], "fail");
    assert_eq!(ranking["obstacles"][0]["blocks"], 2);
}

#[test]
fn what_the_rewrites_remove_or_renumber_is_still_answered() {
    let folder = Folder::with(
        "declare void @use(i64)
         define internal void @dead() { ret void }
         define internal void @f(i32 %0, ptr %1) { %n = ptrtoint ptr %1 to i64 call void @use(i64 %n) ret void }
         define void @g(ptr %p) { call void @f(i32 1, ptr %p) ret void }
         define void @main() { %p = alloca i8 call void @g(ptr %p) ret void }",
    );
    assert_has(&folder.run("surmise explain in.ll @dead nounwind"), "note: the passes remove the function");
    assert_has(&folder.run("surmise explain in.ll @f %0 range"), "note: the passes remove the parameter");
    let moved = folder.run("surmise explain in.ll @f %1 nonnull");
    assert_has(&moved, "signature to: define internal void @f(ptr %input.1)");
    assert_has(&moved, "not nonnull: comes from %p of g, which belongs to a function that is external");
    assert_lacks(&folder.run("surmise explain in.ll @f %1 nonnull --whole-program"), "not nonnull");
}

#[test]
fn wrong_names_are_bad_usage_and_leave_the_output_whole() {
    let folder = Folder::with(THROWS);
    folder.write("old.dot", "old");
    let mistakes = [
        ("explain in.ll @prase", "did you mean 'parse'"),
        ("explain in.ll @run nounwnd", "did you mean 'nounwind'"),
        ("explain in.ll @run %txt", "the function has (%text)"),
        ("explain in.ll @run ret nonnull", "does not apply to the result of run"),
        ("explain in.ll --summary %p nonnull", "needs an @FUNCTION"),
        ("graph in.ll --around @prase -o old.dot", "did you mean 'parse'"),
        ("graph in.ll --attribute nofre -o old.dot", "did you mean 'nofree'"),
        ("graph in.ll -o graph.png", "not .png"),
    ];
    mistakes.iter().for_each(|(args, message)| assert_has(&folder.fail(2, &format!("surmise {args}")), message));
    assert_eq!((folder.text("old.dot"), folder.listing().len()), ("old".to_owned(), 2));
}

#[test]
fn a_graph_takes_its_format_from_its_name_and_is_the_same_on_any_threads() {
    let folder = Folder::with(THROWS);
    folder.run("surmise graph in.ll -o a.json -j1; surmise graph in.ll -o b.json -j3; surmise graph in.ll -o a.html");
    assert_eq!(folder.text("a.json"), folder.text("b.json"));
    assert_has(&folder.text("a.html"), r#""position":"io::parse""#);
    let dot = folder.run("surmise graph in.ll --around run --distance 1 --attribute nounwind");
    assert_has(&dot, r#"[label="io::parse\nnot nounwind""#);
    assert_lacks(&dot, "fail");
    let calls = parse(&folder.run("surmise graph in.ll --calls --format json"));
    assert_eq!((&calls["kind"], calls["edges"].as_array().unwrap().len()), (&json!("calls"), 3));
}

#[test]
fn explanations_of_random_modules_pass_the_audit() {
    (0..24u64).into_par_iter().for_each(|seed| {
        let audit = Audit::of_text(random::module(&[seed], Behavior::Any).as_bytes());
        assert!(audit.faults.is_empty() && audit.compared > 0, "seed {seed}: {audit:#?}");
    });
}
