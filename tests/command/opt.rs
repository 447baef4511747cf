//! `surmise opt` and `surmise passes`.

use crate::folder::{Folder, assert_has, assert_lacks};

const DIVIDES_BY_ARGUMENT: &str = "udiv i64 %n, %divisor";

#[test]
fn the_default_pass_is_the_attributor() {
    let folder = Folder::new();
    let optimized = folder.run("surmise opt in.ll");
    assert_eq!(optimized, folder.run("surmise opt in.ll --passes attributor"));
    assert_has(&optimized, "udiv i64 %n, 2");
    assert_lacks(&optimized, "call void @trace");
    let untouched = folder.run("surmise opt in.ll --passes verify");
    assert_has(&untouched, DIVIDES_BY_ARGUMENT);
    assert_has(&untouched, "call void @trace");
}

#[test]
fn spellings_of_one_request_agree() {
    let folder = Folder::new();
    let expected = folder.run("surmise opt in.ll --passes verify");
    for script in [
        "surmise opt -S -passes=verify in.ll -o -",
        "surmise opt -passes 'module(verify), verify' - < in.ll",
        "cat in.ll | surmise opt - --passes= -j 2",
        "surmise opt in.ll --passes=verify -o out.ll; cat out.ll",
        "surmise opt in.ll --passes=verify -S -o text.bc; cat text.bc",
        "cp in.ll same.ll; surmise opt same.ll --passes=verify -o same.ll; cat same.ll",
        "cp in.ll ./-passes; surmise opt --passes=verify -- -passes",
    ] {
        assert_eq!(folder.run(script), expected, "{script}");
    }
}

#[test]
fn a_triple_replaces_the_modules_and_a_cpu_fills_gaps() {
    let folder = Folder::with(
        r#"target triple = "x86_64-pc-linux-gnu"
        define void @plain() { ret void }
        define void @tuned() "target-cpu"="cortex-a53" { ret void }"#,
    );
    let text = folder.run("surmise opt in.ll -passes=verify -mtriple=aarch64-unknown-linux-gnu -mcpu=neoverse-n1");
    assert_has(&text, r#"target triple = "aarch64-unknown-linux-gnu""#);
    assert_has(&text, r#"#0 = { "target-cpu"="neoverse-n1" }"#);
    assert_has(&text, r#"#1 = { "target-cpu"="cortex-a53" }"#);
}

#[test]
fn stats_go_to_the_standard_error() {
    let folder = Folder::new();
    let phases = |script| {
        let table = folder.fail(0, script);
        let rows = table.lines().take_while(|line| !line.is_empty()).filter(|line| !line.starts_with(' '));
        rows.map(|line| line.split("  ").next().unwrap().to_owned()).collect::<Vec<_>>().join(",")
    };
    assert_eq!(
        phases("surmise opt in.ll --passes attributor,verify --stats -o out.ll"),
        "phase,input,read,verify input,attributor,verify,write,total"
    );
    assert_has(&phases("surmise compile in.ll --stats -o out.o"), ",attributor-cgscc,write,codegen,output,total");
    assert_lacks(&phases("surmise compile in.ll -O0 --stats -o out.o"), "attributor");
    assert_lacks(&phases("surmise compile in.ll --passes verify --stats -o out.o"), "attributor");
    assert_has(&phases("surmise compile in.ll -O0 --passes attributor --stats -o out.o"), ",attributor,");
}

#[test]
fn every_listed_pass_runs() {
    let folder = Folder::new();
    let listing = folder.run("surmise passes");
    let names: Vec<_> = listing.lines().map_while(|line| line.split_once("  ")).map(|(name, _)| name).collect();
    assert!(["attributor", "attributor-light", "verify"].iter().all(|name| names.contains(name)), "{listing}");
    assert_has(&folder.run(&format!("surmise opt in.ll --passes {},verify", names.join(","))), "@main");
}
