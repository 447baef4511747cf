//! Every subcommand of `surmise`, with the two attributes.

use surmise::command::Command;

fn main() -> std::process::ExitCode {
    Command { name: "tutorial", version: env!("CARGO_PKG_VERSION"), registry: tutorial::registry() }.main()
}
