//! Sets of byte offsets.

use smallvec::{SmallVec, smallvec};

use super::Lattice;

/// The offsets from a pointer at which something is certain. More is better.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ByteRanges(SmallVec<[(i64, i64); 1]>);

impl ByteRanges {
    /// `len` bytes from `start`; none if the end cannot be counted.
    pub fn span(start: i64, len: u64) -> Self {
        match start.checked_add_unsigned(len) {
            Some(end) if start < end => Self(smallvec![(start, end)]),
            _ => Self::default(),
        }
    }

    /// Half-open ranges that are sorted, and neither empty nor touching.
    pub fn ranges(&self) -> &[(i64, i64)] {
        &self.0
    }

    /// Whether there is no offset.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// How many bytes in a row there are from `start`.
    pub fn run_from(&self, start: i64) -> u64 {
        self.0.iter().find(|range| (range.0..range.1).contains(&start)).map_or(0, |range| range.1.abs_diff(start))
    }

    /// Every offset plus `distance`. A range that cannot be counted is left out.
    pub fn shifted(&self, distance: i64) -> Self {
        let shift = |&(start, end): &(i64, i64)| Some((start.checked_add(distance)?, end.checked_add(distance)?));
        Self(self.0.iter().filter_map(shift).collect())
    }

    /// The offsets that are not in `other`.
    pub fn without(&self, other: &Self) -> Self {
        let starts = [i64::MIN].into_iter().chain(other.0.iter().map(|range| range.1));
        let ends = other.0.iter().map(|range| range.0).chain([i64::MAX]);
        self.meet(&Self(starts.zip(ends).filter(|(start, end)| start < end).collect()))
    }

    /// The lowest `count` ranges.
    pub fn truncated(mut self, count: usize) -> Self {
        self.0.truncate(count);
        self
    }
}

/// Takes half-open ranges in any order.
impl FromIterator<(i64, i64)> for ByteRanges {
    fn from_iter<I: IntoIterator<Item = (i64, i64)>>(ranges: I) -> Self {
        let mut ranges: SmallVec<_> = ranges.into_iter().filter(|(start, end)| start < end).collect();
        ranges.sort_unstable();
        ranges.dedup_by(|next: &mut (i64, i64), kept: &mut (i64, i64)| {
            let touches = next.0 <= kept.1;
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
        Self(ranges)
    }
}

impl Lattice for ByteRanges {
    fn best() -> Self {
        Self(smallvec![(i64::MIN, i64::MAX)])
    }

    fn worst() -> Self {
        Self::default()
    }

    fn meet(&self, other: &Self) -> Self {
        let (mut left, mut right, mut common) = (&self.0[..], &other.0[..], SmallVec::new());
        while let ([a, ..], [b, ..]) = (left, right) {
            let (start, end) = (a.0.max(b.0), a.1.min(b.1));
            if start < end {
                common.push((start, end));
            }
            if a.1 < b.1 { left = &left[1..] } else { right = &right[1..] }
        }
        Self(common)
    }

    fn join(&self, other: &Self) -> Self {
        self.0.iter().chain(&other.0).copied().collect()
    }
}
