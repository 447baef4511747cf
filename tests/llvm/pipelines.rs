//! The built pipelines and the table of LLVM's names, beside what `opt` prints.

use std::collections::BTreeSet;

use regex_lite::Regex;
use surmise::codegen::TargetConfig;
use surmise::ipo::{ExtensionPoint, Level, LtoPhase, Pipeline, Profile, Registry, Role, Stage, Unit};

use crate::tools::{SURMISE, run, text};

/// Stands between pipelines, so that one run of `opt` prints many.
const SEPARATOR: &str = ",count-visits,";
/// A target with no config of its own.
const OTHER_TRIPLE: &str = "powerpc64le-unknown-linux-gnu";

/// Each level of each phase.
fn standard_pipelines() -> Vec<String> {
    LtoPhase::ALL.iter().flat_map(|phase| Level::ALL.iter().map(move |level| format!("{phase}<O{level}>"))).collect()
}

/// How `opt` spells each pipeline out, less the passes that are ours.
fn spelled_by_llvm(pipelines: &[String], registry: &Registry, args: &[&str]) -> Vec<String> {
    let passes = format!("-passes=module({})", pipelines.join(SEPARATOR));
    let options = ["-print-pipeline-passes", "-disable-output", "-disable-verify", &passes];
    let printed = text("opt-22", &[args, &options].concat(), "");
    let ours = registry.passes().map(|pass| pass.name()).collect::<Vec<_>>().join("|");
    let ours = Regex::new(&format!(r"([,(])(({ours}),|cgscc\(({ours})\),)+")).unwrap();
    let tidy = |pipeline| ours.replace_all(pipeline, "$1").into_owned();
    printed.trim().split(",function(count-visits),").map(tidy).collect()
}

/// The batches of a pipeline in a row, without the analyses that each asks for anew.
fn llvms_share(pipeline: &Pipeline) -> String {
    let mut share: Vec<String> = Vec::new();
    for stage in pipeline.stages() {
        let Stage::Llvm(batch) = stage else { continue };
        let passes = batch.passes();
        let mut passes = &passes["module(".len()..passes.len() - 1];
        if !share.is_empty() {
            passes = passes.strip_prefix("require<profile-summary>,").unwrap();
        }
        if share.iter().any(|earlier| earlier.contains("require<globals-aa>")) {
            passes = passes.strip_prefix("require<globals-aa>,").unwrap();
        }
        share.push(passes.to_owned());
    }
    share.join(",")
}

#[track_caller]
fn assert_same_pipelines(registry: &Registry, args: &[&str]) {
    let names = standard_pipelines();
    let ours: Vec<_> = names.iter().map(|name| llvms_share(&Pipeline::parse(name, registry).unwrap())).collect();
    let (ours, theirs) = (spelled_by_llvm(&ours, registry, args), spelled_by_llvm(&names, registry, args));
    assert_eq!((ours.len(), theirs.len()), (names.len(), names.len()));
    for ((name, ours), theirs) in names.iter().zip(ours).zip(theirs) {
        let same = ours.bytes().zip(theirs.bytes()).take_while(|(a, b)| a == b).count().saturating_sub(60);
        assert!(
            ours == theirs,
            "{name} {args:?}\nours:   ...{:.200}\nLLVM's: ...{:.200}",
            &ours[same..],
            &theirs[same..]
        );
    }
}

fn triples() -> impl Iterator<Item = &'static str> {
    TargetConfig::ALL.iter().map(|config| if config.triple.is_empty() { OTHER_TRIPLE } else { config.triple })
}

#[test]
fn each_level_is_llvms_for_each_target() {
    // For the others LLVM builds the pipeline, and cannot print it.
    for triple in triples().filter(|triple| !TargetConfig::of(triple).needs_llvms_pipelines) {
        assert_same_pipelines(&surmise::for_target(&Registry::builtin(), triple, &[]), &["-mtriple", triple]);
    }
}

#[test]
fn options_switch_a_targets_passes_as_in_llvm() {
    let args = ["-amdgpu-simplify-libcall=0", "-amdgpu-early-inline-all", "-amdgpu-function-calls=0"];
    let registry = surmise::for_target(&Registry::builtin(), "amdgcn-amd-amdhsa", &args.map(str::to_owned));
    assert_same_pipelines(&registry, &[&["-mtriple=amdgcn-amd-amdhsa"], &args[..]].concat());
}

#[test]
fn profiles_go_in_where_they_do_in_llvm() {
    let mut registry = Registry::builtin();
    registry.profile = Profile::Generate;
    assert_same_pipelines(&registry, &["-pgo-kind=pgo-instr-gen-pipeline"]);
    registry.profile = Profile::Use("counts".into());
    assert_same_pipelines(&registry, &["-pgo-kind=pgo-instr-use-pipeline", "-profile-file=counts"]);
}

