//! Joins a target's config to the passes that know no target.

use crate::codegen::{ExtensionPoint, Stage, TargetConfig, Unit};
use crate::ipo::{LlvmName, Registry, Role};

/// `registry` for the modules of one target: pipeline text may name the target's passes, and the built pipelines have
/// those that its config adds. Some of LLVM's options, `llvm_args`, switch those on or off.
///
/// ```
/// use surmise::ipo::{Pipeline, Registry};
///
/// let registry = surmise::for_target(&Registry::builtin(), "amdgcn-amd-amdhsa", &[]);
/// assert!(Pipeline::parse("default<O2>", &registry)?.to_string().contains("amdgpu-simplifylib"));
/// # Ok::<(), surmise::ipo::PipelineError>(())
/// ```
pub fn for_target(registry: &Registry, triple: &str, llvm_args: &[String]) -> Registry {
    let config = TargetConfig::of(triple);
    let mut registry = registry.clone();
    registry.wraps_llvms_pipelines = config.needs_llvms_pipelines;
    for other in TargetConfig::ALL {
        for name in names_of(other) {
            match other.name == config.name {
                true => registry.declare(name),
                false => registry.refuse(name.name, format!("is only for {} modules", other.name)),
            }
        }
    }
    for &point in ExtensionPoint::ALL {
        let (triple, llvm_args) = (triple.to_owned(), llvm_args.to_vec());
        registry.extend(point, move |build| {
            let stage = Stage { level: build.level, phase: build.phase, triple: &triple, llvm_args: &llvm_args };
            config.passes(point, &stage).join(",")
        });
    }
    registry
}

/// The passes and analyses that libLLVM has for one target alone.
pub(crate) fn names_of(config: &TargetConfig) -> impl Iterator<Item = LlvmName> {
    let passes = config.own_passes.iter().flat_map(|&(unit, passes)| {
        passes.split_whitespace().map(move |pass| {
            let mut words = pass.trim_end_matches('>').split(['<', ';']);
            LlvmName { name: words.next().unwrap_or(pass), role: Role::Pass, unit, parameters: words.collect() }
        })
    });
    let analyses = config.alias_analysis.into_iter().flat_map(|name| {
        [Role::Analysis, Role::AliasAnalysis].map(|role| LlvmName {
            name,
            role,
            unit: Unit::Function,
            parameters: Vec::new(),
        })
    });
    passes.chain(analyses)
}
