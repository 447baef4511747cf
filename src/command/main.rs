//! The `surmise` command.

mod args;
mod failure;

use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::num::NonZero;
use std::path::Path;
use std::process::ExitCode;

use surmise::codegen::{self, Emit, Job, Level, Llvm};
use surmise::ipo::{Internalize, Pipeline, Registry, Remarks};
use surmise::ir::{DataLayout, Module, Slot};
use surmise::{Destination, Diagnostic, Driver, Format, Source};

use crate::args::{Command, Common};
use crate::failure::Failure;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const DEFAULT_PASSES: &str = "attributor";
/// Less text than this is done sooner than another thread starts and warms up.
const TEXT_BYTES_PER_THREAD: usize = 64 << 10;
/// Bitcode is about this many times smaller than its text.
const BITCODE_DENSITY: usize = 5;
/// The usual size of the main thread's, so that what fits on one thread fits on all.
const STACK_BYTES: usize = 8 << 20;

fn main() -> ExitCode {
    codegen::worker_main();
    let outcome = match args::parse() {
        Command::Opt(args) => drive(&args.common, Vec::new(), |driver| opt(driver, &args)),
        Command::Compile(args) => drive(&args.common, args.llvm_args.clone(), |driver| compile(driver, &args)),
        Command::Passes => list_passes(),
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

/// Does the work with a driver, then prints what that has to tell.
fn drive(
    common: &Common,
    llvm_args: Vec<String>,
    work: impl FnOnce(&mut Driver) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let llvm = Llvm { library: common.llvm.clone(), worker: None, args: llvm_args };
    let mut driver = Driver { llvm, ..Driver::default() };
    driver.cx.times_attributes = common.stats;
    if common.remarks.is_some() {
        driver.cx.remarks = Remarks::kept();
    }
    let outcome = work(&mut driver).and_then(|()| match &common.remarks {
        Some(path) => Ok(destination(path).write(|out| out.write_all(driver.cx.remarks.to_string().as_bytes()))?),
        None => Ok(()),
    });
    if common.stats && outcome.is_ok() {
        driver.log += &driver.cx.stats.to_string();
    }
    io::stderr().write_all(driver.log.as_bytes()).ok();
    outcome
}

fn opt(driver: &mut Driver, args: &args::Opt) -> Result<(), Failure> {
    let common = &args.common;
    let pipeline = pipeline_of(common, DEFAULT_PASSES)?;
    let wants_bitcode = !args.text && Format::of_path(&args.output) == Format::Bitcode;
    // Started first, so that libLLVM loads while the passes run.
    let assembler = wants_bitcode.then(|| driver.llvm.start(&Job::Assemble)).transpose()?;
    let source = open_input(driver, common)?;
    // The process is about to end, which frees the module much sooner than its destructor would.
    let mut module = ManuallyDrop::new(driver.load_source(source)?);
    if let Some(triple) = &common.target {
        module.triple.clone_from(triple);
        if module.data_layout.text().is_empty() {
            module.data_layout = DataLayout::implied_by(triple);
        }
    }
    if let Some(cpu) = &common.cpu {
        set_default_cpu(&mut module, cpu);
    }
    pipeline.run_verified(&mut module, &mut driver.cx)?;
    match assembler {
        Some(assembler) => {
            let bitcode = driver.convert(&module, assembler, "assemble")?;
            write_bytes(driver, &bitcode, &args.output)
        }
        None => Ok(driver.write(&module, Format::Text, &destination(&args.output))?),
    }
}

fn compile(driver: &mut Driver, args: &args::Compile) -> Result<(), Failure> {
    let common = &args.common;
    let default_passes = if args.level == Level::O0 { "" } else { DEFAULT_PASSES };
    let pipeline = pipeline_of(common, default_passes)?;
    let wants_assembly = args.assembly || args.output.extension().is_some_and(|extension| extension == "s");
    let options = codegen::Compile {
        level: args.level,
        emit: args.emit.unwrap_or(if wants_assembly { Emit::Assembly } else { Emit::Object }),
        triple: common.target.clone().unwrap_or_default(),
        cpu: common.cpu.clone().unwrap_or_default(),
        features: args.features.clone().unwrap_or_default(),
        relocation_model: args.relocation_model,
    };
    let compiler = driver.llvm.start(&Job::Compile(options.clone()))?;
    let source = open_input(driver, common)?;
    let mut module = ManuallyDrop::new(driver.load_for_target(source, &options)?);
    pipeline.run_verified(&mut module, &mut driver.cx)?;
    let code = driver.convert(&module, compiler, "codegen")?;
    write_bytes(driver, &code, &args.output)
}

fn list_passes() -> Result<(), Failure> {
    let registry = Registry::builtin();
    let width = registry.passes().map(|pass| pass.name().len()).max().unwrap_or(0);
    Ok(Destination::Stdout.write(|out| {
        registry.passes().try_for_each(|pass| writeln!(out, "{:width$}  {}", pass.name(), pass.description()))
    })?)
}

fn pipeline_of(common: &Common, default_passes: &str) -> Result<Pipeline, Failure> {
    let mut pipeline = parse_passes(common.passes.as_deref().unwrap_or(default_passes))?;
    if common.whole_program {
        pipeline.push_front(Internalize { exports: common.exports.clone() });
    }
    Ok(pipeline)
}

fn parse_passes(text: &str) -> Result<Pipeline, Failure> {
    Pipeline::parse(text, &Registry::builtin()).map_err(|error| {
        let diagnostic = Diagnostic::new("--passes", text.as_bytes(), error.span.start, error.message);
        Failure::Usage(format!("{diagnostic}\n'surmise passes' lists the passes."))
    })
}

/// Reads the input, and starts as many threads as suit it.
fn open_input(driver: &mut Driver, common: &Common) -> Result<Source<'static>, Failure> {
    let path = &common.input;
    let source = driver.cx.phase("input", |_| if path == "-" { Source::stdin() } else { Source::file(path) })?;
    let density = if codegen::is_bitcode(&source.bytes) { BITCODE_DENSITY } else { 1 };
    let threads = match (common.jobs, source.bytes.len() * density / TEXT_BYTES_PER_THREAD) {
        (Some(jobs), _) => jobs.into(),
        (None, 0 | 1) => 1,
        (None, useful) => std::thread::available_parallelism().map_or(1, NonZero::get).min(useful),
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread().stack_size(STACK_BYTES);
    pool.build_global().map_err(|error| Failure::Usage(format!("surmise: cannot start {threads} threads: {error}")))?;
    Ok(source)
}

/// Gives each function that names no processor this one, as `opt -mcpu` does.
fn set_default_cpu(module: &mut Module, cpu: &str) {
    let (key, value) = (module.symbol("target-cpu"), module.symbol(cpu));
    let unset = |&func: &_| module.func_attrs(func, Slot::Function).string(module, "target-cpu").is_none();
    for func in module.bodies().map(|(func, _)| func).filter(unset).collect::<Vec<_>>() {
        let attrs = module[func].attrs;
        module[func].attrs = module.change_attrs(attrs, Slot::Function, |attrs| attrs.set_string(module, key, value));
    }
}

fn destination(path: &Path) -> Destination {
    if path == "-" { Destination::Stdout } else { Destination::Path(path.to_owned()) }
}

fn write_bytes(driver: &mut Driver, bytes: &[u8], path: &Path) -> Result<(), Failure> {
    Ok(driver.cx.phase("output", |_| destination(path).write(|out| out.write_all(bytes)))?)
}
