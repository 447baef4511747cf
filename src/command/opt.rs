//! `surmise opt`

use std::path::PathBuf;

use super::common::{Common, destination, write_bytes};
use super::failure::Failure;
use super::pipeline::Goal;
use crate::codegen::{Compile, Product};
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
    args.common.pipeline.check_printed(registry, &[])?;
    if let (Some(level), Some(_)) = (args.common.pipeline.level, &args.common.pipeline.passes) {
        let advice = format!("put 'default<O{level}>' among the passes");
        return Err(Failure::Usage(format!("-O{level} and --passes cannot be given together; {advice}")));
    }
    args.common.drive(Goal::Ir, registry, |driver| opt(driver, args, registry))
}

fn opt(driver: &mut Driver, args: &Args, registry: &Registry) -> Result<(), Failure> {
    let common = &args.common;
    let wants_bitcode = !args.text && Format::of_path(&args.output) == Format::Bitcode;
    // Started first, so that libLLVM loads while the input is read.
    let assembler = wants_bitcode.then(|| driver.llvm.standby()).transpose()?;
    let source = common.open_input(driver)?;
    let mut module = driver.load_source(source)?;
    if let Some(triple) = &common.target {
        module.triple.clone_from(triple);
        if module.data_layout.text().is_empty() {
            module.data_layout = DataLayout::implied_by(triple);
        }
    }
    if let Some(cpu) = &common.cpu {
        set_default_cpu(&mut module, cpu);
    }
    let pipeline = common.pipeline.build(Goal::Ir, registry, &module.triple)?;
    let options = Compile { cpu: common.cpu.clone().unwrap_or_default(), ..Compile::default() };
    if let Some(standby) = assembler {
        let bitcode = driver.run_to_with(standby, &pipeline, &mut module, &options, Product::Bitcode)?;
        write_bytes(driver, &bitcode, &args.output)?;
    } else {
        driver.run_verified(&pipeline, &mut module, &options)?;
        driver.write(&module, Format::Text, &destination(&args.output))?;
    }
    common.release(module);
    Ok(())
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
