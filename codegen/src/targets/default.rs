//! LLVM's other targets: no passes of their own, and the back end's baseline processor.

use surmise_ir::TargetInfo;

use super::{CpuScope, TargetConfig};
use crate::Emit;

pub(super) const CONFIG: TargetConfig = TargetConfig {
    name: "default",
    architectures: &[],
    triple: "",
    cpu: "",
    features: "",
    cpu_scope: CpuScope::Function,
    info: TargetInfo::CPU,
    alias_analysis: None,
    own_passes: &[],
    outputs: &[(Emit::Object, "o"), (Emit::Assembly, "s")],
    needs_llvms_pipelines: false,
    switches: &[],
    parallel_levels: &[],
    added_passes: |_, _| Vec::new(),
};
