//! One config for each target: its names, its defaults, and the passes that it adds to the standard pipelines.
//!
//! A new target is a file here and a line in [`TargetConfig::ALL`].

mod aarch64;
mod amdgpu;
mod arm;
mod bpf;
mod default;
mod hexagon;
mod nvptx;
mod riscv;
mod stage;
mod triple;
mod webassembly;
mod x86;

pub use stage::Stage;
use surmise_ir::TargetInfo;
pub use triple::check_triple;

use crate::{Emit, ExtensionPoint, Level, Unit};

/// All that differs between targets outside LLVM's back ends.
///
/// ```
/// use surmise_codegen::{ExtensionPoint, Level, Stage, TargetConfig};
///
/// let stage = Stage { level: Level::O2, triple: "aarch64-unknown-linux-gnu", ..Stage::default() };
/// let config = TargetConfig::of(stage.triple);
/// assert_eq!(config.passes(ExtensionPoint::LateLoop, &stage), ["loop-idiom-vectorize"]);
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct TargetConfig {
    /// The name of LLVM's back end.
    pub name: &'static str,
    /// How the first part of its triples starts.
    pub architectures: &'static [&'static str],
    /// Its usual triple.
    pub triple: &'static str,
    /// The processor when neither the options nor the module name one. If empty, the back end's baseline.
    pub cpu: &'static str,
    /// The features that go with that processor.
    pub features: &'static str,
    /// What a choice of processor holds for.
    pub cpu_scope: CpuScope,
    /// What the optimizer knows of it.
    pub info: TargetInfo,
    /// The alias analysis that it adds to LLVM's default ones.
    pub alias_analysis: Option<&'static str>,
    /// The passes that libLLVM has for it alone, by unit. Blanks part them, and `<key;key=>` lists parameters.
    pub own_passes: &'static [(Unit, &'static str)],
    /// What it can write, each with its usual extension. The first is the default.
    pub outputs: &'static [(Emit, &'static str)],
    /// Whether it needs passes that have no name in pipeline text, so that only LLVM can build its pipelines.
    pub needs_llvms_pipelines: bool,
    /// LLVM's options that make it add more passes. Those that only work together stand in one entry.
    pub switches: &'static [&'static str],
    /// The levels at which the back end treats each function alone, so that an ELF object can be made in parts.
    pub parallel_levels: &'static [Level],
    added_passes: fn(ExtensionPoint, &Stage<'_>) -> Vec<&'static str>,
}

/// What a choice of processor holds for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CpuScope {
    /// Each function that names none of its own.
    Function,
    /// The output file too, which states it. By default it is that of the first function that names one.
    File,
    /// Likewise, and no function may name another.
    FileAndFunctions,
}

impl TargetConfig {
    /// Every config. The last is the default, for LLVM's other targets.
    pub const ALL: &[Self] = &[
        x86::CONFIG,
        aarch64::CONFIG,
        arm::CONFIG,
        hexagon::CONFIG,
        webassembly::CONFIG,
        nvptx::CONFIG,
        amdgpu::CONFIG,
        riscv::CONFIG,
        bpf::CONFIG,
        default::CONFIG,
    ];

    /// The config for a triple. An empty or unknown one has the default.
    pub fn of(triple: &str) -> &'static Self {
        let fits = |config: &&Self| config.architectures.iter().any(|start| triple.starts_with(start));
        Self::ALL.iter().find(fits).unwrap_or(&default::CONFIG)
    }

    /// The passes that it adds at a point, in order, each as pipeline text of the point's [unit](ExtensionPoint::unit).
    pub fn passes(&self, point: ExtensionPoint, stage: &Stage<'_>) -> Vec<&'static str> {
        (self.added_passes)(point, stage)
    }
}

/// The passes whose conditions hold.
fn those_on(passes: &[(bool, &'static str)]) -> Vec<&'static str> {
    passes.iter().filter(|(is_on, _)| *is_on).map(|(_, pass)| *pass).collect()
}
