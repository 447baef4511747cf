//! The reader for IR text.
//!
//! It first cuts the text into top-level items ([`scan`]), and learns from their starts what every name stands for.
//! Bodies, initializers and metadata then need nothing from each other, and are parsed on all cores ([`steps`]).
//!
//! The data model does not keep the type that an operand was written with, so the reader checks that, along with all
//! that it needs to work out the type of a result. The other rules are the verifier's.

mod attrs;
mod body;
mod calls;
mod constants;
mod cursor;
mod directives;
mod fault;
mod globals;
mod instructions;
mod memory;
mod metadata;
mod number;
mod parser;
mod scan;
mod steps;
mod table;
mod types;
mod undeclared;

use cursor::Source;
pub use fault::ReadError;
pub use parser::MAX_NESTING;
use steps::Reader;

use crate::{Module, Place};

/// Reads a module from IR text, on the current rayon pool. The module is not verified yet.
///
/// Old spellings that LLVM 22 accepts are upgraded as it upgrades them. Use-list orders and summary entries are dropped.
/// Types, constants and inline metadata may nest [`MAX_NESTING`] levels deep.
///
/// ```
/// let module = surmise_ir::read(b"define i32 @one() { ret i32 1 }")?;
/// assert!(module.func("one").is_some());
///
/// let error = surmise_ir::read(b"@g = global %p 0").err().unwrap();
/// assert_eq!((error.line, error.column), (1, 13));
/// # Ok::<(), surmise_ir::ReadError>(())
/// ```
///
/// # Errors
/// If the text is not IR. Which of several errors is reported does not depend on the number of threads.
pub fn read(text: &[u8]) -> Result<Module, ReadError> {
    if let Some(cause) = fault::foreign_format(text) {
        return Err(ReadError::new(text, 0, cause));
    }
    let source = Source::new(text);
    parse(&source).and_then(Reader::finish).map_err(|fault| ReadError::new(text, fault.offset, fault.message))
}

/// The offset at which `place` is written in the text that its module was read from.
///
/// This reads the text again, so that a module need not keep positions: it is meant for reporting errors. There is no
/// offset for the module as a whole, for a node that is written in place, or for a global that upgrading added.
pub fn locate(text: &[u8], place: Place) -> Option<usize> {
    parse(&Source::new(text)).ok()?.offset_of(place)
}

fn parse<'a>(source: &'a Source<'a>) -> fault::Result<Reader<'a>> {
    // An error after the quick scan may only mean that the text is laid out in an unusual way.
    let quick = scan::by_lines(source).and_then(|items| Reader::read(source, items));
    quick.or_else(|_| Reader::read(source, scan::by_tokens(source)?))
}
