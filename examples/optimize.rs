//! Optimizes a file as a whole program, and prints where the time went.
//!
//! `cargo run --example optimize -- examples/collatz.ll target/collatz.bc`

use surmise::Driver;
use surmise::ipo::{Pipeline, Registry};

fn main() -> anyhow::Result<()> {
    // Bitcode is converted by libLLVM, in a copy of this process.
    surmise::codegen::worker_main();
    let [_, input, output] = &std::env::args_os().collect::<Vec<_>>()[..] else {
        anyhow::bail!("usage: optimize IN OUT")
    };

    let mut driver = Driver::default();
    let mut module = driver.load(input)?;
    driver.run(&Pipeline::parse("internalize,attributor", &Registry::builtin())?, &mut module)?;
    driver.save(&module, output)?;
    print!("{}", driver.cx.stats);
    Ok(())
}
