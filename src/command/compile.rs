//! `surmise compile`

use std::num::NonZero;
use std::path::{Path, PathBuf};

use super::back_end::{self, BackEndArgs};
use super::common::{Common, write_bytes};
use super::failure::Failure;
use super::pipeline::Goal;
use crate::Driver;
use crate::codegen::{Compile, Emit, Product, RelocationModel, TargetConfig};
use crate::ipo::Registry;

#[derive(clap::Args)]
#[command(mut_arg("inputs", |inputs| inputs.required_unless_present("list_backend_passes")))]
pub struct Args {
    /// The output; - for the standard output
    #[arg(short, long, value_name = "OUT", required_unless_present_any = ["print_pipeline", "list_backend_passes"])]
    output: Option<PathBuf>,
    /// What to write: asm or obj [default: asm if OUT ends in .s or the target has no objects, else obj]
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
    #[command(flatten)]
    back_end: BackEndArgs,
}

pub fn run(args: &Args, registry: &Registry) -> Result<(), Failure> {
    let common = &args.common;
    if args.back_end.list_backend_passes {
        return back_end::list(&common.driver().llvm, &Compile { triple: common.triple()?, ..args.options() });
    }
    common.drive(Goal::Code, registry, |driver| compile(driver, args, registry))
}

fn compile(driver: &mut Driver, args: &Args, registry: &Registry) -> Result<(), Failure> {
    let (common, output) = (&args.common, args.output.as_deref().expect("clap requires an output"));
    let standby = driver.llvm.standby()?;
    let source = common.open_input(driver)?;
    let mut module = driver.load_for_target(source, &args.options())?;
    let emit = args.emit_for(output, TargetConfig::of(&module.triple))?;
    let options = Compile { emit, triple: module.triple.clone(), ..args.options() };
    back_end::check(&driver.llvm, &options, &common.pipeline, registry)?;
    let pipeline = common.pipeline.build(Goal::Code, registry, &module.triple)?;
    let code = driver.run_to_with(standby, &pipeline, &mut module, &options, Product::Code)?;
    common.release(module);
    write_bytes(driver, &code, output)
}

impl Args {
    /// All but the kind of output, which depends on the module's target.
    fn options(&self) -> Compile {
        let common = &self.common;
        Compile {
            level: common.pipeline.level.unwrap_or_default(),
            emit: Emit::default(),
            triple: common.target.clone().unwrap_or_default(),
            cpu: common.cpu.clone().unwrap_or_default(),
            features: self.features.clone().unwrap_or_default(),
            relocation_model: self.relocation_model,
            stop_after: self.back_end.stop_after.clone(),
            threads: common.jobs.and_then(|jobs| NonZero::new(jobs.into())),
        }
    }

    fn emit_for(&self, output: &Path, config: &TargetConfig) -> Result<Emit, Failure> {
        let wants_assembly = self.assembly || output.extension().is_some_and(|extension| extension == "s");
        let (usual, extension) = config.outputs[0];
        match self.emit.or(wants_assembly.then_some(Emit::Assembly)).unwrap_or(usual) {
            emit if config.outputs.iter().any(|&(kind, _)| kind == emit) => Ok(emit),
            emit => Err(Failure::Usage(format!("--emit {emit}: {} has only {usual} (.{extension})", config.name))),
        }
    }
}
