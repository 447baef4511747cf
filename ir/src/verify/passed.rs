//! Remembers checks that have passed, so that what many instructions share is checked once.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU8, AtomicU64, Ordering};

use rustc_hash::FxBuildHasher;

use super::Checked;
use crate::Module;

/// A check that depends only on two ids.
#[derive(Clone, Copy)]
pub(super) enum Rule {
    /// An attribute list and a function type.
    Signature,
    /// A set of attributes and where it stands.
    Placed,
    /// The strings in a set of function attributes, and zero.
    Strings,
    /// A set of attributes and the type of a value.
    Param,
    /// A list of ranges and an integer type.
    Ranges,
}

/// A check that depends only on one metadata node.
#[derive(Clone, Copy)]
pub(super) enum NodeRule {
    Scopes,
    AccessGroups,
    AccessTag,
    CallStack,
    Contexts,
}

const RULES: usize = Rule::Ranges as usize + 1;
const VACANT: u64 = u64::MAX;

/// Tables that all threads share without a lock. A new entry may push out an old one, which costs only time.
pub(super) struct Passed {
    pairs: [Box<[AtomicU64]>; RULES],
    /// A bit for each [`NodeRule`], by the slot of a node.
    nodes: Box<[AtomicU8]>,
}

impl Passed {
    pub(super) fn new(module: &Module) -> Self {
        let len = (module.pool.attr_lists.len() + module.type_count()).next_power_of_two();
        Self {
            pairs: [len; RULES].map(|len| (0..len).map(|_| AtomicU64::new(VACANT)).collect()),
            nodes: (0..module.metadata.slot_count()).map(|_| AtomicU8::new(0)).collect(),
        }
    }

    /// Runs `check`, unless it is known to pass for the node in this slot.
    #[inline]
    pub(super) fn once_for_node(&self, rule: NodeRule, slot: usize, check: impl FnOnce() -> Checked) -> Checked {
        let bit = 1 << rule as u8;
        if self.nodes[slot].load(Ordering::Relaxed) & bit == 0 {
            check()?;
            self.nodes[slot].fetch_or(bit, Ordering::Relaxed);
        }
        Ok(())
    }

    /// Runs `check`, unless it is known to pass for these ids.
    #[inline]
    pub(super) fn once(&self, rule: Rule, ids: [usize; 2], check: impl FnOnce() -> Checked) -> Checked {
        let key = (ids[0] as u64) << 32 | ids[1] as u64;
        let entries = &self.pairs[rule as usize];
        let entry = &entries[FxBuildHasher.hash_one(key) as usize & (entries.len() - 1)];
        if entry.load(Ordering::Relaxed) != key {
            check()?;
            entry.store(key, Ordering::Relaxed);
        }
        Ok(())
    }
}
