//! Brings tables into the cache before a walk.
//!
//! A walk that follows links waits for each line of memory in turn. Reads that do not depend on each other overlap,
//! so one sweep ahead of the walk costs less than the waits that it saves.

const LINE_BYTES: usize = 64;

/// Reads a field from each cache line of `items`.
#[inline]
pub(crate) fn prefetch<T, F>(items: &[T], field: impl Fn(&T) -> F) {
    for item in items.iter().step_by((LINE_BYTES / size_of::<T>()).max(1)) {
        std::hint::black_box(field(item));
    }
}
