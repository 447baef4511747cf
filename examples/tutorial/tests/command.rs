//! The command has both attributes, and the tutorial shows this crate as it is.

use std::process::Command;

const PAGE: &str = include_str!("../../../docs/new-attribute.md");

/// What the command prints on both streams.
#[track_caller]
fn run(arguments: &str) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_tutorial")).args(arguments.split(' ')).output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success(), "{arguments}: {printed}");
    printed
}

#[track_caller]
fn assert_row(printed: &str, name: &str) {
    assert!(printed.lines().any(|line| line.trim_start().starts_with(&format!("{name} "))), "no {name} in {printed}");
}

#[test]
fn lists_and_statistics_have_each_attribute() {
    assert_eq!(run("--version"), "tutorial 0.1.0\n");
    for name in ["realtime", "stack-depth"] {
        assert_row(&run("passes"), name);
        assert_row(&run("attributes"), name);
        let printed = run(&format!("opt tests/cases/realtime.ll --passes {name} --stats --recheck -o /dev/null"));
        assert_row(printed.split_once("solve").unwrap().1, name);
    }
}

#[test]
fn a_pass_takes_a_slice() {
    let marks = |passes| run(&format!("opt tests/cases/realtime.ll --passes {passes}")).contains("never-blocks");
    assert!(marks("realtime<allow-function=measure>") && !marks("realtime<allow-function=grow>"));
}

#[test]
fn the_page_quotes_each_file_whole_and_each_attribute_is_short() {
    let sources = ["src/realtime.rs", "src/stack_depth.rs", "src/lib.rs", "src/main.rs"];
    for path in sources.into_iter().chain(["tests/cases.rs", "tests/cases/realtime.ll"]) {
        let text = std::fs::read_to_string(path).unwrap();
        assert!(PAGE.contains(&text), "the page differs from {path}");
        assert!(text.lines().count() < 60, "{path}");
    }
}

#[test]
fn explanations_and_graphs_have_each_attribute() {
    let why = run("explain tests/cases/realtime-calls.ll @tick realtime");
    assert!(why.contains("cannot allocate, may block: calls tock, which calls lock"), "{why}");
    let why = run("explain tests/cases/stack-depth.ll @recursive stack-depth");
    assert!(why.contains("not stack-depth") && why.contains("recursive -> recursive"), "{why}");
    let graph = run("graph tests/cases/stack-depth.ll --passes= --attribute stack-depth");
    assert!(graph.contains("AtMost(116)") && graph.contains("->"), "{graph}");
}
