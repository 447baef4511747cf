//! 32-bit ARM and Thumb. It adds no passes. The triple names the version of the architecture and the float ABI.

use super::{TargetConfig, default};

pub(super) const CONFIG: TargetConfig = TargetConfig {
    name: "ARM",
    architectures: &["arm", "thumb"],
    triple: "armv7-unknown-linux-gnueabihf",
    ..default::CONFIG
};
