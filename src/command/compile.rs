//! `surmise compile`

use std::path::PathBuf;

use super::common::{Common, write_bytes};
use super::failure::Failure;
use crate::Driver;
use crate::codegen::{self, Emit, Product, RelocationModel};
use crate::ipo::Registry;

const DEFAULT_PASSES: &str = "default<O2>";

#[derive(clap::Args)]
pub struct Args {
    /// The output; - for the standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// What to write: asm or obj [default: asm if OUT ends in .s, else obj]
    #[arg(long, value_name = "KIND")]
    emit: Option<Emit>,
    /// The same as --emit asm
    #[arg(short = 'S', conflicts_with = "emit")]
    assembly: bool,
    /// Target features for functions that name none, such as +avx2,-fma
    #[arg(long, alias = "mattr", value_name = "LIST", allow_hyphen_values = true)]
    features: Option<String>,
    /// pic, static, dynamic-no-pic, ropi, rwpi or ropi-rwpi
    #[arg(long, value_name = "MODEL", default_value = "pic")]
    relocation_model: RelocationModel,
    #[command(flatten)]
    common: Common,
}

pub fn run(args: &Args, registry: &Registry) -> Result<(), Failure> {
    args.common.drive(DEFAULT_PASSES, registry, |driver| compile(driver, args, registry))
}

fn compile(driver: &mut Driver, args: &Args, registry: &Registry) -> Result<(), Failure> {
    let common = &args.common;
    let wants_assembly = args.assembly || args.output.extension().is_some_and(|extension| extension == "s");
    let options = codegen::Compile {
        level: common.pipeline.level.unwrap_or_default(),
        emit: args.emit.unwrap_or(if wants_assembly { Emit::Assembly } else { Emit::Object }),
        triple: common.target.clone().unwrap_or_default(),
        cpu: common.cpu.clone().unwrap_or_default(),
        features: args.features.clone().unwrap_or_default(),
        relocation_model: args.relocation_model,
    };
    let standby = driver.llvm.standby()?;
    let source = common.open_input(driver)?;
    let mut module = driver.load_for_target(source, &options)?;
    let pipeline = common.pipeline.build(DEFAULT_PASSES, registry, &module.triple)?;
    let code = driver.run_to_with(standby, &pipeline, &mut module, &options, Product::Code)?;
    common.release(module);
    write_bytes(driver, &code, &args.output)
}
