//! What a number may be.

use surmise_ir::analysis::{FpClass, IntRange};

use super::Lattice;

/// Where widening stops: the limits of C's integer types, and the numbers around zero.
const THRESHOLDS: [i128; 12] =
    [-(1 << 31), -(1 << 15), -128, -1, 0, 1, 127, 255, (1 << 15) - 1, (1 << 16) - 1, (1 << 31) - 1, (1 << 32) - 1];

/// The integers that a value may be, unless it is poison.
///
/// Sets that are no arc are rounded up to one, so the order of meets and joins may change how sharp a result is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interval {
    /// None.
    Empty,
    /// Those of a range that is neither empty nor full.
    Within(IntRange),
    /// Any.
    Full,
}

impl Interval {
    /// The same numbers, for a type that has those of `full`.
    #[inline]
    pub fn to_range(self, full: IntRange) -> IntRange {
        match self {
            Self::Empty => IntRange::empty(full.bits()),
            Self::Within(range) => range,
            Self::Full => full,
        }
    }
}

impl From<IntRange> for Interval {
    #[inline]
    fn from(range: IntRange) -> Self {
        match range {
            _ if range.is_empty() => Self::Empty,
            _ if range.is_full() => Self::Full,
            _ => Self::Within(range),
        }
    }
}

impl Lattice for Interval {
    fn best() -> Self {
        Self::Empty
    }

    fn worst() -> Self {
        Self::Full
    }

    #[inline]
    fn meet(&self, other: &Self) -> Self {
        match (*self, *other) {
            (Self::Empty, only) | (only, Self::Empty) => only,
            (Self::Within(a), Self::Within(b)) => a.union(b).into(),
            _ => Self::Full,
        }
    }

    #[inline]
    fn join(&self, other: &Self) -> Self {
        match (*self, *other) {
            (Self::Full, only) | (only, Self::Full) => only,
            (Self::Within(a), Self::Within(b)) => a.intersection(b).into(),
            _ => Self::Empty,
        }
    }

    fn widen(&self) -> Self {
        let Self::Within(range) = *self else { return *self };
        let bits = range.bits();
        let (min, max) = IntRange::full(bits).signed_bounds().expect("a full range has numbers");
        let (least, greatest) = range.signed_bounds().expect("the range is not empty");
        if (least, greatest) == (min, max) {
            return if range.contains(0) { Self::Full } else { IntRange::single(bits, 0).complement().into() };
        }
        let below = THRESHOLDS.into_iter().rfind(|&bound| bound <= least).map_or(min, |bound| bound.max(min));
        let above = THRESHOLDS.into_iter().find(|&bound| bound >= greatest).map_or(max, |bound| bound.min(max));
        IntRange::inclusive(bits, below as u128, above as u128).into()
    }
}

impl Lattice for FpClass {
    fn best() -> Self {
        Self::empty()
    }

    fn worst() -> Self {
        Self::all()
    }

    fn meet(&self, other: &Self) -> Self {
        *self | *other
    }

    fn join(&self, other: &Self) -> Self {
        *self & *other
    }
}
