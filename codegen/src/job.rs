//! What a worker can be asked to do.

use std::fmt;
use std::str::FromStr;

/// One conversion of a module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Job {
    /// Text to bitcode.
    Assemble,
    /// Bitcode to text. The result is not verified.
    Disassemble,
    /// Text or bitcode to assembly or an object.
    Compile(Compile),
}

/// How to make machine code. The default is a position-independent object at `O2`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Compile {
    /// Which of LLVM's `default<On>` pipelines runs first, and how hard the back end tries.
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
}

/// Defines an option whose values each have one spelling.
macro_rules! choice {
    ($(#[$meta:meta])* $name:ident { $($(#[$variant_meta:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub enum $name {
            $($(#[$variant_meta])* $variant,)*
        }

        impl FromStr for $name {
            type Err = String;
            fn from_str(text: &str) -> Result<Self, String> {
                match text {
                    $($text => Ok(Self::$variant),)*
                    _ => Err(format!("expected one of {}", [$($text),*].join(", "))),
                }
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.write_str(match self {
                    $(Self::$variant => $text,)*
                })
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
