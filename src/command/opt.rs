//! `surmise opt`

use std::mem::ManuallyDrop;
use std::path::PathBuf;

use super::common::{Common, DEFAULT_PASSES, destination, write_bytes};
use super::failure::Failure;
use crate::codegen::Job;
use crate::ipo::Registry;
use crate::ir::{DataLayout, Module, Slot};
use crate::{Driver, Format};

#[derive(clap::Args)]
pub struct Args {
    /// The output: bitcode if it ends in .bc, else text; - for the standard output
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    /// Write text, whatever the name of the output
    #[arg(short = 'S')]
    text: bool,
    #[command(flatten)]
    common: Common,
}

pub fn run(args: &Args, registry: &Registry) -> Result<(), Failure> {
    args.common.drive(Vec::new(), |driver| opt(driver, args, registry))
}

fn opt(driver: &mut Driver, args: &Args, registry: &Registry) -> Result<(), Failure> {
    let common = &args.common;
    let pipeline = common.pipeline(DEFAULT_PASSES, registry)?;
    let wants_bitcode = !args.text && Format::of_path(&args.output) == Format::Bitcode;
    // Started first, so that libLLVM loads while the passes run.
    let assembler = wants_bitcode.then(|| driver.llvm.start(&Job::Assemble)).transpose()?;
    let source = common.open_input(driver)?;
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

/// Gives each function that names no processor this one, as `opt -mcpu` does.
fn set_default_cpu(module: &mut Module, cpu: &str) {
    let (key, value) = (module.symbol("target-cpu"), module.symbol(cpu));
    let unset = |&func: &_| module.func_attrs(func, Slot::Function).string(module, "target-cpu").is_none();
    for func in module.bodies().map(|(func, _)| func).filter(unset).collect::<Vec<_>>() {
        let attrs = module[func].attrs;
        module[func].attrs = module.change_attrs(attrs, Slot::Function, |attrs| attrs.set_string(module, key, value));
    }
}
