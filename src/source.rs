//! Input, before it is parsed.

use std::borrow::Cow;
use std::fs;
use std::io::{self, Read};
use std::path::Path;

use crate::Error;

/// The bytes of a module, text or bitcode, and what to call them in messages.
#[derive(Clone, Debug)]
pub struct Source<'a> {
    /// The name in messages.
    pub name: String,
    /// The text or bitcode.
    pub bytes: Cow<'a, [u8]>,
}

impl<'a> Source<'a> {
    /// Bytes that are already in memory.
    pub fn new(name: impl Into<String>, bytes: impl Into<Cow<'a, [u8]>>) -> Self {
        Self { name: name.into(), bytes: bytes.into() }
    }

    /// The contents of a file.
    pub fn file(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::from_read(path.as_ref().display().to_string(), fs::read(path))
    }

    /// All of the standard input.
    pub fn stdin() -> Result<Self, Error> {
        let mut bytes = Vec::new();
        Self::from_read("<stdin>".to_owned(), io::stdin().read_to_end(&mut bytes).map(|_| bytes))
    }

    fn from_read(name: String, read: io::Result<Vec<u8>>) -> Result<Self, Error> {
        match read {
            Ok(bytes) => Ok(Self::new(name, bytes)),
            Err(cause) => Err(Error::Read { name, cause }),
        }
    }
}
