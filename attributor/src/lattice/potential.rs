//! What a value may be.

use surmise_ir::{Constant, Pool, Type, Value};

use super::Lattice;

/// The constant that may stand for a value, from best to worst.
///
/// Poison may be replaced with `undef`, and `undef` with any constant, so a meet takes the more defined side.
/// A fact that used such a meet holds once the replacement is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Potential {
    /// No value has arrived. Once settled: the code never yields one.
    None,
    /// Poison.
    Poison,
    /// `undef` or poison.
    Undef,
    /// This constant, or something that it may replace.
    Constant(Value),
    /// Anything.
    Unknown,
}

impl Potential {
    /// What a constant is.
    #[inline]
    pub fn of(pool: &Pool, constant: Value) -> Self {
        match pool.as_constant(constant) {
            Some(Constant::Poison(_)) => Self::Poison,
            Some(Constant::Undef(_)) => Self::Undef,
            _ => Self::Constant(constant),
        }
    }

    /// The constant to put in place of a value of type `ty`.
    pub fn replacement(self, pool: &Pool, ty: Type) -> Option<Value> {
        match self {
            Self::None | Self::Poison => Some(pool.poison(ty)),
            Self::Undef => Some(pool.undef(ty)),
            Self::Constant(constant) => Some(constant),
            Self::Unknown => None,
        }
    }

    /// Whether no defined value has arrived, so that a use which needs one has undefined behavior.
    #[inline]
    pub fn is_undefined(self) -> bool {
        matches!(self, Self::None | Self::Poison | Self::Undef)
    }

    #[inline]
    fn depth(self) -> u8 {
        match self {
            Self::None => 0,
            Self::Poison => 1,
            Self::Undef => 2,
            Self::Constant(_) => 3,
            Self::Unknown => 4,
        }
    }
}

impl Lattice for Potential {
    #[inline]
    fn best() -> Self {
        Self::None
    }

    #[inline]
    fn worst() -> Self {
        Self::Unknown
    }

    #[inline]
    fn meet(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Constant(a), Self::Constant(b)) if a != b => Self::Unknown,
            _ => std::cmp::max_by_key(*self, *other, |side| side.depth()),
        }
    }

    #[inline]
    fn join(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Constant(a), Self::Constant(b)) if a != b => Self::Undef,
            _ => std::cmp::min_by_key(*self, *other, |side| side.depth()),
        }
    }
}