#[test]
fn extension_points_are_llvms() {
    let points = [
        (ExtensionPoint::PipelineStart, "pipeline-start", "strip"),
        (ExtensionPoint::EarlySimplification, "pipeline-early-simplification", "strip-nondebug"),
        (ExtensionPoint::Peephole, "peephole", "no-op-function"),
        (ExtensionPoint::CgsccLate, "cgscc-optimizer-late", "no-op-cgscc"),
        (ExtensionPoint::LateLoop, "late-loop-optimizations", "no-op-loop"),
        (ExtensionPoint::LoopEnd, "loop-optimizer-end", "canon-freeze"),
        (ExtensionPoint::ScalarLate, "scalar-optimizer-late", "dce"),
        (ExtensionPoint::OptimizerEarly, "optimizer-early", "metarenamer"),
        (ExtensionPoint::VectorizerStart, "vectorizer-start", "instcount"),
        (ExtensionPoint::VectorizerEnd, "vectorizer-end", "instnamer"),
        (ExtensionPoint::OptimizerLast, "optimizer-last", "no-op-module"),
        (ExtensionPoint::FullLtoEarly, "full-link-time-optimization-early", "rtsan"),
        (ExtensionPoint::FullLtoLast, "full-link-time-optimization-last", "nsan"),
    ];
    assert_eq!(points.map(|(point, ..)| point), ExtensionPoint::ALL);
    let mut registry = Registry::builtin();
    for (point, _, pass) in points {
        registry.extend(point, move |_| pass.to_owned());
    }
    let args = points.map(|(_, option, pass)| format!("-passes-ep-{option}={pass}"));
    assert_same_pipelines(&registry, &args.each_ref().map(String::as_str));
}

#[test]
fn adaptors_are_implied_as_in_llvm() {
    let registry = Registry::builtin();
    for passes in [
        "sroa,gvn<no-pre>,indvars,loop-flatten",
        "licm,indvars",
        "inline,gvn,indvars",
        "globalopt,gvn,sccp,indvars,inline",
        "devirt<2>(inline,function<no-rerun>(dce))",
        "require<aa>,require<domtree>,invalidate<all>,verify,print<da><normalized-results>",
        "function(function(guard-widening),loop-mssa(guard-widening,require<iv-users>))",
        "loop(loop(indvars)),dce",
        "function-simplification<O3>",
    ] {
        let print =
            |passes: &str| text("opt-22", &["-passes", passes, "-print-pipeline-passes", "-disable-output"], "");
        assert_eq!(print(&llvms_share(&Pipeline::parse(passes, &registry).unwrap())), print(passes), "{passes}");
    }
}

#[test]
fn the_table_has_each_name_that_llvm_lists() {
    let mut listed = BTreeSet::new();
    let mut heading = String::new();
    for line in text("opt-22", &["--print-passes"], "").lines() {
        match line.strip_prefix("  ") {
            None => heading = line.to_lowercase().replace(" with params", "").replace("loopnest", "loop-nest"),
            Some(_) if heading.starts_with("machine") => {}
            Some("invalidate<all>") => {}
            Some(entry) => {
                let is_printer = entry.starts_with("print<") || entry.starts_with("verify<");
                let name = if is_printer { entry.split_inclusive('>').next() } else { entry.split('<').next() };
                listed.insert(format!("{heading} {}", name.unwrap()));
            }
        }
    }
    let registry = Registry::builtin();
    let known = registry.llvm_names().map(|known| format!("{} {}: {}", known.unit, known.role.plural(), known.name));
    assert_eq!(known.collect::<BTreeSet<_>>(), listed);
}

#[test]
fn llvm_knows_each_targets_passes() {
    let common = Registry::builtin().llvm_names().count();
    for triple in triples() {
        let registry = surmise::for_target(&Registry::builtin(), triple, &[]);
        let own = registry.llvm_names().skip(common).filter(|known| known.role == Role::Pass);
        let nested = own.map(|known| match known.unit {
            Unit::Loop => format!("function(loop({}))", known.name),
            unit => format!("{unit}({})", known.name),
        });
        let passes = nested.chain(["verify".to_owned()]).collect::<Vec<_>>().join(",");
        // With no function to run on, this only parses.
        run("opt-22", &["-mtriple", triple, "-passes", &passes, "-disable-output"], "");
    }
}

/// What `opt` prints leaves the thresholds out, so only a run shows that they arrive.
#[test]
fn without_our_passes_each_level_gives_llvms_result() {
    let source = include_str!("inputs/sizes.c");
    let raw = ["-x", "c", "-O2", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", "-o", "-", "-"];
    let module = text("clang-22", &raw, source);
    let mut results = BTreeSet::new();
    for level in Level::ALL {
        let passes = format!("default<O{level}>");
        let printed = text(SURMISE, &["opt", "--passes", &passes, "--print-pipeline"], "");
        let spelled = printed.trim().replace("attributor-cgscc,", "").replace("attributor,", "");
        let count = |ir: String| ir.lines().filter(|line| line.starts_with("  ")).count();
        let ours = count(text(SURMISE, &["opt", "-", "--passes", &spelled], &module));
        assert_eq!(ours, count(text("opt-22", &["-S", "-passes", &passes], &module)), "{passes}");
        results.insert(ours);
    }
    assert_eq!(results.len(), Level::ALL.len(), "the program must tell the levels apart");
}
