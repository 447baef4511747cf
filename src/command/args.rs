//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, Parser};
use surmise::codegen::{Emit, Level, RelocationModel};

/// The options that LLVM's tools spell with one dash.
const SINGLE_DASH: [&str; 9] =
    ["passes", "pass-remarks-output", "mtriple", "mcpu", "mattr", "relocation-model", "stats", "help", "version"];

/// An interprocedural optimizer for LLVM 22 IR.
#[derive(Parser)]
#[command(name = "surmise", version)]
#[command(after_help = "Exit status: 0 done, 1 bad input or failed output, 2 bad usage, 3 libLLVM missing or failed")]
pub enum Command {
    /// Optimize a module, and write it as text or bitcode
    Opt(Opt),
    /// Optimize a module, and write assembly or an object
    Compile(Compile),
    /// List the passes
    Passes,
}

#[derive(Args)]
pub struct Opt {
    /// The output: bitcode if it ends in .bc, else text; - for the standard output
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    pub output: PathBuf,
    /// Write text, whatever the name of the output
    #[arg(short = 'S')]
    pub text: bool,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct Compile {
    /// The output; - for the standard output
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// The optimization level: 0, 1, 2, 3, s or z
    #[arg(short = 'O', default_value = "2", overrides_with = "level")]
    pub level: Level,
    /// What to write: asm or obj [default: asm if OUT ends in .s, else obj]
    #[arg(long, value_name = "KIND")]
    pub emit: Option<Emit>,
    /// The same as --emit asm
    #[arg(short = 'S', conflicts_with = "emit")]
    pub assembly: bool,
    /// Target features for functions that name none, such as +avx2,-fma
    #[arg(long, alias = "mattr", value_name = "LIST", allow_hyphen_values = true)]
    pub features: Option<String>,
    /// pic, static, dynamic-no-pic, ropi, rwpi or ropi-rwpi
    #[arg(long, value_name = "MODEL", default_value = "pic")]
    pub relocation_model: RelocationModel,
    /// An option for LLVM itself; may be repeated
    #[arg(long = "llvm-arg", value_name = "ARG", allow_hyphen_values = true)]
    pub llvm_args: Vec<String>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct Common {
    /// The module, as text or bitcode; - for the standard input
    #[arg(value_name = "IN")]
    pub input: PathBuf,
    /// The passes to run, separated by commas [default: attributor; none at -O0]
    #[arg(long, value_name = "TEXT")]
    pub passes: Option<String>,
    /// Take the module as the whole program: only main, kernels and exported names are used from outside
    #[arg(long)]
    pub whole_program: bool,
    /// A name that stays visible in a whole program; may be repeated, or a list with commas
    #[arg(long = "export", value_name = "NAME", requires = "whole_program", value_delimiter = ',')]
    pub exports: Vec<String>,
    /// Write what the passes did to this file, as LLVM's YAML remarks; - for the standard output
    #[arg(long, alias = "pass-remarks-output", value_name = "FILE")]
    pub remarks: Option<PathBuf>,
    /// The target, in place of the module's
    #[arg(long, alias = "mtriple", value_name = "TRIPLE")]
    pub target: Option<String>,
    /// The processor for functions that name none
    #[arg(long, alias = "mcpu")]
    pub cpu: Option<String>,
    /// How many threads to use [default: one for each core, fewer for a small input]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
    /// Print the time and the work of each phase on the standard error
    #[arg(long)]
    pub stats: bool,
    /// libLLVM 22, or its folder [default: $SURMISE_LLVM, else the Rust toolchain's, else the system's]
    #[arg(long, value_name = "PATH")]
    pub llvm: Option<PathBuf>,
}

/// Reads the command line. On bad usage, or when asked for help, it prints and exits.
pub fn parse() -> Command {
    let mut args: Vec<OsString> = std::env::args_os().collect();
    for index in 1..args.len() {
        if args[index] == "--" {
            break;
        }
        let option = args[index].to_str().and_then(|arg| arg.strip_prefix('-')?.split('=').next());
        if option.is_some_and(|option| SINGLE_DASH.contains(&option)) && args[index - 1] != "--llvm-arg" {
            args[index] = ["-".as_ref(), args[index].as_os_str()].into_iter().collect();
        }
    }
    Command::parse_from(args)
}
