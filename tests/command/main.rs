//! The command, run as a user runs it. These tests need only cargo, whose toolchain has libLLVM, and `cc`.

#[path = "../../explain/tests/explain/audit.rs"]
mod audit;
mod back_end;
mod bisect;
mod bitcode;
#[path = "../common/cases.rs"]
mod cases;
mod check_facts;
mod compile;
mod errors;
mod explain;
mod facts;
mod folder;
mod library;
mod opt;
mod output;
mod parts;
mod pipelines;
#[cfg(target_os = "linux")]
mod processes;
#[path = "../common/random.rs"]
mod random;
mod readme;
mod scale;
#[path = "../common/shapes.rs"]
mod shapes;
mod soundness;
mod targets;
#[path = "../common/traps.rs"]
mod traps;
mod worker;
