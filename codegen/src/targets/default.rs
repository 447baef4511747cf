//! LLVM's other targets: no passes of their own, and the back end's baseline processor.

use surmise_ir::TargetInfo;

use super::TargetConfig;
use crate::Emit;

pub(super) const CONFIG: TargetConfig = TargetConfig {
    name: "default",
    architectures: &[],
    triple: "",
    cpu: "",
    features: "",
    has_one_cpu: false,
    info: TargetInfo::CPU,
    alias_analysis: None,
    own_passes: &[],
    outputs: &[(Emit::Object, "o"), (Emit::Assembly, "s")],
    needs_llvms_pipelines: false,
    added_passes: |_, _| Vec::new(),
};
