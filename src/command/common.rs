//! The options and steps that subcommands share.

use std::cell::OnceCell;
use std::io::Write;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use super::bisect::BisectArgs;
use super::failure::Failure;
use super::pipeline::{Goal, PipelineArgs};
use super::progress;
use crate::codegen::{self, Llvm};
use crate::ipo::{Registry, Remarks};
use crate::ir::Module;
use crate::{Destination, Driver, Error, Source};

/// Less text than this is done sooner than another thread starts and warms up.
const TEXT_BYTES_PER_THREAD: usize = 64 << 10;
/// Bitcode is about this many times smaller than its text.
const BITCODE_DENSITY: usize = 5;
/// The usual size of the main thread's, so that what fits on one thread fits on all.
const STACK_BYTES: usize = 8 << 20;

#[derive(clap::Args)]
pub struct Common {
    /// The modules, as text or bitcode, which are linked into one; - for the standard input
    #[arg(value_name = "IN", required_unless_present = "print_pipeline")]
    pub inputs: Vec<PathBuf>,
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
    /// Debug an attribute: check each solved fact again, and fail on an update that is not monotone
    #[arg(long)]
    pub recheck: bool,
    /// libLLVM 22, or its folder [default: $SURMISE_LLVM, else the Rust toolchain's, else the system's]
    #[arg(long, value_name = "PATH")]
    pub llvm: Option<PathBuf>,
    #[command(flatten)]
    pub pipeline: PipelineArgs,
    #[command(flatten)]
    bisect: BisectArgs,
    /// The input, when a bisection needs it again.
    #[arg(skip)]
    kept_input: OnceCell<Source<'static>>,
}

impl Common {
    /// Does the work with a driver, then prints what that has to tell. A bisection does so many times.
    pub fn drive(
        &self,
        goal: Goal,
        registry: &Registry,
        mut work: impl FnMut(&mut Driver) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        self.pipeline.check(goal, registry)?;
        if self.pipeline.print_pipeline {
            let pipeline = self.pipeline.build(goal, registry, &self.triple()?)?;
            return Ok(Destination::Stdout.write(|out| writeln!(out, "{pipeline}"))?);
        }
        self.bisect.run(|bisect| {
            let mut driver = self.driver();
            driver.cx.bisect = bisect;
            let outcome = work(&mut driver).and_then(|()| self.report(&mut driver));
            driver.print_log();
            (outcome, driver.cx.bisect)
        })
    }

    pub fn driver(&self) -> Driver {
        let llvm = Llvm {
            library: self.llvm.clone(),
            worker: None,
            args: self.pipeline.llvm_args.clone(),
            observer: progress::observer(),
        };
        let mut driver = Driver { llvm, ..Driver::default() };
        driver.cx.times_attributes = self.stats || self.pipeline.time_passes;
        driver.cx.watch = self.pipeline.watch();
        driver.cx.trial = self.recheck.then(Default::default);
        if self.remarks.is_some() {
            driver.cx.remarks = Remarks::kept();
        }
        driver
    }

    fn report(&self, driver: &mut Driver) -> Result<(), Failure> {
        if let Some(path) = &self.remarks {
            destination(path).write(|out| out.write_all(driver.cx.remarks.to_string().as_bytes()))?;
        }
        if self.stats || self.pipeline.time_passes {
            driver.log += &driver.cx.stats.to_string();
        }
        Ok(())
    }

    /// The triple of the options, else of the input if there is one.
    pub fn triple(&self) -> Result<String, Failure> {
        if self.target.is_some() || self.inputs.is_empty() {
            return Ok(self.target.clone().unwrap_or_default());
        }
        let mut driver = self.driver();
        let source = self.open_input(&mut driver)?;
        Ok(driver.load_source(source)?.triple)
    }

    /// Reads and links the inputs, and starts as many threads as suit them.
    pub fn open_input(&self, driver: &mut Driver) -> Result<Source<'static>, Failure> {
        if let Some(source) = self.kept_input.get() {
            return Ok(source.clone());
        }
        let sources =
            driver.cx.phase("input", |_| self.inputs.iter().map(|path| read_input(path)).collect::<Result<_, _>>())?;
        let source = driver.link(sources)?;
        if self.bisect.repeats() {
            self.kept_input.get_or_init(|| source.clone());
        }
        start_threads(self.jobs, &source)?;
        Ok(source)
    }

    /// Lets go of a module. If the process is about to end, that frees it much sooner than its destructor would.
    pub fn release(&self, module: Module) {
        if !self.bisect.repeats() {
            std::mem::forget(module);
        }
    }
}

/// `-` is the standard input.
pub fn read_input(path: &Path) -> Result<Source<'static>, Error> {
    if path == "-" { Source::stdin() } else { Source::file(path) }
}

/// Starts `jobs` threads, or else as many as suit the input.
pub fn start_threads(jobs: Option<u16>, source: &Source<'_>) -> Result<(), Failure> {
    let density = if codegen::is_bitcode(&source.bytes) { BITCODE_DENSITY } else { 1 };
    let threads = match (jobs, source.bytes.len() * density / TEXT_BYTES_PER_THREAD) {
        (Some(jobs), _) => jobs.into(),
        (None, 0 | 1) => 1,
        (None, useful) => std::thread::available_parallelism().map_or(1, NonZero::get).min(useful),
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread().stack_size(STACK_BYTES);
    pool.build_global().map_err(|error| Failure::Usage(format!("surmise: cannot start {threads} threads: {error}")))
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
