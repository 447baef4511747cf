//! BPF.

use super::{TargetConfig, Unit, default};

pub(super) const CONFIG: TargetConfig = TargetConfig {
    name: "BPF",
    architectures: &["bpf"],
    triple: "bpfel",
    // The passes that keep field accesses relocatable, and code within what the kernel's verifier accepts.
    needs_llvms_pipelines: true,
    own_passes: &[(Unit::Function, "bpf-aspace-simplify bpf-ir-peephole bpf-preserve-static-offset<allow-partial>")],
    ..default::CONFIG
};
