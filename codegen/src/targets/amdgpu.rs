//! AMD's GPUs.
//!
//! Flat pointers and stack slots are slow there, so most of the added passes find the real address space of a pointer,
//! or move a slot into registers.

use surmise_ir::TargetInfo;

use super::{CpuScope, ExtensionPoint, Stage, TargetConfig, Unit, default, those_on};
use crate::Level;

pub(super) const CONFIG: TargetConfig = TargetConfig {
    name: "AMDGPU",
    architectures: &["amdgcn", "r600"],
    triple: "amdgcn-amd-amdhsa",
    cpu: "gfx906",
    cpu_scope: CpuScope::FileAndFunctions,
    info: TargetInfo::AMDGPU,
    alias_analysis: Some("amdgpu-aa"),
    switches: &["-amdgpu-internalize-symbols", "-amdgpu-early-inline-all -amdgpu-function-calls=false"],
    added_passes,
    own_passes: &[
        (
            Unit::Module,
            "amdgpu-always-inline amdgpu-attributor<closed-world> amdgpu-export-kernel-runtime-handles \
             amdgpu-lower-buffer-fat-pointers amdgpu-lower-ctor-dtor amdgpu-lower-exec-sync \
             amdgpu-lower-intrinsics amdgpu-lower-module-lds amdgpu-perf-hint amdgpu-preload-kernel-arguments \
             amdgpu-printf-runtime-binding amdgpu-remove-incompatible-functions amdgpu-sw-lower-lds",
        ),
        (
            Unit::Function,
            "amdgpu-annotate-uniform amdgpu-atomic-optimizer<strategy=> amdgpu-codegenprepare \
             amdgpu-image-intrinsic-opt amdgpu-late-codegenprepare amdgpu-lower-kernel-arguments \
             amdgpu-lower-kernel-attributes amdgpu-promote-alloca amdgpu-promote-alloca-to-vector \
             amdgpu-promote-kernel-arguments amdgpu-rewrite-undef-for-phi amdgpu-simplifylib \
             amdgpu-uniform-intrinsic-combine amdgpu-unify-divergent-exit-nodes amdgpu-usenative \
             si-annotate-control-flow",
        ),
    ],
    ..default::CONFIG
};

fn added_passes(point: ExtensionPoint, stage: &Stage<'_>) -> Vec<&'static str> {
    let is_on = |name| stage.switch(name).unwrap_or(true);
    let (optimizes, is_linked) = (stage.optimizes(), !stage.phase.is_pre_link());
    let is_gcn = !stage.triple.starts_with("r600");
    let is_above_o1 = optimizes && stage.level != Level::O1;
    let internalizes = optimizes && is_linked && stage.switch("amdgpu-internalize-symbols") == Some(true);
    let inlines_all = stage.switch("amdgpu-early-inline-all") == Some(true)
        && !stage.switch("amdgpu-function-calls").unwrap_or(is_gcn);
    let deduces = optimizes && is_linked && is_gcn && is_on("amdgpu-attributor-enable");

    match point {
        ExtensionPoint::EarlySimplification => those_on(&[
            (is_linked, "amdgpu-printf-runtime-binding"),
            (internalizes, "internalize"),
            (internalizes, "globaldce"),
            (optimizes && inlines_all, "amdgpu-always-inline"),
        ]),
        ExtensionPoint::Peephole if optimizes => those_on(&[
            (true, "amdgpu-usenative"),
            (is_on("amdgpu-simplify-libcall"), "amdgpu-simplifylib"),
            (is_on("amdgpu-enable-uniform-intrinsic-combine"), "amdgpu-uniform-intrinsic-combine"),
        ]),
        // Inlining has just shown where pointers come from, and SROA and the unroller are about to look.
        ExtensionPoint::CgsccLate if is_above_o1 && is_on("amdgpu-enable-promote-kernel-arguments") => vec![
            "function(amdgpu-promote-kernel-arguments,infer-address-spaces,\
             amdgpu-lower-kernel-attributes,amdgpu-promote-alloca-to-vector)",
        ],
        ExtensionPoint::CgsccLate if optimizes => {
            vec!["function(infer-address-spaces,amdgpu-lower-kernel-attributes,amdgpu-promote-alloca-to-vector)"]
        }
        ExtensionPoint::ScalarLate | ExtensionPoint::VectorizerEnd if optimizes => vec!["infer-address-spaces"],
        ExtensionPoint::OptimizerLast => those_on(&[(deduces, "amdgpu-attributor")]),
        // LDS is laid out for each kernel, which takes the whole call graph.
        ExtensionPoint::FullLtoLast => those_on(&[
            (is_on("amdgpu-enable-lower-exec-sync"), "amdgpu-lower-exec-sync"),
            (is_on("amdgpu-enable-sw-lower-lds"), "amdgpu-sw-lower-lds"),
            (is_on("amdgpu-enable-lower-module-lds"), "amdgpu-lower-module-lds"),
            (is_above_o1, "function(infer-address-spaces)"),
            (internalizes, "internalize"),
            (internalizes, "globaldce"),
            (deduces, "amdgpu-attributor"),
            (stage.switch("no-kernel-info-end-lto") != Some(true), "function(kernel-info)"),
        ]),
        _ => Vec::new(),
    }
}
