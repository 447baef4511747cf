//! Messages and exit statuses.

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use crate::{Error, codegen};

const BAD_INPUT: u8 = 1;
const BAD_USAGE: u8 = 2;
const LLVM_FAILED: u8 = 3;

/// Why the command stops early.
pub enum Failure {
    Usage(String),
    Work(Error),
}

impl<E: Into<Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Work(error.into())
    }
}

impl Failure {
    /// Prints the message, and gives the exit status.
    pub fn report(self, program: &str) -> ExitCode {
        let (status, message) = match self {
            Self::Usage(message) => (BAD_USAGE, message),
            // The reader has all that it wants, as after `| head`.
            Self::Work(Error::Write { cause, .. }) if cause.kind() == ErrorKind::BrokenPipe => {
                return ExitCode::SUCCESS;
            }
            Self::Work(error @ (Error::Invalid(_) | Error::Bitcode { .. })) => (BAD_INPUT, error.to_string()),
            Self::Work(error @ Error::Question(_)) => (BAD_USAGE, format!("{program}: {error}")),
            Self::Work(error @ Error::Llvm(codegen::Error::Link(_) | codegen::Error::OtherTarget(_))) => {
                (BAD_INPUT, format!("{program}: {error}"))
            }
            Self::Work(error @ Error::Llvm(codegen::Error::BadPipeline(_))) => {
                (BAD_USAGE, format!("{program}: {error}"))
            }
            Self::Work(error @ Error::Llvm(_)) => (LLVM_FAILED, format!("{program}: {error}")),
            Self::Work(error) => (BAD_INPUT, format!("{program}: {error}")),
        };
        writeln!(io::stderr(), "{message}").ok();
        status.into()
    }
}
