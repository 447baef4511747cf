//! What a client and its worker say to each other.
//!
//! The request is the worker's command line, and the module its standard input. On standard output the worker sends
//! [`Signal`]s, one byte each, and after the last of them that one's payload. Whatever LLVM prints goes to standard
//! error. A reply counts only if the worker then exits with status 0.

use std::ffi::OsString;
use std::path::PathBuf;

use crate::{Compile, Job};

/// A worker's first argument. It has the version, so that a worker of another is not misunderstood.
pub(crate) const MARKER: &str = concat!("--surmise-llvm-worker=", env!("CARGO_PKG_VERSION"));

/// The worker's work.
pub(crate) enum Task {
    Convert(Job),
    /// Give the triple and the data layout that these options compile for, on two lines.
    Describe(Compile),
}

/// All that a worker is told.
pub(crate) struct Request {
    pub task: Task,
    /// The library or its folder, if the user named one.
    pub library: Option<PathBuf>,
    pub llvm_args: Vec<String>,
}

impl Request {
    pub fn to_args(&self) -> Vec<OsString> {
        let compile_args = |task: &str, Compile { level, emit, triple, cpu, features, relocation_model }: &Compile| {
            let choices = [task.to_owned(), level.to_string(), emit.to_string(), relocation_model.to_string()];
            [&choices[..], &[triple.clone(), cpu.clone(), features.clone()]].concat()
        };
        let task = match &self.task {
            Task::Convert(Job::Assemble) => vec!["assemble".to_owned()],
            Task::Convert(Job::Disassemble) => vec!["disassemble".to_owned()],
            Task::Convert(Job::Compile(options)) => compile_args("compile", options),
            Task::Describe(options) => compile_args("describe", options),
        };
        let head = [MARKER.into(), self.library.clone().unwrap_or_default().into_os_string()];
        head.into_iter().chain(task.iter().chain(&self.llvm_args).map(OsString::from)).collect()
    }

    /// Reads the arguments that follow the [`MARKER`].
    pub fn from_args(mut args: impl Iterator<Item = OsString>) -> Option<Self> {
        let library = Some(args.next()?).filter(|path| !path.is_empty()).map(PathBuf::from);
        let mut words = args.map(|word| word.to_string_lossy().into_owned());
        let task = match words.next()?.as_str() {
            "assemble" => Task::Convert(Job::Assemble),
            "disassemble" => Task::Convert(Job::Disassemble),
            "compile" => Task::Convert(Job::Compile(read_compile(&mut words)?)),
            "describe" => Task::Describe(read_compile(&mut words)?),
            _ => return None,
        };
        Some(Self { task, library, llvm_args: words.collect() })
    }
}

fn read_compile(words: &mut impl Iterator<Item = String>) -> Option<Compile> {
    Some(Compile {
        level: words.next()?.parse().ok()?,
        emit: words.next()?.parse().ok()?,
        relocation_model: words.next()?.parse().ok()?,
        triple: words.next()?,
        cpu: words.next()?,
        features: words.next()?,
    })
}

/// News from a worker.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Signal {
    /// It starts on bitcode. LLVM's reader trusts its input, so a failure or a crash from here on is the input's fault.
    ReadingBitcode,
    /// The bitcode was sound.
    ReadBitcode,
    /// The output follows.
    Done,
    /// The reason that there is no libLLVM follows.
    Missing,
    /// An error message follows.
    Failed,
}

impl Signal {
    pub fn from_byte(byte: u8) -> Option<Self> {
        let all = [Self::ReadingBitcode, Self::ReadBitcode, Self::Done, Self::Missing, Self::Failed];
        all.into_iter().find(|&signal| signal as u8 == byte)
    }
}
