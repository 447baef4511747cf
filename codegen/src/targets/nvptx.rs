//! NVIDIA's GPUs. The output is PTX, which `ptxas` or the driver turns into machine code.

use surmise_ir::TargetInfo;

use super::{CpuScope, ExtensionPoint, Stage, TargetConfig, Unit, default, those_on};
use crate::Emit;

pub(super) const CONFIG: TargetConfig = TargetConfig {
    name: "NVPTX",
    architectures: &["nvptx"],
    triple: "nvptx64-nvidia-cuda",
    cpu: "sm_75",
    cpu_scope: CpuScope::File,
    info: TargetInfo::NVPTX,
    alias_analysis: Some("nvptx-aa"),
    outputs: &[(Emit::Assembly, "ptx")],
    added_passes,
    own_passes: &[
        (Unit::Module, "generic-to-nvvm nvptx-lower-ctor-dtor nvvm-reflect"),
        (
            Unit::Function,
            "nvptx-copy-byval-args nvptx-ir-peephole nvptx-lower-args nvptx-tag-invariant-loads nvvm-intr-range",
        ),
    ],
    ..default::CONFIG
};

/// `nvvm-reflect` is left to the back end: made from text, it would take `__CUDA_ARCH` for 0.
fn added_passes(point: ExtensionPoint, stage: &Stage<'_>) -> Vec<&'static str> {
    match point {
        // Bounds the indexes of threads and blocks.
        ExtensionPoint::PipelineStart => vec!["function(nvvm-intr-range)"],
        ExtensionPoint::FullLtoLast => {
            those_on(&[(stage.switch("no-kernel-info-end-lto") != Some(true), "function(kernel-info)")])
        }
        _ => Vec::new(),
    }
}
