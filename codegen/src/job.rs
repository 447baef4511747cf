//! What a worker can be asked to do.

use std::num::NonZero;

use serde::{Deserialize, Serialize};
use surmise_ir::choice;
use surmise_ir::stage::Level;

/// One conversion of a module. Several inputs are first linked into one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Job {
    /// Text to bitcode.
    Assemble,
    /// Bitcode to text. The result is not verified.
    Disassemble,
    /// Text or bitcode to assembly or an object, after LLVM's own pipeline for the level.
    Compile(Compile),
    /// Text or bitcode through any of LLVM's passes, to IR or to machine code.
    Run(Run),
}

/// A batch of LLVM's passes, and what to make of their result.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    /// Pipeline text for LLVM. If empty, no pass runs.
    pub passes: String,
    /// The alias analyses, such as `basic-aa,tbaa`. If `None`, LLVM's default ones and the target's.
    pub alias_analyses: Option<String>,
    /// Whether LLVM's verifier runs after each pass.
    pub verify_each: bool,
    /// LLVM's options for this job. They come before [`Llvm::args`](crate::Llvm::args), which so override them.
    pub llvm_args: Vec<String>,
    /// The target, whose costs and passes the pipeline uses. A module with no triple that stays IR has none.
    pub options: Compile,
    /// What comes back.
    pub product: Product,
}

/// The result of a [`Run`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Product {
    /// The module as text.
    #[default]
    Text,
    /// The module as bitcode.
    Bitcode,
    /// Assembly or an object.
    Code,
}

impl Run {
    /// LLVM's own pipeline for the level, and then the back end.
    pub(crate) fn standard(options: &Compile) -> Self {
        let passes = format!("default<O{}>", options.level);
        Self { passes, options: options.clone(), product: Product::Code, ..Self::default() }
    }
}

/// How to make machine code. The default is a position-independent object at `O2`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Compile {
    /// Which standard pipeline runs first, and how hard the back end tries.
    pub level: Level,
    /// The kind of output.
    pub emit: Emit,
    /// The target triple. If empty, the module's; if that is empty too, the host's.
    pub triple: String,
    /// The processor for functions that name none: `native` for the host's, empty for the target's baseline.
    pub cpu: String,
    /// Features for functions that name none, such as `+avx2,-fma`.
    pub features: String,
    /// How code refers to addresses.
    pub relocation_model: RelocationModel,
    /// The [pass](crate::BackEndPass::label) after which the back end stops, and writes what it has as MIR text.
    pub stop_after: Option<String>,
    /// How many cores the back end may use; all if `None`. The output does not depend on it.
    pub threads: Option<NonZero<usize>>,
}

choice! {
    /// A kind of machine code.
    Emit {
        /// Assembly text.
        Assembly = "asm",
        /// An object file.
        #[default]
        Object = "obj",
    }
}

choice! {
    /// How code refers to addresses.
    RelocationModel {
        /// Position-independent code.
        #[default]
        Pic = "pic",
        /// Fixed addresses.
        Static = "static",
        /// Fixed addresses, with relocatable references to other modules.
        DynamicNoPic = "dynamic-no-pic",
        /// Position-independent code and read-only data.
        Ropi = "ropi",
        /// Writable data reached through a base register.
        Rwpi = "rwpi",
        /// Both `ropi` and `rwpi`.
        RopiRwpi = "ropi-rwpi",
    }
}
