//! Qualcomm's Hexagon DSP.

use super::{CpuScope, ExtensionPoint, Stage, TargetConfig, Unit, default};

pub(super) const CONFIG: TargetConfig = TargetConfig {
    name: "Hexagon",
    architectures: &["hexagon"],
    triple: "hexagon-unknown-linux-musl",
    // A linked program needs the newest processor that any of its objects names, even one that has only data.
    cpu: "hexagonv60",
    cpu_scope: CpuScope::File,
    added_passes,
    own_passes: &[(Unit::Loop, "hexagon-loop-idiom hexagon-vlcr")],
    ..default::CONFIG
};

/// LLVM adds both at `O0` too.
fn added_passes(point: ExtensionPoint, _: &Stage<'_>) -> Vec<&'static str> {
    match point {
        // Finds polynomial multiplication and overlapping copies.
        ExtensionPoint::LateLoop => vec!["hexagon-loop-idiom"],
        // Reuses vector results of the iteration before.
        ExtensionPoint::LoopEnd => vec!["hexagon-vlcr"],
        _ => Vec::new(),
    }
}
