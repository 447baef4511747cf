//! The front door and the bridge, as a library.

use surmise::codegen::{self, Compile, Emit, Job, Llvm};
use surmise::ipo::{Context, Pass, PassError, Pipeline, Registry};
use surmise::ir::Module;
use surmise::{Driver, Error};

use crate::folder::{EXAMPLE, Folder, SURMISE, assert_has};

fn llvm() -> Llvm {
    Llvm { worker: Some(SURMISE.into()), ..Llvm::default() }
}

#[test]
fn a_module_is_saved_by_extension_and_loaded_by_content() {
    let folder = Folder::new();
    let mut driver = Driver { llvm: llvm(), ..Driver::default() };
    let module = surmise::load(folder.path("in.ll")).unwrap();
    driver.save(&module, folder.path("out.bc")).unwrap();
    assert!(codegen::is_bitcode(&folder.bytes("out.bc")));
    let module = driver.load_bytes("copy", &folder.bytes("out.bc")).unwrap();
    surmise::save(&module, folder.path("out.ll")).unwrap();
    assert_has(&folder.text("out.ll"), "define i32 @main()");
    let assembly = driver.compile(&module, &Compile { emit: Emit::Assembly, ..Compile::default() }).unwrap();
    assert_has(&String::from_utf8(assembly).unwrap(), "main:");
}

#[test]
fn errors_are_typed() {
    let folder = Folder::with("\n  oops");
    let Err(Error::Invalid(mistake)) = surmise::load(folder.path("in.ll")) else { panic!("it must be invalid") };
    assert_eq!((mistake.line, mistake.column), (2, 3));
    assert!(matches!(surmise::load(folder.path("absent")), Err(Error::Read { .. })));
    // This program never called `worker_main`, so it must not be started as a worker.
    assert!(matches!(surmise::save(&Module::new(), folder.path("out.bc")), Err(Error::Llvm(codegen::Error::NoWorker))));
    let absent = Llvm { worker: Some(folder.path("absent")), ..llvm() };
    assert!(matches!(absent.run(&Job::Assemble, b""), Err(codegen::Error::Start { .. })));
}

#[test]
fn the_bridge_compiles_bitcode_and_tells_bad_bitcode_from_other_failures() {
    let (llvm, compile) = (llvm(), Job::Compile(Compile::default()));
    let bitcode = llvm.run(&Job::Assemble, EXAMPLE.as_bytes()).unwrap().bytes;
    assert_eq!(llvm.run(&compile, &bitcode).unwrap().bytes, llvm.run(&compile, EXAMPLE.as_bytes()).unwrap().bytes);
    assert!(matches!(llvm.run(&compile, &bitcode[..64]), Err(codegen::Error::BadBitcode(_))));
    let elsewhere = Job::Compile(Compile { triple: "z80".into(), ..Compile::default() });
    assert!(matches!(llvm.run(&elsewhere, &bitcode), Err(codegen::Error::Failed(_))));
    let invalid = b"define i32 @f() { %a = add i32 %a, 1 ret i32 %a }";
    assert!(matches!(llvm.run(&compile, invalid), Err(codegen::Error::Failed(_))));
}

/// Takes the body from an internal function, which leaves the module invalid.
struct Break;

impl Pass for Break {
    fn name(&self) -> &str {
        "break"
    }

    fn description(&self) -> &str {
        "Leave the module invalid"
    }

    fn run(&self, module: &mut Module, _: &mut Context) -> Result<(), PassError> {
        let func = module.func("trace").unwrap();
        module[func].body = None;
        Ok(())
    }
}

#[test]
fn verify_is_skipped_only_while_nothing_has_changed() {
    let mut registry = Registry::builtin();
    registry.register(Break);
    let passes = |text| Pipeline::parse(text, &registry).unwrap();
    let mut driver = Driver::default();
    let mut module = driver.load_bytes("example", EXAMPLE.as_bytes()).unwrap();
    assert_eq!(passes("verify,break,verify").run_verified(&mut module, &mut driver.cx).unwrap_err().pass, "verify");
    assert!(passes("verify").run_verified(&mut module, &mut driver.cx).is_ok());
    assert!(matches!(driver.run(&passes("verify"), &mut module), Err(Error::Pass(_))));
}
