//! The `surmise` command, as a library: a crate with passes or attributes of its own ships all subcommands with them.

mod attributes;
mod back_end;
mod bisect;
mod common;
mod compile;
mod explain;
mod failure;
mod graph;
mod inquiry;
mod opt;
mod passes;
mod pipeline;
mod progress;
mod targets;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};
/// The allocator that the `surmise` command names as its `#[global_allocator]`.
pub use mimalloc::MiMalloc as Allocator;

use self::failure::Failure;
use crate::codegen;
use crate::ipo::Registry;

/// The options that LLVM's tools spell with one dash.
const SINGLE_DASH: &[&str] = &[
    "aa-pipeline",
    "opt-bisect-limit",
    "print-after",
    "print-after-all",
    "print-before",
    "print-before-all",
    "print-pipeline-passes",
    "stop-after",
    "time-passes",
    "verify-each",
    "passes",
    "pass-remarks-output",
    "mtriple",
    "mcpu",
    "mattr",
    "relocation-model",
    "stats",
    "help",
    "version",
];

/// An interprocedural optimizer for LLVM 22 IR.
#[derive(Parser)]
#[command(after_help = "Exit status: 0 done, 1 bad input or failed output, 2 bad usage, 3 libLLVM missing or failed")]
enum Subcommand {
    /// Optimize a module, and write it as text or bitcode
    Opt(opt::Args),
    /// Optimize a module, and write assembly or an object
    Compile(compile::Args),
    /// Tell why facts of a function hold, or what stands in their way
    Explain(explain::Args),
    /// Draw which facts rest on which, or the call graph
    Graph(graph::Args),
    /// List the passes
    Passes,
    /// Show the config of each target
    Targets(targets::Args),
    /// List the attributes and rewrites
    Attributes,
}

impl Subcommand {
    fn run(&self, registry: &Registry) -> Result<(), Failure> {
        match self {
            Self::Opt(args) => opt::run(args, registry),
            Self::Compile(args) => compile::run(args, registry),
            Self::Explain(args) => explain::run(args, registry),
            Self::Graph(args) => graph::run(args, registry),
            Self::Passes => passes::run(registry),
            Self::Targets(args) => targets::run(args),
            Self::Attributes => attributes::run(registry),
        }
    }
}

/// A program with every subcommand of `surmise`, over the passes and attributes of a [`Registry`].
///
/// ```no_run
/// use surmise::command::Command;
///
/// fn main() -> std::process::ExitCode {
///     let mut command = Command { name: "my-opt", version: "1.0", ..Command::default() };
///     command.registry.register(surmise::ipo::Verify);
///     command.main()
/// }
/// ```
#[derive(Clone)]
pub struct Command {
    /// What help and messages call the program.
    pub name: &'static str,
    /// What `--version` prints after the name.
    pub version: &'static str,
    /// What `--passes` may name. Its [attributes](Registry::plan) are those that the subcommands know.
    pub registry: Registry,
}

impl Default for Command {
    /// The `surmise` command itself.
    fn default() -> Self {
        Self { name: "surmise", version: env!("CARGO_PKG_VERSION"), registry: crate::registry() }
    }
}

impl Command {
    /// Does what the command line of this process says, and gives the exit status.
    ///
    /// It stands for the whole of `main`: it serves as the [libLLVM worker](codegen::worker_main) when the process is
    /// started as one, sets up the global `rayon` pool, and exits on bad usage or after printing help.
    pub fn main(&self) -> ExitCode {
        codegen::worker_main();
        let parser = Subcommand::command().name(self.name).version(self.version);
        let matches = parser.get_matches_from(arguments());
        let subcommand = Subcommand::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        subcommand.run(&self.registry).map_or_else(|failure| failure.report(self.name), |()| ExitCode::SUCCESS)
    }
}

/// The command line, with two dashes where LLVM's spelling has one.
fn arguments() -> Vec<OsString> {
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
    args
}
