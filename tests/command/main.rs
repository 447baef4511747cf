//! The command, run as a user runs it. These tests need only cargo, whose toolchain has libLLVM, and `cc`.

mod bitcode;
mod compile;
mod errors;
mod folder;
mod library;
mod opt;
mod output;
mod readme;
mod scale;
#[path = "../common/shapes.rs"]
mod shapes;
mod worker;
