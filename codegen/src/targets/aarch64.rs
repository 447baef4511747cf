//! AArch64.

use super::{ExtensionPoint, Stage, TargetConfig, default, those_on};
use crate::Level;

pub(super) const CONFIG: TargetConfig = TargetConfig {
    name: "AArch64",
    architectures: &["aarch64", "arm64"],
    triple: "aarch64-unknown-linux-gnu",
    // At `O3` the back end merges local variables, and at `Oz` it outlines code that functions share.
    parallel_levels: &[Level::O0, Level::O1, Level::O2, Level::Os],
    added_passes,
    ..default::CONFIG
};

fn added_passes(point: ExtensionPoint, stage: &Stage<'_>) -> Vec<&'static str> {
    // Turns loops that compare or search bytes into SVE code.
    those_on(&[(point == ExtensionPoint::LateLoop && stage.optimizes(), "loop-idiom-vectorize")])
}
