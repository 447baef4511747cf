//! Where in which pipeline a target is asked for its passes.

use crate::{Level, LtoPhase};

/// The pipeline that is being built.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stage<'a> {
    /// Its level.
    pub level: Level,
    /// Its part in link-time optimization.
    pub phase: LtoPhase,
    /// The module's triple.
    pub triple: &'a str,
    /// The user's options for LLVM. Those that switch a target's passes in LLVM's pipelines do so in ours.
    pub llvm_args: &'a [String],
}

impl Stage<'_> {
    pub(super) fn optimizes(&self) -> bool {
        self.level != Level::O0
    }

    /// The value of one of LLVM's Boolean options, if it was given.
    pub(super) fn switch(&self, name: &str) -> Option<bool> {
        self.llvm_args.iter().rev().find_map(|arg| match arg.trim_start_matches('-').strip_prefix(name)? {
            "" | "=" | "=1" | "=true" | "=True" | "=TRUE" => Some(true),
            "=0" | "=false" | "=False" | "=FALSE" => Some(false),
            _ => None,
        })
    }
}
