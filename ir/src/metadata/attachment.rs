//! Kinds of attachment, and the attachments of a global.

use super::Md;
use crate::{Pool, Symbol};

/// The name under which a node is attached. It has no order: the number of a custom kind depends on thread timing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MdKind(u32);

macro_rules! fixed_kinds {
    ($($number:literal $name:ident $text:literal,)*) => {
        const FIXED_NAMES: &[&str] = &[$($text),*];

        impl MdKind {
            $(#[doc = concat!("`!", $text, "`")] pub const $name: Self = Self($number);)*

            /// The kind of this name, given without the `!`.
            pub fn named(pool: &Pool, name: impl AsRef<[u8]>) -> Self {
                $(const $name: &[u8] = $text.as_bytes();)*
                match name.as_ref() {
                    $($name => Self::$name,)*
                    custom => Self(FIXED_NAMES.len() as u32 + pool.symbol(custom).0),
                }
            }
        }
    };
}

impl MdKind {
    /// The name, without the `!`.
    #[inline]
    pub fn name(self, pool: &Pool) -> &[u8] {
        match self.0.checked_sub(FIXED_NAMES.len() as u32) {
            Some(custom) => &pool[Symbol(custom)],
            None => FIXED_NAMES[self.0 as usize].as_bytes(),
        }
    }

    /// Whether LLVM gives the kind a fixed number.
    #[inline]
    pub fn is_fixed(self) -> bool {
        (self.0 as usize) < FIXED_NAMES.len()
    }
}

/// The nodes attached to a global, in the order that they were added. A kind may repeat.
#[derive(Clone, Debug, Default)]
pub struct Attachments(Vec<(MdKind, Md)>);

impl Attachments {
    /// Whether nothing is attached.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Every attachment.
    pub fn iter(&self) -> impl Iterator<Item = (MdKind, Md)> + '_ {
        self.0.iter().copied()
    }

    /// The first node of a kind.
    pub fn get(&self, kind: MdKind) -> Option<Md> {
        self.all(kind).next()
    }

    /// Every node of a kind.
    pub fn all(&self, kind: MdKind) -> impl Iterator<Item = Md> + '_ {
        self.iter().filter(move |&(other, _)| other == kind).map(|(_, md)| md)
    }

    /// Adds a node beside any others of its kind.
    pub fn push(&mut self, kind: MdKind, md: Md) {
        self.0.push((kind, md));
    }

    /// Makes `md` the only node of its kind.
    pub fn set(&mut self, kind: MdKind, md: Md) {
        self.remove(kind);
        self.push(kind, md);
    }

    /// Removes every node of a kind.
    pub fn remove(&mut self, kind: MdKind) {
        self.retain(|other, _| other != kind);
    }

    /// Keeps the attachments that `keep` accepts.
    pub fn retain(&mut self, mut keep: impl FnMut(MdKind, Md) -> bool) {
        self.0.retain(|&(kind, md)| keep(kind, md));
    }
}

fixed_kinds! {
    0 DBG "dbg",
    1 TBAA "tbaa",
    2 PROF "prof",
    3 FPMATH "fpmath",
    4 RANGE "range",
    5 TBAA_STRUCT "tbaa.struct",
    6 INVARIANT_LOAD "invariant.load",
    7 ALIAS_SCOPE "alias.scope",
    8 NOALIAS "noalias",
    9 NONTEMPORAL "nontemporal",
    10 MEM_PARALLEL_LOOP_ACCESS "llvm.mem.parallel_loop_access",
    11 NONNULL "nonnull",
    12 DEREFERENCEABLE "dereferenceable",
    13 DEREFERENCEABLE_OR_NULL "dereferenceable_or_null",
    14 MAKE_IMPLICIT "make.implicit",
    15 UNPREDICTABLE "unpredictable",
    16 INVARIANT_GROUP "invariant.group",
    17 ALIGN "align",
    18 LOOP "llvm.loop",
    19 TYPE "type",
    20 SECTION_PREFIX "section_prefix",
    21 ABSOLUTE_SYMBOL "absolute_symbol",
    22 ASSOCIATED "associated",
    23 CALLEES "callees",
    24 IRR_LOOP "irr_loop",
    25 ACCESS_GROUP "llvm.access.group",
    26 CALLBACK "callback",
    27 PRESERVE_ACCESS_INDEX "llvm.preserve.access.index",
    28 VCALL_VISIBILITY "vcall_visibility",
    29 NOUNDEF "noundef",
    30 ANNOTATION "annotation",
    31 NOSANITIZE "nosanitize",
    32 FUNC_SANITIZE "func_sanitize",
    33 EXCLUDE "exclude",
    34 MEMPROF "memprof",
    35 CALLSITE "callsite",
    36 KCFI_TYPE "kcfi_type",
    37 PCSECTIONS "pcsections",
    38 ASSIGN_ID "DIAssignID",
    39 CORO_OUTSIDE_FRAME "coro.outside.frame",
    40 MMRA "mmra",
    41 NOALIAS_ADDRSPACE "noalias.addrspace",
    42 CALLEE_TYPE "callee_type",
    43 NOFREE "nofree",
    44 CAPTURES "captures",
    45 ALLOC_TOKEN "alloc_token",
    46 IMPLICIT_REF "implicit.ref",
}
