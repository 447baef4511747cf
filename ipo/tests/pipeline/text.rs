//! Pipeline text that names LLVM's passes: adaptors, batches and mistakes.

use surmise_ipo::{Context, ExtensionPoint, Pipeline, Profile, Registry, Stage};
use surmise_ir::Module;

use crate::Mark;

/// The pipeline's text, with a bar wherever the module crosses the bridge.
#[track_caller]
fn stages_in(registry: &Registry, text: &str) -> String {
    let pipeline = Pipeline::parse(text, registry).unwrap();
    let printed = pipeline.to_string();
    assert_eq!(Pipeline::parse(&printed, registry).unwrap().to_string(), printed, "what is printed must parse");
    let spell = |stage: &Stage| match stage {
        Stage::Ours(group) => group.to_string(),
        Stage::Llvm(batch) => format!("[{batch}]"),
    };
    pipeline.stages().iter().map(spell).collect::<Vec<_>>().join(" | ")
}

/// The text and the options that each worker gets.
fn batches(registry: &Registry, text: &str) -> Vec<String> {
    let pipeline = Pipeline::parse(text, registry).unwrap();
    let batches = pipeline.stages().iter().filter_map(|stage| match stage {
        Stage::Llvm(batch) => Some([vec![batch.passes()], batch.options()].concat().join(" ")),
        Stage::Ours(_) => None,
    });
    batches.collect()
}

#[test]
fn passes_get_their_adaptors_and_neighbours_share_a_batch() {
    for (text, stages) in [
        ("sroa,gvn", "[function(sroa,gvn)]"),
        ("globalopt,sroa,gvn", "[globalopt,function(sroa),function(gvn)]"),
        ("sroa,gvn,globalopt,inline", "[function(sroa,gvn),globalopt,cgscc(inline)]"),
        ("indvars,licm", "[function(loop-mssa(indvars,licm))]"),
        ("globalopt,loop(loop-flatten)", "[globalopt,function(loop(loop-flatten))]"),
        ("sroa,attributor,verify,gvn", "[function(sroa)] | attributor,verify | [function(gvn)]"),
        ("function(sroa,verify)", "[function(sroa,verify)]"),
        ("verify<domtree>", "[function(verify<domtree>)]"),
        ("attributor,llvm::attributor", "attributor | [llvm::attributor]"),
        ("cgscc(attributor-cgscc)", "attributor-cgscc"),
        (
            "cgscc(argpromotion,attributor-cgscc,dce)",
            "[cgscc(argpromotion)] | attributor-cgscc | [cgscc(function(dce))]",
        ),
        ("inline,attributor-cgscc", "[cgscc(inline)] | attributor-cgscc"),
        ("cgscc(inline,llvm::attributor-cgscc)", "[cgscc(inline,llvm::attributor-cgscc)]"),
        ("repeat<2>(attributor,globaldce)", "attributor | [globaldce] | attributor | [globaldce]"),
        ("function(repeat<2>(repeat<2>(dce)))", "[function(dce,dce,dce,dce)]"),
        ("require<body-index>,require<aa>", "require<body-index> | [function(require<aa>)]"),
        ("verify,invalidate<all>,globaldce,invalidate<all>", "verify,invalidate<all> | [globaldce,invalidate<all>]"),
    ] {
        assert_eq!(stages_in(&Registry::builtin(), text), stages, "{text}");
    }
}

#[test]
fn mistakes_have_a_place() {
    for (text, at, message) in [
        ("sroa,instcombin", "instcombin", "unknown pass 'instcombin'; did you mean 'instcombine'"),
        ("function(sroa,gvm)", "gvm", "unknown pass 'gvm'; did you mean 'gvn'"),
        ("print<loosp>", "print", "unknown pass 'print<loosp>'; did you mean 'print<loops>'"),
        ("defualt<O2>", "defualt", "unknown pass 'defualt'; did you mean 'default'"),
        ("llvm::check-facts", "llvm::check-facts", "unknown pass 'check-facts'"),
        ("require<domtre>", "require", "unknown analysis 'domtre'; did you mean 'domtree'"),
        ("gvn<no-per>", "gvn", "unknown parameter 'no-per'"),
        ("dce<fast>", "dce", "pass 'dce' takes no parameters"),
        ("instcombine<max-iterations>", "instcombine", "expected a value in 'max-iterations=VALUE'"),
        ("inline<threshold=high>", "inline", "expected a number from 0 to 65535 in 'threshold=N'"),
        ("default<O4>", "default", "expected a level"),
        ("default<O2;whole>", "default", "unknown parameter 'whole'; did you mean 'whole-program'"),
        ("default", "default", "expected a level"),
        ("function-simplification<O0>", "function-simplification", "there is no simplification at O0"),
        ("function", "function", "expected passes in 'function(...)'"),
        ("function<no-rerun>(dce)", "function", "'no-rerun' needs a cgscc walk around it"),
        ("repeat<0>(dce)", "repeat", "expected a count from 1 to 65535 in 'repeat<N>'"),
        ("repeat<60000>(repeat<9000>(dce))", "repeat", "the pipeline has more than 20000 passes"),
        ("function(globalopt)", "globalopt", "'globalopt' stands among module passes, and cannot run inside"),
        ("loop(gvn)", "gvn", "'gvn' stands among function passes, and cannot run inside LLVM's loop walk"),
        ("loop(attributor)", "attributor", "pass 'attributor' runs on a module, between LLVM's passes, and cannot"),
        ("cgscc(inline,attributor-cgscc)", "attributor-cgscc", "cannot run inside LLVM's inliner walk"),
        ("cgscc(devirt<2>(attributor-cgscc))", "attributor-cgscc", "cannot run inside LLVM's inliner walk"),
        ("cgscc(inline<threshold=1>,inline)", "cgscc", "each 'inline' within one adaptor needs the same parameters"),
    ] {
        let error = Pipeline::parse(text, &Registry::builtin()).unwrap_err();
        assert!(&text[error.span.clone()] == at && error.message.contains(message), "{text}: {error:?}");
    }
}

