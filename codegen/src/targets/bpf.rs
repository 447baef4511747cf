//! BPF.

use super::{TargetConfig, default};

pub(super) const CONFIG: TargetConfig = TargetConfig {
    name: "BPF",
    architectures: &["bpf"],
    triple: "bpfel",
    // The passes that keep field accesses relocatable, and code within what the kernel's verifier accepts.
    needs_llvms_pipelines: true,
    ..default::CONFIG
};
