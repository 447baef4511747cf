//! The traps that need the C++ library, and LLVM's verdict on what the passes make of random modules.

use crate::random::{self, Behavior};
use crate::tools::{SURMISE, run};
use crate::traps;

#[test]
fn each_trap_with_exceptions_prints_what_it_should() {
    let mut traps = traps::all();
    traps.retain(|trap| trap.is_program() && trap.needs_cpp_library());
    assert!(!traps.is_empty());
    traps.iter().for_each(|trap| trap.run("clang++-22"));
}

#[test]
fn llvm_accepts_what_comes_of_random_modules() {
    let seeds: Vec<u64> = (0..100).collect();
    for behavior in [Behavior::Defined, Behavior::Any] {
        let output = run(SURMISE, &["opt", "-", "--passes=attributor", "-o", "-"], random::module(&seeds, behavior));
        run("opt-22", &["-passes=verify", "-disable-output"], output);
    }
}
