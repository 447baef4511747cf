//! What a client and its worker say to each other.
//!
//! The worker's command line names the library. Its standard input is a series of messages: the request, and then
//! each module. A message is any number of frames and then an empty one, so that it can be sent while it is made.
//!
//! On standard output the worker sends [`Signal`]s, one byte each, and after the last of them that one's payload.
//! Whatever LLVM prints goes to standard error. A reply counts only if the worker then exits with status 0.

use std::io::{self, BufRead, Read, Write};

use serde::{Deserialize, Serialize};

use crate::{Compile, Run};

/// A worker's first argument. It has the version, so that a worker of another is not misunderstood.
pub(crate) const MARKER: &str = concat!("--surmise-llvm-worker=", env!("CARGO_PKG_VERSION"));

/// The worker's work.
#[derive(Serialize, Deserialize)]
pub(crate) enum Task {
    Run(Run),
    Disassemble,
    /// Give the triple and the data layout that these options compile for, on two lines.
    Describe(Compile),
}

/// The first message.
#[derive(Serialize, Deserialize)]
pub(crate) struct Request {
    pub task: Task,
    pub llvm_args: Vec<String>,
    /// Whether no option could make the back end look at the module as a whole.
    pub may_split: bool,
}

impl Request {
    pub fn to_bytes(&self) -> Vec<u8> {
        serde_json::to_vec(self).expect("a request is plain data")
    }

    pub fn read(input: &mut impl BufRead) -> io::Result<Self> {
        Ok(serde_json::from_slice(&read_message(input)?.unwrap_or_default())?)
    }
}

pub(crate) fn write_frame(out: &mut impl Write, frame: &[u8]) -> io::Result<()> {
    out.write_all(&(frame.len() as u64).to_le_bytes())?;
    out.write_all(frame)
}

/// The next message, or `None` at the end of the input.
pub(crate) fn read_message(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    if input.fill_buf()?.is_empty() {
        return Ok(None);
    }
    let mut message = Vec::new();
    loop {
        let mut length = [0; size_of::<u64>()];
        input.read_exact(&mut length)?;
        if input.take(u64::from_le_bytes(length)).read_to_end(&mut message)? == 0 {
            return Ok(Some(message));
        }
    }
}

/// News from a worker.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Signal {
    /// It starts on bitcode. LLVM's reader trusts its input, so a failure or a crash from here on is the input's fault.
    ReadingBitcode,
    /// The bitcode was sound.
    ReadBitcode,
    /// It starts on the passes.
    Optimizing,
    /// It is generating code. Two bytes follow: how many parts are done, and how many there are.
    Generating,
    /// The output follows.
    Done,
    /// The reason that there is no libLLVM follows.
    Missing,
    /// The reason that the module does not suit the target follows.
    OtherTarget,
    /// The linker's message follows.
    Unlinkable,
    /// What is wrong with the pipeline text follows.
    BadPipeline,
    /// An error message follows.
    Failed,
}

impl Signal {
    pub fn from_byte(byte: u8) -> Option<Self> {
        let all = [
            Self::ReadingBitcode,
            Self::ReadBitcode,
            Self::Optimizing,
            Self::Generating,
            Self::OtherTarget,
            Self::Done,
            Self::Missing,
            Self::Unlinkable,
            Self::BadPipeline,
            Self::Failed,
        ];
        all.into_iter().find(|&signal| signal as u8 == byte)
    }
}
