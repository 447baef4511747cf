//! Tests against Debian's LLVM 22 tools: `cargo test --features llvm-tests --test llvm`. A missing tool fails them.

mod bridge;
mod fold;
mod intrinsics;
mod reader;
mod round_trip;
mod tools;
mod verifier;
