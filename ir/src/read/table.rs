//! Looking up what a name or a number stands for.

use rustc_hash::FxHashMap;

use super::cursor::Name;
use super::fault::{Result, fail, require};

/// The definitions of one namespace.
#[derive(Clone)]
pub(super) struct Table<'a, T> {
    /// Numbers nearly always count up from zero.
    dense: Vec<Option<T>>,
    sparse: FxHashMap<usize, T>,
    named: FxHashMap<&'a [u8], T>,
    next_number: usize,
}

impl<T> Default for Table<'_, T> {
    fn default() -> Self {
        Self { dense: Vec::new(), sparse: FxHashMap::default(), named: FxHashMap::default(), next_number: 0 }
    }
}

impl<'a, T: Copy> Table<'a, T> {
    #[inline(always)]
    pub fn get(&self, name: Name<'_>) -> Option<T> {
        match name {
            Name::Number(number) => match self.dense.get(number) {
                Some(&Some(found)) => Some(found),
                _ => self.get_sparse(number),
            },
            Name::Text(text) => self.get_named(text),
        }
    }

    fn get_sparse(&self, number: usize) -> Option<T> {
        self.sparse.get(&number).copied()
    }

    fn get_named(&self, text: &[u8]) -> Option<T> {
        self.named.get(text).copied()
    }

    pub fn reserve_names(&mut self, count: usize) {
        self.named.reserve(count);
    }

    pub fn reserve_numbers(&mut self, count: usize) {
        self.dense.reserve_exact(count);
    }

    /// Defines `name`, which is written at `offset` after `sigil`.
    #[inline]
    pub fn define(&mut self, sigil: char, name: Name<'a>, offset: usize, value: T) -> Result<()> {
        let is_new = match name {
            Name::Number(number) if number == self.dense.len() && self.sparse.is_empty() => {
                self.dense.push(Some(value));
                true
            }
            Name::Number(number) => self.define_out_of_turn(number, value),
            Name::Text(text) => self.named.insert(text, value).is_none(),
        };
        require!(is_new, offset, "'{sigil}{name}' is defined twice");
        Ok(())
    }

    fn define_out_of_turn(&mut self, number: usize, value: T) -> bool {
        const LARGEST_GAP: usize = 16;
        let is_new = self.get(Name::Number(number)).is_none();
        if number <= self.dense.len() + LARGEST_GAP {
            self.dense.resize(self.dense.len().max(number + 1), None);
            self.dense[number] = Some(value);
        } else {
            self.sparse.insert(number, value);
        }
        is_new
    }

    /// Defines a value. Their numbers must rise, and one with no name takes the next.
    #[inline(always)]
    pub fn define_in_order(&mut self, sigil: char, name: Name<'a>, offset: usize, value: T) -> Result<()> {
        if name == Name::Number(self.next_number) && self.next_number == self.dense.len() {
            self.dense.push(Some(value));
            self.next_number += 1;
            return Ok(());
        }
        self.define_by_any_name(sigil, name, offset, value)
    }

    fn define_by_any_name(&mut self, sigil: char, name: Name<'a>, offset: usize, value: T) -> Result<()> {
        let next = self.next_number;
        let number = match name {
            Name::Number(number) if number >= next => number,
            Name::Number(_) => fail!(offset, "'{sigil}{name}' is out of order: expected '{sigil}{next}' or higher"),
            Name::Text([]) if u32::try_from(next).is_ok() => next,
            Name::Text([]) => fail!(offset, "no number is left for this value"),
            Name::Text(_) => return self.define(sigil, name, offset, value),
        };
        self.next_number = number + 1;
        self.define(sigil, Name::Number(number), offset, value)
    }

    /// Forgets all definitions, in time that is bounded by their count.
    pub fn clear(&mut self) {
        let room = 4 * self.named.len() + 256;
        self.named.clear();
        self.named.shrink_to(room);
        self.sparse = FxHashMap::default();
        self.dense.clear();
        self.next_number = 0;
    }
}
