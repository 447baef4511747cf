//! Remembers checks that have passed, so that what many instructions share is checked once.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::FxBuildHasher;

use super::Checked;
use crate::Module;

/// A check that depends only on two ids.
#[derive(Clone, Copy)]
pub(super) enum Rule {
    /// An attribute list and a function type.
    Signature,
    /// A set of attributes and the type of a value.
    Param,
    /// A metadata node and a kind of attachment.
    Node,
    /// A list of ranges and an integer type.
    Ranges,
}

const RULES: usize = Rule::Ranges as usize + 1;
const VACANT: u64 = u64::MAX;

/// A table that all threads share without a lock. A new entry may push out an old one, which costs only time.
pub(super) struct Passed(Box<[[AtomicU64; RULES]]>);

impl Passed {
    pub(super) fn new(module: &Module) -> Self {
        let len = (2 * (module.pool.attr_lists.len() + module.type_count())).next_power_of_two();
        Self((0..len).map(|_| [VACANT; RULES].map(AtomicU64::new)).collect())
    }

    /// Runs `check`, unless it is known to pass for these ids.
    #[inline]
    pub(super) fn once(&self, rule: Rule, ids: [usize; 2], check: impl FnOnce() -> Checked) -> Checked {
        let key = (ids[0] as u64) << 32 | ids[1] as u64;
        let entry = &self.0[FxBuildHasher.hash_one(key) as usize & (self.0.len() - 1)][rule as usize];
        if entry.load(Ordering::Relaxed) != key {
            check()?;
            entry.store(key, Ordering::Relaxed);
        }
        Ok(())
    }
}
