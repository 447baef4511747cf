//! A table that gives equal values one index, and that many threads may fill at once.

use std::borrow::Borrow;
use std::hash::{BuildHasher, Hash};
use std::sync::{Mutex, PoisonError};

use append_only_vec::AppendOnlyVec;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

const SHARDS: usize = 64;

/// Reading takes no lock. Indexes depend on thread timing, so they must never decide an order.
pub(crate) struct Interner<T> {
    values: AppendOnlyVec<T>,
    shards: Box<[Shard]>,
}

/// Hashes and indexes, on a cache line of their own. A kept hash makes growing the table cheap.
#[derive(Default)]
#[repr(align(64))]
struct Shard(Mutex<HashTable<(u32, u32)>>);

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self { values: AppendOnlyVec::new(), shards: (0..SHARDS).map(|_| Shard::default()).collect() }
    }
}

impl<T: Hash + Eq> Interner<T> {
    pub(crate) fn intern(&self, value: T) -> u32 {
        self.intern_with::<T, T>(value, |value| value)
    }

    /// Interns `key`, and makes an owned value of it only if it is new.
    pub(crate) fn intern_with<K: Borrow<Q>, Q: Hash + Eq + ?Sized>(&self, key: K, own: impl FnOnce(K) -> T) -> u32
    where
        T: Borrow<Q>,
    {
        let (shard, hash) = self.locate(key.borrow());
        let mut table = shard.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(index) = self.search(&table, hash, key.borrow()) {
            return index;
        }
        let index = u32::try_from(self.values.push(own(key))).expect("a table has fewer than 2^32 entries");
        table.insert_unique(spread(hash), (hash, index), |&(hash, _)| spread(hash));
        index
    }

    pub(crate) fn find<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> Option<u32>
    where
        T: Borrow<Q>,
    {
        let (shard, hash) = self.locate(key);
        self.search(&shard.0.lock().unwrap_or_else(PoisonError::into_inner), hash, key)
    }

    #[inline]
    pub(crate) fn get(&self, index: u32) -> &T {
        &self.values[index as usize]
    }

    pub(crate) fn len(&self) -> usize {
        self.values.len()
    }

    fn locate<Q: Hash + ?Sized>(&self, key: &Q) -> (&Shard, u32) {
        let hash = FxBuildHasher.hash_one(key);
        (&self.shards[(hash >> 40) as usize % SHARDS], (hash ^ (hash >> 32)) as u32)
    }

    fn search<Q: Eq + ?Sized>(&self, table: &HashTable<(u32, u32)>, hash: u32, key: &Q) -> Option<u32>
    where
        T: Borrow<Q>,
    {
        let same = |&(other, index): &(u32, u32)| other == hash && self.get(index).borrow() == key;
        table.find(spread(hash), same).map(|&(_, index)| index)
    }
}

/// The table reads both ends of a hash.
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

/// Defines the id of an interned value. It has no order, because its number depends on thread timing.
macro_rules! interned {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name(pub(crate) u32);

        impl $name {
            /// A dense index for side tables. It differs between runs, so it must not decide an order.
            #[inline]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}
pub(crate) use interned;
