//! Ranges of integers.

mod edges;
mod transfer;
pub(super) mod values;

use std::fmt;

use smallvec::SmallVec;

use crate::{IntPredicate, sign_extend, truncate};

/// The integers of one width, from 1 to 128 bits, that lie on an arc: it may wrap from the largest to zero.
///
/// Numbers go in and out zero-extended unless they are called signed. A set that is no arc is rounded up to the
/// smallest arc around it. Results leave out poison and undefined behavior, so an operation that can give nothing
/// else has the empty range.
///
/// ```
/// use surmise_ir::analysis::IntRange;
/// use surmise_ir::{BinaryOp, Flags, IntPredicate};
///
/// let index = IntRange::satisfying(IntPredicate::Ult, IntRange::single(8, 10));
/// let next = index.binary(BinaryOp::Add, Flags::empty(), IntRange::single(8, 1));
/// assert_eq!(next.unsigned_bounds(), Some((1, 10)));
/// assert_eq!(next.compare(IntPredicate::Eq, IntRange::single(8, 0)), Some(false));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct IntRange {
    /// Zero in the empty and the full range, so that equal sets are equal values.
    first: u128,
    last: u128,
    bits: u32,
    empty: bool,
}

/// The least and the greatest of a run of unsigned numbers.
type Run = (u128, u128);

impl IntRange {
    /// No number.
    ///
    /// # Panics
    /// As in all constructors, unless `bits` is from 1 to 128.
    pub fn empty(bits: u32) -> Self {
        Self { empty: true, ..Self::single(bits, 0) }
    }

    /// Every number.
    pub fn full(bits: u32) -> Self {
        Self::inclusive(bits, 0, u128::MAX)
    }

    /// One number, wrapped to the width.
    pub fn single(bits: u32, number: u128) -> Self {
        Self::inclusive(bits, number, number)
    }

    /// The numbers from `first` upwards to `last`, both wrapped to the width.
    #[inline]
    pub fn inclusive(bits: u32, first: u128, last: u128) -> Self {
        assert!((1..=128).contains(&bits), "a range has 1 to 128 bits");
        let (first, last) = (truncate(first, bits), truncate(last, bits));
        let is_full = first == truncate(last.wrapping_add(1), bits);
        let (first, last) = if is_full { (0, truncate(u128::MAX, bits)) } else { (first, last) };
        Self { first, last, bits, empty: false }
    }

    /// The numbers from `start` upwards to just before `end`, as IR writes a range. Equal ends give the empty one.
    pub fn half_open(bits: u32, start: u128, end: u128) -> Self {
        let range = Self::inclusive(bits, start, end.wrapping_sub(1));
        if range.is_full() { Self::empty(bits) } else { range }
    }

    /// The ends that IR writes. The empty and the full range have none.
    pub fn to_half_open(self) -> Option<(u128, u128)> {
        (!self.empty && !self.is_full()).then(|| (self.first, self.wrap(self.last.wrapping_add(1))))
    }

    /// The width of the numbers.
    pub fn bits(self) -> u32 {
        self.bits
    }

    /// Whether the range has no number.
    pub fn is_empty(self) -> bool {
        self.empty
    }

    /// Whether the range has every number.
    pub fn is_full(self) -> bool {
        self.span() == self.ones()
    }

    /// The number, if there is exactly one.
    pub fn as_single(self) -> Option<u128> {
        (!self.empty && self.first == self.last).then_some(self.first)
    }

    /// Whether `number`, wrapped to the width, is in the range.
    pub fn contains(self, number: u128) -> bool {
        !self.empty && self.wrap(number.wrapping_sub(self.first)) <= self.span()
    }

    /// Whether each number of `other` is in the range.
    pub fn contains_range(self, other: Self) -> bool {
        let start = self.wrap(other.first.wrapping_sub(self.first));
        other.empty || self.is_full() || self.contains(other.first) && other.span() <= self.span() - start
    }

    /// The least and the greatest number, read as unsigned.
    pub fn unsigned_bounds(self) -> Option<(u128, u128)> {
        (!self.empty).then(|| if self.first <= self.last { (self.first, self.last) } else { (0, self.ones()) })
    }

    /// The least and the greatest number, read as signed.
    pub fn signed_bounds(self) -> Option<(i128, i128)> {
        let (least, greatest) = self.flip_sign().unsigned_bounds()?;
        Some((self.signed(least ^ self.sign_bit()), self.signed(greatest ^ self.sign_bit())))
    }

    /// The numbers that are not in the range.
    pub fn complement(self) -> Self {
        if self.empty {
            Self::full(self.bits)
        } else {
            Self::half_open(self.bits, self.last.wrapping_add(1), self.first)
        }
    }

