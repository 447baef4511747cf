//! Records where the Rust toolchain is, since its libLLVM is the default code generator.

use std::env;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let rustc = env::var_os("RUSTC").unwrap_or_else(|| "rustc".into());
    let output = Command::new(rustc).args(["--print", "sysroot"]).output();
    if let Some(sysroot) = output.ok().and_then(|output| String::from_utf8(output.stdout).ok()) {
        println!("cargo::rustc-env=SURMISE_RUST_SYSROOT={}", sysroot.trim_end());
    }
}
