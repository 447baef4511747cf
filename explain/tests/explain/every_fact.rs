//! Every explanation ends in a cause that is there, and agrees with the pass.

use std::fs;
use std::path::{Path, PathBuf};

use surmise_attributor::{Attribute, Cx, Plan, Solver};
use surmise_explain::{Explainer, Kind};
use surmise_ir::Func;

use crate::audit::Audit;
use crate::read;

fn modules_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let within = |path: PathBuf| if path.is_dir() { modules_in(&path) } else { vec![path] };
    paths.flat_map(within).filter(|path| path.extension().is_some_and(|extension| extension == "ll")).collect()
}

#[test]
fn the_modules_of_the_other_tests_pass_the_audit() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let (mut faults, mut causes, mut compared) = (Vec::new(), Vec::new(), 0);
    for path in ["ipo/tests/cases", "tests/traps", "examples"].iter().flat_map(|folder| modules_in(&root.join(folder)))
    {
        let audit = Audit::of_text(&fs::read(&path).unwrap());
        faults.extend(audit.faults.iter().map(|fault| format!("{}: {fault}", path.display())));
        causes.extend(audit.causes.into_keys());
        compared += audit.compared;
    }
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
    causes.sort();
    causes.dedup();
    assert_eq!(causes, [Kind::Instruction, Kind::Declaration, Kind::Linkage, Kind::Limit, Kind::Cycle]);
    assert!(compared > 10_000, "{compared}");
}

/// It fails for a reason that it shows to nobody.
struct ShortName;

impl Attribute for ShortName {
    const NAME: &'static str = "short-name";
    type At = Func;
    type Fact = bool;

    fn update(cx: &Cx<'_>, func: Func) -> bool {
        cx.module.name(func).len() < 3
    }
}

#[test]
fn the_audit_catches_a_chain_without_a_cause() {
    let module = read("define void @f() { ret void } define void @long() { ret void }");
    let explainer = Explainer::with_solver(Solver::new(&module), Plan::default().with::<ShortName>());
    let audit = Audit::new(&module, explainer, None);
    assert_eq!(audit.explanations, 2);
    assert_eq!(audit.faults, ["it ends in no cause: long: not short-name: is refused by the rule for short-name"]);
}

#[test]
fn the_audit_catches_a_disagreement_with_the_pass() {
    let module = read("declare void @g() define void @f() { call void @g() ret void }");
    let other = read("declare void @g() define void @f() nounwind { call void @g() ret void }");
    let faults = Audit::new(&module, Explainer::new(&module), Some(&other)).faults;
    assert!(faults.iter().any(|fault| fault.starts_with("the pass says otherwise: f: not nounwind")), "{faults:?}");
}
