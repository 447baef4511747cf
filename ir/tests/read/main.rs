//! The reader.

mod cases;
mod encodings;
mod limits;
mod mutation;
mod places;
mod threads;

use surmise_ir::{ReadError, read};

/// Between them, these use every construct of the language.
const SAMPLES: [&str; 6] = [
    include_str!("../write/fixtures/attributes.ll"),
    include_str!("../write/fixtures/constants.ll"),
    include_str!("../write/fixtures/debug_info.ll"),
    include_str!("../write/fixtures/globals.ll"),
    include_str!("../write/fixtures/instructions.ll"),
    include_str!("../write/fixtures/metadata.ll"),
];

/// The text in the writer's spelling.
#[track_caller]
fn respelled(text: impl AsRef<[u8]>) -> String {
    let text = text.as_ref();
    let module = read(text).unwrap_or_else(|error| panic!("{error}\n{}", String::from_utf8_lossy(text)));
    surmise_ir::verify(&module).unwrap_or_else(|error| panic!("{error:?}\n{module}"));
    module.to_string()
}

#[track_caller]
fn refusal(text: impl AsRef<[u8]>) -> ReadError {
    match read(text.as_ref()) {
        Ok(module) => panic!("this was accepted:\n{module}"),
        Err(error) => error,
    }
}
