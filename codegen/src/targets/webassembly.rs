//! WebAssembly. It adds no passes: the back end lowers exceptions and `setjmp` itself.

use super::{TargetConfig, default};
use crate::Emit;

pub(super) const CONFIG: TargetConfig = TargetConfig {
    name: "WebAssembly",
    architectures: &["wasm"],
    triple: "wasm32-unknown-wasi",
    outputs: &[(Emit::Object, "wasm"), (Emit::Assembly, "s")],
    ..default::CONFIG
};
