//! What facts are about.

use std::fmt::Debug;
use std::hash::Hash;

use rustc_hash::FxHashMap;
use surmise_ir::{EntityRef, Func, Inst, Value, Var};

use super::Subject;
use crate::InformationCache;

/// What an attribute makes claims about. Any small value will do: a reachability question is a key like any other.
pub trait Key: Copy + Eq + Hash + Debug + Send + 'static {
    /// A small number that no other key of the type has. Keys without one are hashed.
    fn index(self, _cache: &InformationCache<'_>) -> Option<usize> {
        None
    }

    /// The keys of a defined function whose facts a pass writes into the IR.
    fn within(_cache: &InformationCache<'_>, _func: Func) -> impl Iterator<Item = Self> {
        std::iter::empty()
    }

    /// What explanations and graphs say that the key is about.
    fn subject(self, _cache: &InformationCache<'_>) -> Subject {
        Subject::Other(format!("{self:?}"))
    }
}

/// One parameter of a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Arg {
    /// The function.
    pub func: Func,
    /// The place among its parameters.
    pub index: u32,
}

/// A value that has a node of its own, because it crosses a function's boundary or closes a cycle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Position {
    /// What a function returns.
    Return(Func),
    /// A parameter.
    Arg(Arg),
    /// The result of an instruction.
    Inst(Func, Inst),
}

impl Position {
    /// The position of an argument or instruction of `func`.
    pub fn of(func: Func, value: Value) -> Option<Self> {
        match value {
            Value::Arg(index) => Some(Arg { func, index }.into()),
            Value::Inst(inst) => Some(Self::Inst(func, inst)),
            _ => None,
        }
    }

    /// The argument or instruction.
    pub fn value(self) -> Option<Value> {
        match self {
            Self::Return(_) => None,
            Self::Arg(arg) => Some(Value::Arg(arg.index)),
            Self::Inst(_, inst) => Some(inst.into()),
        }
    }

    /// The function that the value belongs to.
    pub fn func(self) -> Func {
        match self {
            Self::Return(func) | Self::Arg(Arg { func, .. }) | Self::Inst(func, _) => func,
        }
    }
}

impl From<Arg> for Position {
    fn from(arg: Arg) -> Self {
        Self::Arg(arg)
    }
}

impl Key for Func {
    #[inline]
    fn index(self, _: &InformationCache<'_>) -> Option<usize> {
        Some(EntityRef::index(self))
    }

    fn within(_: &InformationCache<'_>, func: Func) -> impl Iterator<Item = Self> {
        std::iter::once(func)
    }

    fn subject(self, _: &InformationCache<'_>) -> Subject {
        Subject::Func(self)
    }
}

impl Key for Var {
    #[inline]
    fn index(self, _: &InformationCache<'_>) -> Option<usize> {
        Some(EntityRef::index(self))
    }

    fn subject(self, _: &InformationCache<'_>) -> Subject {
        Subject::Var(self)
    }
}

impl Key for Arg {
    #[inline]
    fn index(self, cache: &InformationCache<'_>) -> Option<usize> {
        Position::Arg(self).index(cache)
    }

    fn within(cache: &InformationCache<'_>, func: Func) -> impl Iterator<Item = Self> {
        (0..cache.module.signature_of(func).params.len() as u32).map(move |index| Self { func, index })
    }

    fn subject(self, _: &InformationCache<'_>) -> Subject {
        Subject::Value(self.into())
    }
}

impl Key for Position {
    #[inline]
    fn index(self, cache: &InformationCache<'_>) -> Option<usize> {
        match self {
            Self::Return(func) => Some(cache.first_position(func)),
            Self::Arg(Arg { func, index }) => Some(cache.first_position(func) + 1 + index as usize),
            Self::Inst(..) => None,
        }
    }

    fn within(cache: &InformationCache<'_>, func: Func) -> impl Iterator<Item = Self> {
        std::iter::once(Self::Return(func)).chain(Arg::within(cache, func).map(Self::Arg))
    }

    fn subject(self, _: &InformationCache<'_>) -> Subject {
        Subject::Value(self)
    }
}

/// The row of each key in a table.
pub(super) struct Rows<K> {
    /// One more than the row, so that zero is none.
    dense: Vec<u32>,
    hashed: FxHashMap<K, u32>,
}

impl<K> Default for Rows<K> {
    fn default() -> Self {
        Self { dense: Vec::new(), hashed: FxHashMap::default() }
    }
}

impl<K: Key> Rows<K> {
    #[inline]
    pub(super) fn get(&self, cache: &InformationCache<'_>, key: K) -> Option<u32> {
        match key.index(cache) {
            Some(index) => self.dense.get(index)?.checked_sub(1),
            None => self.hashed.get(&key).copied(),
        }
    }

    pub(super) fn insert(&mut self, cache: &InformationCache<'_>, key: K, row: u32) {
        match key.index(cache) {
            Some(index) => {
                self.dense.resize(self.dense.len().max(index + 1), 0);
                self.dense[index] = row + 1;
            }
            None => drop(self.hashed.insert(key, row)),
        }
    }
}