    /// The smallest range around both.
    pub fn union(self, other: Self) -> Self {
        self.expect_width_of(other);
        if self.contains_range(other) { self } else { Self::around(self.bits, [self, other]) }
    }

    /// The smallest range around the numbers that are in both.
    pub fn intersection(self, other: Self) -> Self {
        self.expect_width_of(other);
        if other.contains_range(self) {
            return self;
        }
        let shared = self.runs().flat_map(|a| other.runs().map(move |b| (a.0.max(b.0), a.1.min(b.1))));
        Self::around(self.bits, shared.map(|run| self.clamped(run)))
    }

    /// Each `x` for which `x predicate y` holds for some `y` in `other`: what an edge on which it holds says of `x`.
    pub fn satisfying(predicate: IntPredicate, other: Self) -> Self {
        use IntPredicate::*;
        let signed = predicate.is_signed();
        let (bits, bias) = (other.bits, if signed { other.sign_bit() } else { 0 });
        let Some((least, greatest)) = if signed { other.flip_sign() } else { other }.unsigned_bounds() else {
            return other;
        };
        let (least, greatest) = (least ^ bias, greatest ^ bias);
        match predicate {
            Eq => other,
            Ne if other.as_single().is_some() => other.complement(),
            Ne => Self::full(bits),
            Ult | Slt => Self::half_open(bits, bias, greatest),
            Ule | Sle => Self::inclusive(bits, bias, greatest),
            Ugt | Sgt => Self::half_open(bits, least.wrapping_add(1), bias),
            Uge | Sge => Self::inclusive(bits, least, bias.wrapping_sub(1)),
        }
    }

    /// The answer of `x predicate y`, if it is the same for all `x` in this range and `y` in `other`.
    /// `None` also if either is empty.
    pub fn compare(self, predicate: IntPredicate, other: Self) -> Option<bool> {
        self.expect_width_of(other);
        let possible = |predicate| !Self::satisfying(predicate, other).complement().contains_range(self);
        let (holds, fails) = (possible(predicate), possible(predicate.inverse()));
        (holds != fails).then_some(holds)
    }

    /// One less than the count of numbers, if there are any.
    pub(super) fn span(self) -> u128 {
        self.wrap(self.last.wrapping_sub(self.first))
    }

    fn expect_width_of(self, other: Self) {
        assert_eq!(self.bits, other.bits, "ranges that meet have the same width");
    }

    fn wrap(self, number: u128) -> u128 {
        truncate(number, self.bits)
    }

    fn ones(self) -> u128 {
        self.wrap(u128::MAX)
    }

    fn sign_bit(self) -> u128 {
        1 << (self.bits - 1)
    }

    fn signed(self, number: u128) -> i128 {
        sign_extend(number, self.bits)
    }

    /// Turns signed order into unsigned order, and back.
    fn flip_sign(self) -> Self {
        if self.empty {
            self
        } else {
            Self::inclusive(self.bits, self.first ^ self.sign_bit(), self.last ^ self.sign_bit())
        }
    }

    /// The part of a run that this width holds.
    fn clamped(self, (least, greatest): Run) -> Self {
        let greatest = greatest.min(self.ones());
        if least <= greatest { Self::inclusive(self.bits, least, greatest) } else { Self::empty(self.bits) }
    }

    /// The range, cut where it wraps.
    fn runs(self) -> impl Iterator<Item = Run> {
        let wraps = self.first > self.last;
        let high = (self.first, if wraps { self.ones() } else { self.last });
        wraps.then_some((0, self.last)).into_iter().chain((!self.empty).then_some(high))
    }

    /// The smallest range around all of these: it leaves out the widest gap between them.
    fn around(bits: u32, ranges: impl IntoIterator<Item = Self>) -> Self {
        let mut runs: SmallVec<[Run; 8]> = ranges.into_iter().flat_map(Self::runs).collect();
        runs.sort_unstable();
        let (Some(&(least, mut reach)), Some(greatest)) = (runs.first(), runs.iter().map(|run| run.1).max()) else {
            return Self::empty(bits);
        };
        let mut best = Self::inclusive(bits, least, greatest);
        for &(start, end) in &runs[1..] {
            let without_gap = Self::inclusive(bits, start, reach);
            if start > reach && without_gap.span() < best.span() {
                best = without_gap;
            }
            reach = reach.max(end);
        }
        best
    }
}

impl fmt::Debug for IntRange {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "i{} ", self.bits)?;
        match self.to_half_open() {
            Some(_) => write!(out, "{}..={}", self.signed(self.first), self.signed(self.last)),
            None => out.write_str(if self.empty { "empty" } else { "full" }),
        }
    }
}
