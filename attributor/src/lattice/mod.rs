//! The values that facts take.
//!
//! Attributes pick from this stock, or bring their own [`Lattice`]. A pair of lattices is one too.

mod bytes;
mod laws;
mod numbers;
mod potential;
mod sets;

use std::fmt::Debug;

pub use bytes::ByteRanges;
pub use laws::broken_law;
pub use numbers::Interval;
pub use potential::Potential;
pub use sets::{MaySet, MustSet};
use surmise_ir::{Align, Captures, MemoryEffects, ModRef};

/// Claims, ordered by how much they promise.
///
/// `meet` and `join` are each commutative, associative and idempotent, and absorb each other. A fact only ever moves
/// one way, so a solve ends; a fact that moves too often is [widened](Self::widen).
pub trait Lattice: Clone + PartialEq + Debug + Send + 'static {
    /// The claim that promises everything. It is true of code that never runs.
    fn best() -> Self;

    /// The claim that promises nothing.
    fn worst() -> Self;

    /// What holds if either claim may be the true one.
    fn meet(&self, other: &Self) -> Self;

    /// What holds if both claims do.
    fn join(&self, other: &Self) -> Self;

    /// A claim no better than this one, from a short list of thresholds.
    fn widen(&self) -> Self {
        Self::worst()
    }

    /// Whether this claim promises all that `other` does.
    fn implies(&self, other: &Self) -> bool {
        self.meet(other) == *other
    }

    /// The meet of all claims. It stops at the worst, so that later inputs are never asked for.
    fn meet_all(claims: impl IntoIterator<Item = Self>) -> Self {
        let (mut met, worst) = (Self::best(), Self::worst());
        for claim in claims {
            met = met.meet(&claim);
            if met == worst {
                break;
            }
        }
        met
    }

    /// The join with a claim that is worked out only if it could add something.
    fn or_prove(self, other: impl FnOnce() -> Self) -> Self {
        if self == Self::best() { self } else { self.join(&other()) }
    }
}

/// An upper bound. `u64::MAX` stands for none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct AtMost(pub u64);

/// A lower bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct AtLeast(pub u64);

macro_rules! lattices {
    ($($ty:ty: $best:expr, $worst:expr, $meet:path, $join:path;)*) => {$(
        impl Lattice for $ty {
            #[inline]
            fn best() -> Self {
                $best
            }

            #[inline]
            fn worst() -> Self {
                $worst
            }

            #[inline]
            fn meet(&self, other: &Self) -> Self {
                $meet(*self, *other)
            }

            #[inline]
            fn join(&self, other: &Self) -> Self {
                $join(*self, *other)
            }
        }
    )*};
}

lattices! {
    bool: true, false, Ord::min, Ord::max;
    AtMost: AtMost(0), AtMost(u64::MAX), Ord::max, Ord::min;
    AtLeast: AtLeast(u64::MAX), AtLeast(0), Ord::min, Ord::max;
    Align: Align::MAX, Align::ONE, Ord::min, Ord::max;
    ModRef: ModRef::empty(), ModRef::all(), ModRef::union, ModRef::intersection;
    MemoryEffects: MemoryEffects::NONE, MemoryEffects::ANY, std::ops::BitOr::bitor, std::ops::BitAnd::bitand;
    Captures: Captures::NONE, Captures::ALL, std::ops::BitOr::bitor, std::ops::BitAnd::bitand;
}

/// Makes a struct of lattices a lattice, field by field.
///
/// ```
/// use surmise_attributor::lattice::{AtMost, Lattice};
///
/// #[derive(Clone, Debug, PartialEq)]
/// struct Cost {
///     never_blocks: bool,
///     allocations: AtMost,
/// }
/// surmise_attributor::product_lattice!(Cost { never_blocks, allocations });
///
/// assert_eq!(Cost::best().allocations, AtMost(0));
/// ```
#[macro_export]
macro_rules! product_lattice {
    ($name:ty { $($field:ident),+ }) => {
        impl $crate::lattice::Lattice for $name {
            fn best() -> Self {
                Self { $($field: $crate::lattice::Lattice::best()),+ }
            }

            fn worst() -> Self {
                Self { $($field: $crate::lattice::Lattice::worst()),+ }
            }

            fn meet(&self, other: &Self) -> Self {
                Self { $($field: $crate::lattice::Lattice::meet(&self.$field, &other.$field)),+ }
            }

            fn join(&self, other: &Self) -> Self {
                Self { $($field: $crate::lattice::Lattice::join(&self.$field, &other.$field)),+ }
            }

            fn widen(&self) -> Self {
                Self { $($field: $crate::lattice::Lattice::widen(&self.$field)),+ }
            }
        }
    };
}

/// Makes a lattice of a type whose `Ord` runs from the best claim to the worst.
#[macro_export]
macro_rules! ordered_lattice {
    ($name:ty: $best:expr, $worst:expr) => {
        impl $crate::lattice::Lattice for $name {
            fn best() -> Self {
                $best
            }

            fn worst() -> Self {
                $worst
            }

            fn meet(&self, other: &Self) -> Self {
                *self.max(other)
            }

            fn join(&self, other: &Self) -> Self {
                *self.min(other)
            }
        }
    };
}

impl<A: Lattice, B: Lattice> Lattice for (A, B) {
    fn best() -> Self {
        (A::best(), B::best())
    }

    fn worst() -> Self {
        (A::worst(), B::worst())
    }

    fn meet(&self, other: &Self) -> Self {
        (self.0.meet(&other.0), self.1.meet(&other.1))
    }

    fn join(&self, other: &Self) -> Self {
        (self.0.join(&other.0), self.1.join(&other.1))
    }

    fn widen(&self) -> Self {
        (self.0.widen(), self.1.widen())
    }
}

/// Whether all cases agree on one answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flat<T> {
    /// There is no case.
    None,
    /// Every case has this answer.
    One(T),
    /// Cases may differ.
    Many,
}

impl<T: Clone + PartialEq + Debug + Send + 'static> Lattice for Flat<T> {
    fn best() -> Self {
        Self::None
    }

    fn worst() -> Self {
        Self::Many
    }

    fn meet(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::None, only) | (only, Self::None) => only.clone(),
            _ if self == other => self.clone(),
            _ => Self::Many,
        }
    }

    fn join(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Many, only) | (only, Self::Many) => only.clone(),
            _ if self == other => self.clone(),
            _ => Self::None,
        }
    }
}
