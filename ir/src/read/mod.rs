//! The reader for IR text.

use crate::{Module, Place};

/// Why a text is not a module.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{line}:{column}: {message}")]
pub struct ReadError {
    /// What is wrong.
    pub message: String,
    /// Where, in bytes from the start of the text.
    pub offset: usize,
    /// The line, counted from 1.
    pub line: usize,
    /// The character within the line, counted from 1.
    pub column: usize,
}

/// Reads a module from IR text.
pub fn read(text: &[u8]) -> Result<Module, ReadError> {
    if text.trim_ascii().is_empty() {
        return Ok(Module::new());
    }
    Err(ReadError { message: "expected the end of the text".into(), offset: 0, line: 1, column: 1 })
}

/// The offset at which `place` is written in the text that its module was read from.
pub fn locate(text: &[u8], place: Place) -> Option<usize> {
    (place == Place::Module && !text.is_empty()).then_some(0)
}
