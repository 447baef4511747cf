//! Two attributes that are not part of surmise.

pub mod realtime;
pub mod stack_depth;

use surmise::ipo::Registry;

/// The built-in passes, and one for each attribute.
pub fn registry() -> Registry {
    let mut registry = Registry::builtin();
    registry.register_attribute::<realtime::Realtime>("Mark the functions that never allocate, or never block");
    registry.register_attribute::<stack_depth::StackDepth>("Mark functions with a bound on their stack slots");
    registry
}
