//! Where in which pipeline a target is asked for its passes.

use crate::Level;
use crate::job::choice;

choice! {
    /// A place in the standard pipelines where passes can be added. These are LLVM's.
    ExtensionPoint {
        /// Before all else, except after linking.
        #[default]
        PipelineStart = "pipeline-start",
        /// After the first clean-up of the front end's output, before `ipsccp`.
        EarlySimplification = "early-simplification",
        /// After each `instcombine`.
        Peephole = "peephole",
        /// In the inliner's walk, before each function is simplified.
        CgsccLate = "cgscc-late",
        /// In the second loop pipeline, before `loop-deletion`.
        LateLoop = "late-loop",
        /// At the end of the second loop pipeline.
        LoopEnd = "loop-end",
        /// Near the end of function simplification.
        ScalarLate = "scalar-late",
        /// Before the function optimization pipeline.
        OptimizerEarly = "optimizer-early",
        /// Before the vectorizers.
        VectorizerStart = "vectorizer-start",
        /// After the vectorizers.
        VectorizerEnd = "vectorizer-end",
        /// After the function optimization pipeline.
        OptimizerLast = "optimizer-last",
        /// At the start of `lto<On>`.
        FullLtoEarly = "full-lto-early",
        /// At the end of `lto<On>`.
        FullLtoLast = "full-lto-last",
    }
}

impl ExtensionPoint {
    /// What its passes run on, as pipeline text spells it: `module`, `cgscc`, `function` or `loop`.
    pub fn unit(self) -> &'static str {
        match self {
            Self::PipelineStart
            | Self::EarlySimplification
            | Self::OptimizerEarly
            | Self::OptimizerLast
            | Self::FullLtoEarly
            | Self::FullLtoLast => "module",
            Self::CgsccLate => "cgscc",
            Self::Peephole | Self::ScalarLate | Self::VectorizerStart | Self::VectorizerEnd => "function",
            Self::LateLoop | Self::LoopEnd => "loop",
        }
    }
}

choice! {
    /// The part that a pipeline plays in link-time optimization, spelled as the pipeline's name.
    LtoPhase {
        /// No part: the module goes on to code generation.
        #[default]
        None = "default",
        /// The module will be linked with others into one.
        FullPreLink = "lto-pre-link",
        /// The module is the result of that.
        FullPostLink = "lto",
        /// The module will import from others.
        ThinPreLink = "thinlto-pre-link",
        /// The module has done so.
        ThinPostLink = "thinlto",
    }
}

impl LtoPhase {
    /// Whether more code may yet join the module.
    pub fn is_pre_link(self) -> bool {
        matches!(self, Self::FullPreLink | Self::ThinPreLink)
    }
}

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