#[test]
fn a_setting_becomes_an_option_and_a_clash_starts_a_batch() {
    let registry = Registry::builtin();
    assert_eq!(
        batches(&registry, "globalopt,inline<threshold=5>,inline<only-mandatory>,inline<threshold=5>"),
        ["module(globalopt,cgscc(inline),cgscc(inline<only-mandatory>),cgscc(inline)) -inlinedefault-threshold=5"]
    );
    for other in ["inline", "inline<threshold=6>", "llvm::default<O2>"] {
        assert_eq!(batches(&registry, &format!("globalopt,inline<threshold=5>,{other}")).len(), 2, "{other}");
    }
}

#[test]
fn lasting_analyses_are_asked_for_again_after_a_crossing() {
    let last =
        |first| batches(&Registry::builtin(), &format!("{first},attributor,globalopt,verify,gvn")).pop().unwrap();
    assert_eq!(last("require<globals-aa>"), "module(require<profile-summary>,require<globals-aa>,function(gvn))");
    assert_eq!(last("require<globals-aa>,invalidate<globals-aa>"), "module(require<profile-summary>,function(gvn))");
}

#[test]
fn alias_analyses_are_checked() {
    let (mut pipeline, registry) = (Pipeline::default(), Registry::builtin());
    for (text, chosen) in [("basic-aa, tbaa", Some("basic-aa,tbaa")), ("", Some("")), ("default", None)] {
        pipeline.set_alias_analyses(text, &registry).unwrap();
        assert_eq!(pipeline.alias_analyses(), chosen);
    }
    let error = pipeline.set_alias_analyses("tbaa,basicaa", &registry).unwrap_err();
    assert_eq!(error.to_string(), "column 6: unknown alias analysis 'basicaa'; did you mean 'basic-aa'?");
}

#[test]
fn llvms_passes_need_a_driver() {
    let pipeline = Pipeline::parse("verify,gvn", &Registry::builtin()).unwrap();
    assert_eq!(pipeline.run(&mut Module::new(), &mut Context::default()).unwrap_err().pass, "gvn");
}

#[test]
fn each_built_pipeline_has_the_attributor_unless_it_is_at_o0() {
    for phase in surmise_ipo::LtoPhase::ALL {
        for level in surmise_ipo::Level::ALL {
            let stages = stages_in(&Registry::builtin(), &format!("{phase}<O{level}>"));
            assert_eq!(stages.contains("| attributor |"), level.speed() > 0, "{phase} {level}: {stages}");
        }
    }
}

#[test]
fn a_registered_name_replaces_llvms_in_the_built_pipelines() {
    let mut registry = Registry::builtin();
    let stock = stages_in(&registry, "default<O2>");
    assert!(stock.contains("openmp-opt] | attributor |") && stock.contains(",openmp-opt-cgscc,function<"), "{stock}");
    registry.register(Mark("openmp-opt"));
    registry.register(Mark("openmp-opt-cgscc"));
    let own = stages_in(&registry, "default<O2>");
    assert!(own.contains("| openmp-opt,attributor |"), "{own}");
    assert!(own.contains("| openmp-opt-cgscc | [require<globals-aa>"), "{own}");
    assert!(own.contains("| attributor-cgscc,openmp-opt-cgscc |"), "{own}");
    assert!(stages_in(&registry, "lto<O2>").contains("| openmp-opt-cgscc |"));
}

#[test]
fn our_passes_go_only_at_the_extension_points_for_modules() {
    for &point in ExtensionPoint::ALL {
        let mut registry = Registry::builtin();
        registry.register(Mark("mine"));
        registry.extend(point, |_| "mine".to_owned());
        match Pipeline::parse("verify,default<O2>,lto<O2>", &registry) {
            Ok(pipeline) => {
                assert!(point.unit().name() == "module" && pipeline.to_string().contains("mine"), "{point}")
            }
            Err(error) => {
                assert_ne!(point.unit().name(), "module", "{error}");
                assert!(error.to_string().starts_with("column 8: in 'default<O2>': pass 'mine' runs on a module"));
            }
        }
    }
}

#[test]
fn an_extension_can_neither_leave_its_place_nor_recurse() {
    for (text, message) in [
        ("dce),function(dce", "at the extension point peephole: column 4: expected ','"),
        ("function-simplification<O1>", "an extension point cannot hold 'function-simplification'"),
    ] {
        let mut registry = Registry::builtin();
        registry.extend(ExtensionPoint::Peephole, move |_| text.to_owned());
        let error = Pipeline::parse("default<O1>", &registry).unwrap_err();
        assert!(error.message.contains(message), "{error}");
    }
}

#[test]
fn counting_and_using_a_profile_see_the_same_code() {
    let mut registry = Registry::builtin();
    let mut up_to = |profile, pass| {
        registry.profile = profile;
        let text = Pipeline::parse("default<O2>", &registry).unwrap().to_string();
        text.split_once(pass).unwrap().0.to_owned()
    };
    assert_eq!(up_to(Profile::Generate, "pgo-instr-gen"), up_to(Profile::Use("a;b".into()), "pgo-instr-use"));
    assert_eq!(batches(&registry, "pgo-instr-use"), ["module(pgo-instr-use) -pgo-test-profile-file=a;b"]);
}
