//! The options and steps that subcommands share.

use std::io::{self, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};

use super::failure::Failure;
use crate::codegen::{self, Llvm};
use crate::ipo::{Internalize, Pipeline, Registry, Remarks};
use crate::{Destination, Diagnostic, Driver, Source};

pub const DEFAULT_PASSES: &str = "attributor";
/// Less text than this is done sooner than another thread starts and warms up.
const TEXT_BYTES_PER_THREAD: usize = 64 << 10;
/// Bitcode is about this many times smaller than its text.
const BITCODE_DENSITY: usize = 5;
/// The usual size of the main thread's, so that what fits on one thread fits on all.
const STACK_BYTES: usize = 8 << 20;

#[derive(clap::Args)]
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

impl Common {
    /// Does the work with a driver, then prints what that has to tell.
    pub fn drive(
        &self,
        llvm_args: Vec<String>,
        work: impl FnOnce(&mut Driver) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let llvm = Llvm { library: self.llvm.clone(), worker: None, args: llvm_args };
        let mut driver = Driver { llvm, ..Driver::default() };
        driver.cx.times_attributes = self.stats;
        if self.remarks.is_some() {
            driver.cx.remarks = Remarks::kept();
        }
        let outcome = work(&mut driver).and_then(|()| match &self.remarks {
            Some(path) => Ok(destination(path).write(|out| out.write_all(driver.cx.remarks.to_string().as_bytes()))?),
            None => Ok(()),
        });
        if self.stats && outcome.is_ok() {
            driver.log += &driver.cx.stats.to_string();
        }
        io::stderr().write_all(driver.log.as_bytes()).ok();
        outcome
    }

    pub fn pipeline(&self, default_passes: &str, registry: &Registry) -> Result<Pipeline, Failure> {
        let mut pipeline = parse_passes(self.passes.as_deref().unwrap_or(default_passes), registry)?;
        if self.whole_program {
            pipeline.push_front(Internalize { exports: self.exports.clone() });
        }
        Ok(pipeline)
    }

    /// Reads the input, and starts as many threads as suit it.
    pub fn open_input(&self, driver: &mut Driver) -> Result<Source<'static>, Failure> {
        let path = &self.input;
        let source = driver.cx.phase("input", |_| if path == "-" { Source::stdin() } else { Source::file(path) })?;
        let density = if codegen::is_bitcode(&source.bytes) { BITCODE_DENSITY } else { 1 };
        let threads = match (self.jobs, source.bytes.len() * density / TEXT_BYTES_PER_THREAD) {
            (Some(jobs), _) => jobs.into(),
            (None, 0 | 1) => 1,
            (None, useful) => std::thread::available_parallelism().map_or(1, NonZero::get).min(useful),
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread().stack_size(STACK_BYTES);
        pool.build_global()
            .map_err(|error| Failure::Usage(format!("surmise: cannot start {threads} threads: {error}")))?;
        Ok(source)
    }
}

fn parse_passes(text: &str, registry: &Registry) -> Result<Pipeline, Failure> {
    Pipeline::parse(text, registry).map_err(|error| {
        let diagnostic = Diagnostic::new("--passes", text.as_bytes(), error.span.start, error.message);
        Failure::Usage(format!("{diagnostic}\n'surmise passes' lists the passes."))
    })
}

/// `-` is the standard output.
pub fn destination(path: &Path) -> Destination {
    if path == "-" { Destination::Stdout } else { Destination::Path(path.to_owned()) }
}

pub fn write_bytes(driver: &mut Driver, bytes: &[u8], path: &Path) -> Result<(), Failure> {
    Ok(driver.cx.phase("output", |_| destination(path).write(|out| out.write_all(bytes)))?)
}

/// Prints two columns on the standard output.
pub fn print_columns(rows: &[(&str, &str)]) -> Result<(), Failure> {
    let width = rows.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    Ok(Destination::Stdout
        .write(|out| rows.iter().try_for_each(|(name, text)| writeln!(out, "{name:width$}  {text}")))?)
}
