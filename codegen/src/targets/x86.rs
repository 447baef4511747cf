//! X86, with 32 or 64 bits. It adds no passes.

use super::{TargetConfig, Unit, default};
use crate::Level;

pub(super) const CONFIG: TargetConfig = TargetConfig {
    name: "X86",
    architectures: &["x86_64", "amd64", "i386", "i486", "i586", "i686"],
    triple: "x86_64-unknown-linux-gnu",
    parallel_levels: Level::ALL,
    own_passes: &[(Unit::Function, "x86-lower-amx-intrinsics x86-lower-amx-type x86-partial-reduction")],
    ..default::CONFIG
};
