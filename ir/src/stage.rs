//! The words that a pipeline's builder and the targets share: levels, phases and extension points.

/// Defines an option whose values each have one spelling.
#[doc(hidden)]
#[macro_export]
macro_rules! choice {
    ($(#[$meta:meta])* $name:ident { $($(#[$variant_meta:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $($(#[$variant_meta])* $variant,)*
        }

        impl $name {
            /// Every value.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its spelling.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }
        }

        impl std::str::FromStr for $name {
            type Err = String;
            fn from_str(text: &str) -> Result<Self, String> {
                match text {
                    $($text => Ok(Self::$variant),)*
                    _ => Err(format!("expected one of {}", [$($text),*].join(", "))),
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                out.pad(self.name())
            }
        }
    };
}

choice! {
    /// An optimization level, spelled as after `-O`.
    Level {
        /// No optimization.
        O0 = "0",
        /// Quick optimization.
        O1 = "1",
        /// Full optimization.
        #[default]
        O2 = "2",
        /// Speed at any size.
        O3 = "3",
        /// Small code.
        Os = "s",
        /// The smallest code.
        Oz = "z",
    }
}

impl Level {
    /// Whether it is `Os` or `Oz`.
    pub fn favours_size(self) -> bool {
        matches!(self, Self::Os | Self::Oz)
    }

    /// How hard it tries for speed, from 0 to 3.
    pub fn speed(self) -> u8 {
        if self.favours_size() { 2 } else { self as u8 }
    }
}

choice! {
    /// What a pass runs on, from the outside in. Its adaptor in pipeline text has the same name.
    #[derive(PartialOrd, Ord)]
    Unit {
        /// The whole module.
        #[default]
        Module = "module",
        /// A cycle of the call graph, callees first.
        Cgscc = "cgscc",
        /// A function.
        Function = "function",
        /// A loop, inner ones first.
        Loop = "loop",
        /// An outermost loop with all that it holds. These passes stand among the loop passes.
        LoopNest = "loop-nest",
    }
}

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
    /// What its passes run on.
    pub fn unit(self) -> Unit {
        match self {
            Self::PipelineStart
            | Self::EarlySimplification
            | Self::OptimizerEarly
            | Self::OptimizerLast
            | Self::FullLtoEarly
            | Self::FullLtoLast => Unit::Module,
            Self::CgsccLate => Unit::Cgscc,
            Self::Peephole | Self::ScalarLate | Self::VectorizerStart | Self::VectorizerEnd => Unit::Function,
            Self::LateLoop | Self::LoopEnd => Unit::Loop,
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
