//! `surmise compile`

use std::mem::ManuallyDrop;
use std::path::PathBuf;

use super::common::{Common, DEFAULT_PASSES, write_bytes};
use super::failure::Failure;
use crate::Driver;
use crate::codegen::{self, Emit, Job, Level, RelocationModel};
use crate::ipo::Registry;

#[derive(clap::Args)]
pub struct Args {
    /// The output; - for the standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The optimization level: 0, 1, 2, 3, s or z
    #[arg(short = 'O', default_value = "2", overrides_with = "level")]
    level: Level,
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
    /// An option for LLVM itself; may be repeated
    #[arg(long = "llvm-arg", value_name = "ARG", allow_hyphen_values = true)]
    llvm_args: Vec<String>,
    #[command(flatten)]
    common: Common,
}

pub fn run(args: &Args, registry: &Registry) -> Result<(), Failure> {
    args.common.drive(args.llvm_args.clone(), |driver| compile(driver, args, registry))
}

fn compile(driver: &mut Driver, args: &Args, registry: &Registry) -> Result<(), Failure> {
    let common = &args.common;
    let default_passes = if args.level == Level::O0 { "" } else { DEFAULT_PASSES };
    let pipeline = common.pipeline(default_passes, registry)?;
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
    let source = common.open_input(driver)?;
    let mut module = ManuallyDrop::new(driver.load_for_target(source, &options)?);
    pipeline.run_verified(&mut module, &mut driver.cx)?;
    let code = driver.convert(&module, compiler, "codegen")?;
    write_bytes(driver, &code, &args.output)
}
