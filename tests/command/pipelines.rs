//! Pipelines with LLVM's passes in them, the options that watch them, and several inputs.

use surmise::ipo::{Context, Deduce, Pass, PassError, Pipeline, Registry, Stage};
use surmise::ir::Module;

use crate::folder::{EXAMPLE_PRINTS, Folder, assert_has, assert_lacks};

const TWO_LOADS: &str = "define i32 @f(ptr noalias %p, ptr %q) {
    %a = load i32, ptr %p
    store i32 0, ptr %q
    %b = load i32, ptr %p
    %c = sub i32 %a, %b
    ret i32 %c
}";

#[test]
fn each_standard_pipeline_gives_a_program_that_runs() {
    let folder = Folder::new();
    for level in ["0", "1", "2", "3", "s", "z"] {
        let script =
            format!("surmise opt in.ll -O{level} --verify-each -o out.bc; surmise compile out.bc -O0 -o out.o");
        assert_eq!(folder.run(&format!("{script}; cc out.o; ./a.out")), EXAMPLE_PRINTS, "{level}");
    }
    for link in ["lto", "thinlto"] {
        folder.run(&format!("surmise opt in.ll --passes '{link}-pre-link<O2>' -o part.bc"));
        let script =
            format!("surmise compile part.bc --whole-program --passes '{link}<O2>' -o out.o; cc out.o; ./a.out");
        assert_eq!(folder.run(&script), EXAMPLE_PRINTS, "{link}");
    }
}

#[test]
fn each_side_of_the_bridge_sees_the_others_work() {
    let folder = Folder::with(
        "define internal i32 @peek(ptr %p) { %v = load i32, ptr %p ret i32 %v }
         define i32 @f(ptr %p) {
             %a = call i32 @peek(ptr %p)
             %b = call i32 @peek(ptr %p)
             %c = sub i32 %a, %b
             ret i32 %c
         }",
    );
    assert_lacks(&folder.run("surmise opt in.ll --passes gvn,attributor-light"), "ret i32 0");
    assert_has(&folder.run("surmise opt in.ll --passes attributor-light,gvn"), "ret i32 0");
    assert_has(&folder.run("surmise opt in.ll --passes attributor-light,gvn,attributor"), "memory(none)");
}

#[test]
fn llvms_passes_ask_the_alias_analyses_that_are_named() {
    let folder = Folder::with(TWO_LOADS);
    assert_has(&folder.run("surmise opt in.ll --passes gvn"), "ret i32 0");
    assert_has(&folder.run("surmise opt in.ll --passes gvn -aa-pipeline=tbaa,basic-aa"), "ret i32 0");
    assert_lacks(&folder.run("surmise opt in.ll --passes gvn -aa-pipeline=tbaa"), "ret i32 0");
    assert_has(&folder.fail(2, "surmise opt in.ll --aa-pipeline tbaa,basic"), "--aa-pipeline:1:6: unknown alias");
}

#[test]
fn a_printed_pipeline_does_the_same() {
    let folder = Folder::new();
    let printed = folder.run("surmise opt in.ll -Oz --whole-program --print-pipeline");
    assert!(printed.starts_with("internalize,") && printed.contains("inline<threshold=5>"), "{printed}");
    let again = folder.run(&format!("surmise opt in.ll --passes '{printed}'"));
    assert_eq!(again, folder.run("surmise opt in.ll -Oz --whole-program"));
}

#[test]
fn a_whole_program_gets_other_thresholds_at_o2() {
    let printed = |args: &str| Folder::new().run(&format!("surmise compile --print-pipeline {args}"));
    assert_has(&printed("--whole-program"), "locally-hot-threshold");
    assert_lacks(&printed("-O2"), "threshold");
    assert_lacks(&printed("--whole-program -O1"), "threshold");
}

#[test]
fn compile_follows_passes_of_ours_alone_with_llvms_pipeline() {
    let printed = |args: &str| Folder::new().run(&format!("surmise compile -o out.o --print-pipeline {args}"));
    assert_eq!(printed("-O1 --passes attributor-light"), "attributor-light,llvm::default<O1>\n");
    assert_eq!(printed("-O1 --passes attributor-light,gvn"), "attributor-light,function(gvn)\n");
}

#[test]
fn a_targets_passes_are_for_its_modules() {
    let folder = Folder::with("target triple = \"amdgcn-amd-amdhsa\" define void @f() { ret void }");
    assert_has(&folder.run("surmise opt in.ll -O2 --print-pipeline"), "amdgpu-simplifylib");
    assert_lacks(&folder.run("surmise opt -O2 --print-pipeline"), "amdgpu");
    assert_has(&folder.run("surmise opt in.ll --passes amdgpu-attributor"), "amdgpu-no-workitem-id-x");
    let refused = folder.fail(2, "surmise opt in.ll --passes verify,hexagon-vlcr");
    assert_has(&refused, "--passes:1:8: pass 'hexagon-vlcr' is only for Hexagon modules");
    // LLVM builds this target's pipeline.
    assert_eq!(folder.run("surmise opt -O2 --target bpfel --print-pipeline"), "attributor,llvm::default<O2>\n");
}

#[test]
fn a_registered_name_replaces_a_targets_pass() {
    let mut registry = Registry::builtin();
    let ends_in = |registry: &Registry| {
        let pipeline =
            Pipeline::parse("default<O2>", &surmise::for_target(registry, "amdgcn-amd-amdhsa", &[])).unwrap();
        let Some(Stage::Llvm(last)) = pipeline.stages().last() else { panic!("{pipeline}") };
        (last.passes().contains("amdgpu-attributor"), pipeline.to_string().contains("amdgpu-attributor"))
    };
    assert_eq!(ends_in(&registry), (true, true));
    registry.register(Deduce::new("amdgpu-attributor", "Deduce nothing", Default::default()));
    assert_eq!(ends_in(&registry), (false, true));
}

