//! The information cache, and the passes' places in pipelines.

use surmise_ipo::{Pipeline, Registry, Stage};
use surmise_ir::Module;
use surmise_openmp::{Environment, Mode, OpenMp};

const FLAG: &str = r#"!llvm.module.flags = !{!0} !0 = !{i32 7, !"openmp", i32 51}"#;

fn registry() -> Registry {
    let mut registry = Registry::builtin();
    surmise_openmp::register(&mut registry);
    registry
}

fn crossings(text: &str, registry: &Registry, module: &Module) -> usize {
    let pipeline = Pipeline::parse(text, registry).unwrap().for_module(module);
    pipeline.stages().iter().filter(|stage| matches!(stage, Stage::Llvm(_))).count()
}

#[test]
fn a_module_without_openmp_crosses_the_bridge_no_more_often() {
    let (plain, parallel) = (Module::new(), surmise_ir::read(FLAG.as_bytes()).unwrap());
    for text in ["default<O2>", "lto-pre-link<O3>", "thinlto<O2>", "lto<O1>", "lto<O2>"] {
        assert_eq!(crossings(text, &registry(), &plain), crossings(text, &Registry::builtin(), &plain), "{text}");
    }
    assert_eq!(crossings("gvn,openmp-opt,gvn", &registry(), &plain), 1);
    assert_eq!(crossings("gvn,openmp-opt,gvn", &registry(), &parallel), 2);
}

#[test]
fn a_misspelled_transformation_is_refused() {
    let error = Pipeline::parse("openmp-opt<deny=merge-region>", &registry()).unwrap_err();
    assert!(error.message.contains("did you mean 'merge-regions'"), "{}", error.message);
}

#[test]
fn a_kernel_has_an_environment_of_its_own() {
    let configuration = "{ i8, i8, i8, i32, i32, i32, i32 }";
    let variable = |name: &str, mode: u8| {
        let fields = format!("i8 1, i8 0, i8 {mode}, i32 1, i32 128, i32 -1, i32 -1");
        format!("@{name} = constant {{ {configuration} }} {{ {configuration} {{ {fields} }} }}\n")
    };
    let kernel = |name: &str, environment: &str| {
        format!(
            "define ptx_kernel void @{name}() {{ call i32 @__kmpc_target_init(ptr @{environment}, ptr null) ret void }}\n"
        )
    };
    let variables = [variable("own", 1), variable("shared", 1), variable("odd", 9)];
    let kernels = [kernel("good", "own"), kernel("twin1", "shared"), kernel("twin2", "shared"), kernel("bad", "odd")];
    let text = variables.concat() + &kernels.concat() + "declare i32 @__kmpc_target_init(ptr, ptr)";
    let mut module = surmise_ir::read(text.as_bytes()).unwrap();

    let openmp = OpenMp::new(&module);
    let [kernel] = openmp.kernels() else { panic!("{:?}", openmp.kernels()) };
    assert_eq!((module.name(kernel.func), kernel.environment.threads), (&b"good"[..], [1, 128]));
    let changed = Environment { mode: Mode::MadeSpmd, uses_generic_state_machine: false, ..kernel.environment };
    changed.write(&mut module, kernel.variable);
    assert_eq!(Environment::read(&module, kernel.variable), Some(changed));
}
