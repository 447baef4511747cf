//! Listing the back end's passes, and stopping or printing at one.

use surmise::codegen::TargetConfig;

use crate::folder::{Folder, assert_has, assert_lacks};

const MODULE: &str = "define i32 @f(i32 %x) { %y = mul i32 %x, 7 ret i32 %y }";
const X86: &str = "surmise compile in.ll --target x86_64-linux-gnu";

fn listed(folder: &Folder, options: &str) -> Vec<String> {
    let list = folder.run(&format!("surmise compile --list-backend-passes {options}"));
    list.lines().map(|line| line.split(' ').next().unwrap().to_owned()).collect()
}

#[test]
fn the_list_is_in_order_and_follows_the_level_and_the_module() {
    let folder = Folder::with(r#"target triple = "hexagon""#);
    let passes = listed(&folder, "--target x86_64-linux-gnu");
    let wanted =
        ["loop-reduce", "x86-isel", "dead-mi-elimination", "dead-mi-elimination,1", "greedy", "x86-asm-printer"];
    assert!(wanted.map(|name| passes.iter().position(|pass| pass == name).expect(name)).is_sorted());
    let quick = listed(&folder, "--target x86_64-linux-gnu -O0");
    assert!(quick.contains(&"regallocfast".to_owned()) && !quick.contains(&"greedy".to_owned()));
    assert!(listed(&folder, "in.ll").contains(&"hexagon-packetizer".to_owned()));
}

#[test]
fn each_target_stops_before_and_after_instruction_selection() {
    let folder = Folder::with(MODULE);
    for config in TargetConfig::ALL.iter().filter(|config| !config.triple.is_empty()) {
        let stop = format!("surmise compile in.ll --passes=no-op-module --target {} -o - --stop-after", config.triple);
        assert_lacks(&folder.run(&format!("{stop} loop-reduce")), "bb.0");
        assert_has(&folder.run(&format!("{stop} finalize-isel")), "bb.0");
    }
}

#[test]
fn a_stop_works_at_a_pass_over_regions_and_at_one_with_others_attached() {
    let folder = Folder::with(MODULE);
    let stop = "surmise compile in.ll --target amdgcn-amd-amdhsa -o - --stop-after";
    assert_lacks(&folder.run(&format!("{stop} structurizecfg")), "bb.0");
    assert_has(&folder.run(&format!("{stop} machine-scheduler")), ":vgpr_32 = ");
}

#[test]
fn a_stop_leaves_the_later_passes_undone() {
    let folder = Folder::with(MODULE);
    assert_has(&folder.run(&format!("{X86} -o - --stop-after dead-mi-elimination,1")), ":gr32 = ");
    assert_lacks(&folder.run(&format!("{X86} -o - -stop-after=virtregrewriter")), ":gr32 = ");
}

#[test]
fn printing_shows_the_named_passes_and_changes_nothing() {
    let folder = Folder::with(MODULE);
    let log = folder.fail(0, &format!("{X86} -o printed.s --print-after x86-isel,prologepilog --print-before greedy"));
    for heading in ["After X86 DAG->DAG Instruction Selection", "Before Greedy", "(prologepilog)"] {
        assert_has(&log, heading);
    }
    assert_lacks(&log, "After Greedy");
    assert_eq!(folder.run(&format!("{X86} -S -o -")), folder.text("printed.s"));
}

#[test]
fn a_pass_that_would_be_passed_over_is_refused() {
    let folder = Folder::with(MODULE);
    let refusal = |options: &str| folder.fail(2, &format!("{X86} -o out.s {options}"));
    assert_has(&refusal("--stop-after gredy"), "did you mean 'greedy'");
    assert_has(&refusal("--print-after gredy"), "did you mean 'greedy'");
    assert_has(&refusal("--stop-after greedy -O0"), "unknown back-end pass 'greedy'");
    assert_has(&refusal("--stop-after machinelicm,7"), "unknown back-end pass");
    assert_has(&refusal("--print-after hexagon-packetizer"), "unknown pass");
    // It runs only because the next pass needs it.
    assert_has(&refusal("--stop-after loop-simplify"), "cannot stop after");
    assert_has(&folder.fail(2, "surmise opt in.ll --print-after greedy"), "unknown pass");
    assert_eq!(folder.listing(), ["in.ll"]);
}