#[test]
fn dumps_come_in_the_order_of_the_passes() {
    let folder = Folder::with(TWO_LOADS);
    let passes = "surmise opt in.ll -o out.ll --passes attributor-light,gvn,verify,attributor";
    let dumps = folder.fail(0, &format!("{passes} --print-before attributor-light,gvn -print-after=gvn,attributor"));
    let headings = dumps.lines().filter_map(|line| line.strip_prefix("; *** IR Dump ")?.split(" on ").next());
    let expected = ["Before attributor-light", "Before GVNPass", "After GVNPass", "After attributor"];
    assert_eq!(headings.collect::<Vec<_>>(), expected);
    assert_eq!(dumps.matches("ret i32 0").count(), 2, "{dumps}");
    assert_has(&folder.fail(0, &format!("{passes} --print-after-all")), "After verify");
    assert_has(&folder.fail(2, &format!("{passes} --print-after gvm")), "unknown pass 'gvm'; did you mean 'gvn'");
}

#[test]
fn passes_are_timed_on_both_sides() {
    let times = Folder::with(TWO_LOADS).fail(0, "surmise opt in.ll -o out.ll --passes attributor,gvn --time-passes");
    for row in ["GVNPass", "\nattributor ", "\nLLVM: gvn "] {
        assert_has(&times, row);
    }
}

#[test]
fn verify_each_names_the_pass_that_broke_the_module() {
    struct Break;
    impl Pass for Break {
        fn name(&self) -> &str {
            "break"
        }
        fn description(&self) -> &str {
            "Take a body from a function that must have one"
        }
        fn run(&self, module: &mut Module, _: &mut Context) -> Result<(), PassError> {
            module.functions.values_mut().for_each(|function| function.body = None);
            Ok(())
        }
    }
    let mut registry = Registry::builtin();
    registry.register(Break);
    for verify_each in [false, true] {
        let mut driver = surmise::Driver::default();
        driver.cx.watch.verify_each = verify_each;
        let mut module = driver.load_bytes("in", b"define internal void @f() { ret void }").unwrap();
        let error = driver.run(&Pipeline::parse("break,verify", &registry).unwrap(), &mut module).unwrap_err();
        assert_has(&error.to_string(), if verify_each { "pass 'break' failed" } else { "pass 'verify' failed" });
    }
    let script = "surmise opt in.ll --passes 'function(trigger-verifier-error)' --verify-each";
    assert_has(&Folder::with(TWO_LOADS).fail(3, script), "TriggerVerifierErrorPass");
}

#[test]
fn options_that_do_not_go_together_are_refused() {
    let folder = Folder::new();
    assert_has(&folder.fail(2, "surmise opt in.ll -O2 --passes gvn"), "put 'default<O2>' among the passes");
    assert_has(&folder.fail(2, "surmise opt in.ll --profile-generate"), "needs a level such as -O2");
    assert_has(&folder.fail(1, "surmise opt in.ll -O2 --profile-use absent"), "cannot read absent");
    assert_has(&folder.fail(3, "surmise opt in.ll -O2 --profile-use in.ll"), "in.ll");
    assert_has(&folder.fail(2, "surmise opt in.ll --passes 'instcombine<max-iterations=x>'"), "max-iterations");
    assert_has(&folder.run("surmise opt in.ll -O2 --profile-generate"), "@__profc_main");
}

#[test]
fn the_listing_has_every_kind_of_name() {
    let listing = Folder::new().run("surmise passes");
    for line in ["\nbody-index ", "\nthinlto<On> ", "\nrepeat<N>(", "\nllvm::attributor\n", "\nsroa<", "\namdgpu-aa\n"]
    {
        assert_has(&listing, line);
    }
}

mod linking {
    use super::*;

    fn parts() -> Folder {
        let folder = Folder::with(
            "declare i32 @seven()
             define internal i32 @own() { ret i32 30 }
             define i32 @main() { %a = call i32 @seven() %b = call i32 @own() %c = add i32 %a, %b ret i32 %c }",
        );
        folder.write(
            "b.ll",
            "define internal i32 @own() { ret i32 7 } define i32 @seven() { %a = call i32 @own() ret i32 %a }",
        );
        folder
    }

    #[test]
    fn text_and_bitcode_become_one_module() {
        let folder = parts();
        let script = "surmise opt b.ll --passes= -o b.bc; surmise opt - b.bc --whole-program <in.ll";
        let text = folder.run(script);
        assert!(text.contains("ret i32 37") && !text.contains("@seven"), "{text}");
        assert_eq!(folder.run("surmise compile in.ll b.ll -O0 -o out.o; cc out.o; ./a.out || echo $?"), "37\n");
    }

    #[test]
    fn a_bad_input_is_named_and_the_output_stays() {
        let folder = parts();
        folder.write("out.ll", "old");
        folder.write("bad.ll", "\n  oops");
        folder.write("bad.bc", b"BC\xC0\xDE....");
        assert_has(&folder.fail(1, "surmise opt in.ll bad.ll b.ll -o out.ll"), "bad.ll:2:3: ");
        assert_has(&folder.fail(1, "surmise opt in.ll bad.bc -o out.ll"), "bad.bc: invalid bitcode");
        assert_has(&folder.fail(1, "surmise opt in.ll absent.ll -o out.ll"), "cannot read absent.ll");
        assert_has(&folder.fail(1, "surmise opt in.ll b.ll b.ll -o out.ll"), "'seven': symbol multiply defined");
        assert_eq!(folder.text("out.ll"), "old");
    }
}
