//! LLVM 22 IR in Rust: data model, reader, writer, verifier and local analyses.
//!
//! Everything is a typed 32-bit id into a dense table. A [`Module`] owns its globals, and each
//! [`Function`] owns its [`Body`], so bodies are read, indexed, edited and written on all cores.
//! Types, constants, attributes and symbols are interned in a [`Pool`] through a shared reference.

pub mod analysis;
mod attrs;
mod body;
mod builder;
mod call_conv;
mod constant;
mod data_layout;
mod global;
mod intern;
mod intrinsic;
mod linkage;
pub mod metadata;
mod module;
mod op;
mod opcode;
mod place;
mod pool;
mod prefetch;
mod promote;
mod read;
pub mod stage;
mod target_info;
mod types;
mod typing;
mod upgrade;
mod value;
mod verify;
mod write;

pub use attrs::*;
pub use body::*;
pub use builder::*;
pub use call_conv::*;
pub use constant::*;
pub use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap};
pub use data_layout::*;
pub use global::*;
pub use intrinsic::Intrinsic;
pub use linkage::*;
pub use module::*;
pub use op::*;
pub use opcode::*;
pub use place::*;
pub use pool::*;
pub use promote::{promote, promote_body};
pub use read::{MAX_NESTING, ReadError, locate, read};
pub use target_info::{GpuSpaces, TargetInfo};
pub use types::*;
pub use typing::*;
pub use value::*;
pub use verify::{VerifyError, verify};
pub use write::{FunctionText, ModuleText, write};

/// Defines a table index that follows source order.
macro_rules! entity {
    ($($(#[$doc:meta])* $name:ident $prefix:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(u32);
        cranelift_entity::entity_impl!($name, $prefix);
    )*};
}
pub(crate) use entity;

/// Defines an enum whose variants each have one spelling in IR text.
macro_rules! keywords {
    ($(#[$meta:meta])* $name:ident { $($(#[$variant_meta:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $name {
            $(#[doc = concat!("`", $text, "`")] #[doc = ""] $(#[$variant_meta])* $variant,)*
        }

        impl $name {
            /// Every variant, in declaration order.
            pub const ALL: &'static [Self] = &[$(Self::$variant),*];

            /// The spelling in IR text.
            pub const fn keyword(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }

            /// The variant that is spelled `word`.
            #[allow(non_upper_case_globals)]
            pub fn from_keyword(word: &[u8]) -> Option<Self> {
                $(const $variant: &[u8] = $text.as_bytes();)*
                match word {
                    $($variant => Some(Self::$variant),)*
                    _ => Option::None,
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                out.write_str(self.keyword())
            }
        }
    };
}
pub(crate) use keywords;
