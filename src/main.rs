//! The `surmise` command.

use surmise::command::{Allocator, Command};

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

fn main() -> std::process::ExitCode {
    Command::default().main()
}
