//! Offsets that are evenly spaced.

use surmise_ir::Align;

use crate::queries::{Offset, gcd};

/// `start` plus any multiple of `stride`. A stride of zero leaves one offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Spread {
    start: i64,
    stride: u64,
}

/// Offsets and sizes are kept below this, so that no sum of them overflows.
pub(super) const FAR: u64 = 1 << 31;

/// How a read stands to a write.
pub(super) enum Overlap {
    None,
    /// Wherever it meets the write it lies within that, at these offsets.
    Within(Spread),
    Partial,
}

impl Spread {
    pub(super) const ANY: Self = Self { start: 0, stride: 1 };

    pub(super) fn at(offset: i64) -> Self {
        Self::new(offset, 0)
    }

    fn new(start: i64, stride: u64) -> Self {
        match stride {
            0 if start.unsigned_abs() < FAR => Self { start, stride },
            1..FAR => Self { start: start.rem_euclid(stride as i64), stride },
            _ => Self::ANY,
        }
    }

    pub(super) fn exact(self) -> Option<i64> {
        (self.stride == 0).then_some(self.start)
    }

    /// The least spread that holds both.
    pub(super) fn union(self, other: Self) -> Self {
        Self::new(self.start, gcd(gcd(self.stride, other.stride), self.start.abs_diff(other.start)))
    }

    /// Every sum of an offset of each.
    pub(super) fn plus(self, other: Self) -> Self {
        Self::new(self.start + other.start, gcd(self.stride, other.stride))
    }

    /// Where a `getelementptr` leads from here.
    pub(super) fn after(self, step: Offset) -> Self {
        /// No pointer is so narrow that a smaller sum wraps.
        const NEAR: u64 = 1 << 15;
        let sum = self.plus(Self::new(step.constant(), step.stride()));
        match sum.stride {
            _ if step.in_bounds => sum,
            0 if sum.start.unsigned_abs() < NEAR => sum,
            // A sum that may wrap keeps only its low bits.
            stride => Self::new(sum.start, gcd(stride, NEAR)),
        }
    }

    /// The offsets that are multiples of `align`, or more.
    pub(super) fn aligned(self, align: Align) -> Self {
        let align = align.bytes().min(16);
        let mut first = (0..align).map(|steps| self.start + (steps * self.stride) as i64);
        match first.find(|offset| offset % align as i64 == 0) {
            Some(first) => Self::new(first, self.stride * (align / gcd(self.stride, align))),
            None => self,
        }
    }

    /// The offsets at which `width` bytes fit into `size`. A single offset is given even if they do not.
    pub(super) fn fitting(self, width: u64, size: u64) -> impl Iterator<Item = u64> {
        let next = move |offset: &u64| offset.checked_add(self.stride).filter(|_| self.stride != 0);
        let fits = move |offset: &u64| self.stride == 0 || offset.saturating_add(width) <= size;
        std::iter::successors(Some(self.start as u64), next).take_while(fits)
    }

    /// How a read of `width` bytes here stands to a write of `size` bytes. Both are below [`FAR`].
    pub(super) fn overlap(self, width: u64, write: Self, size: u64) -> Overlap {
        let (width, size) = (width as i64, size as i64);
        let (distance, stride) = (self.start - write.start, gcd(self.stride, write.stride) as i64);
        let first = if stride == 0 { distance } else { (distance + width - 1).rem_euclid(stride) - (width - 1) };
        if first <= -width || first >= size {
            return Overlap::None;
        }
        let last = if stride == 0 { first } else { first + (size - 1 - first) / stride * stride };
        match first >= 0 && last + width <= size {
            true => Overlap::Within(Self::new(first, if first == last { 0 } else { stride as u64 })),
            false => Overlap::Partial,
        }
    }
}
