//! Tests against Debian's LLVM 22 tools: `cargo test --features llvm-tests --test llvm`. A missing tool fails them.

mod bridge;
#[path = "../common/cases.rs"]
mod cases;
mod check_facts;
mod false_facts;
mod fold;
#[path = "../common/instructions.rs"]
mod instructions;
mod intrinsics;
mod openmp;
#[path = "../common/packages.rs"]
mod packages;
mod pipelines;
mod profile;
#[path = "../common/random.rs"]
mod random;
mod reader;
mod round_trip;
mod soundness;
mod targets;
mod tools;
#[path = "../common/traps.rs"]
mod traps;
mod verifier;
