//! RISC-V.

use super::{CpuScope, TargetConfig, Unit, aarch64, default};

pub(super) const CONFIG: TargetConfig = TargetConfig {
    name: "RISCV",
    architectures: &["riscv"],
    triple: "riscv64-unknown-linux-gnu",
    // The file's header names the extensions that its code needs.
    cpu_scope: CpuScope::File,
    // Its vectors are scalable too.
    added_passes: aarch64::CONFIG.added_passes,
    own_passes: &[(Unit::Function, "riscv-codegenprepare")],
    ..default::CONFIG
};
