//! The state of a parser, and the steps that all parts of the grammar share.

use std::hash::Hash;
use std::ops::{Deref, DerefMut};

use hashbrown::HashTable;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::body::Locals;
use super::constants::IntCache;
use super::cursor::Cursor;
use super::fault::{Fault, Result, fault, require};
use super::table::Table;
use super::undeclared::Undeclared;
use crate::metadata::{Md, MdOperand};
use crate::{AttrList, AttrSet, Comdat, Func, Global, Module, Symbol, Type, TypeError, Value};

/// How deeply types, constants and inline metadata may nest.
pub const MAX_NESTING: usize = 1024;

/// What the names of a module stand for. It is filled between the parallel steps, and only read during them.
#[derive(Default)]
pub(super) struct Scope<'a> {
    pub types: Table<'a, Type>,
    pub comdats: Table<'a, Comdat>,
    pub attr_groups: FxHashMap<u32, AttrSet>,
    pub nodes: Table<'a, Md>,
    /// Each global with the type of its address.
    pub globals: Table<'a, (Global, Type)>,
    /// The local names of each function that a `blockaddress` points into.
    pub locals: FxHashMap<Func, Table<'a, (Value, Type)>>,
    pub undeclared: Undeclared<'a>,
}

/// What a parser had to put a placeholder for.
#[derive(Default)]
pub(super) struct Missing<'a> {
    /// The first name that nothing defines. A syntax error comes before it, since that may have hidden the definition.
    pub undefined: Option<Box<Fault>>,
    /// Functions whose labels it needs.
    pub labels_of: Vec<Func>,
    /// The name, signature and offset of each call to an intrinsic that is not declared yet.
    pub intrinsics: Vec<(&'a [u8], Type, usize)>,
}

/// Remembers what was made of a list, which it copies only the first time. Short ones lie in the table itself.
pub(super) struct ListCache<T, V>(FxHashMap<SmallVec<[T; 6]>, V>);

impl<T, V> Default for ListCache<T, V> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<T: Copy + Hash + Eq, V: Copy> ListCache<T, V> {
    #[inline]
    pub fn get(&mut self, list: &[T], make: impl FnOnce(&[T]) -> V) -> V {
        match self.0.get(list) {
            Some(&known) => known,
            None => *self.0.entry(list.into()).or_insert(make(list)),
        }
    }
}

/// What one thread has interned before, so that it seldom takes one of the pool's locks.
#[derive(Default)]
pub(super) struct Caches<'a> {
    pub types: HashTable<Type>,
    /// By whether they are packed.
    pub structs: [ListCache<Type, Type>; 2],
    /// By whether they are variadic. The result comes after the parameters.
    pub signatures: [ListCache<Type, Type>; 2],
    pub ints: IntCache,
    /// By their text, for parameters and for results.
    pub attr_sets: [FxHashMap<&'a [u8], AttrSet>; 2],
    /// The sets of the function and the result come after those of the parameters.
    pub attr_lists: ListCache<AttrSet, AttrList>,
}

/// Buffers that one thread uses again and again.
#[derive(Default)]
pub(super) struct Scratch<'a> {
    /// A stack for the members of nested types.
    pub types: Vec<Type>,
    /// A stack for the members of nested constants.
    pub values: Vec<Value>,
    /// A stack for the members of nested nodes.
    pub members: Vec<MdOperand>,
    /// The attributes of each parameter or argument so far.
    pub sets: Vec<AttrSet>,
    pub locals: Locals<'a>,
    pub caches: Caches<'a>,
    pub missing: Missing<'a>,
}

/// A cursor that knows what names mean. Each part of the grammar adds its methods in a file of its own.
pub(super) struct Parser<'a, 'r> {
    pub cursor: Cursor<'a>,
    pub module: &'r Module,
    pub scope: &'r Scope<'a>,
    pub scratch: &'r mut Scratch<'a>,
    depth: usize,
}

impl<'a> Deref for Parser<'a, '_> {
    type Target = Cursor<'a>;
    #[inline(always)]
    fn deref(&self) -> &Cursor<'a> {
        &self.cursor
    }
}

impl DerefMut for Parser<'_, '_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.cursor
    }
}

impl<'a, 'r> Parser<'a, 'r> {
    /// Parses all that is left at `cursor` with `parse`.
    #[inline]
    pub fn whole<T>(
        cursor: Cursor<'a>,
        module: &'r Module,
        scope: &'r Scope<'a>,
        scratch: &'r mut Scratch<'a>,
        parse: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let mut parser = Self { cursor, module, scope, scratch, depth: 0 };
        let parsed = parse(&mut parser)?;
        if parser.is_done() { Ok(parsed) } else { Err(parser.expected("a top-level entity")) }
    }

    /// Runs `parse` one level deeper. All recursion goes through here.
    #[inline]
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        const SHALLOW: usize = 4;
        require!(self.depth < MAX_NESTING, self.at, "this nests deeper than {MAX_NESTING} levels");
        self.depth += 1;
        let parsed =
            if self.depth <= SHALLOW { parse(self) } else { stacker::maybe_grow(128 << 10, 1 << 20, || parse(self)) };
        self.depth -= 1;
        parsed
    }

    /// Takes `open`, items with commas between them, and `close`.
    #[inline(always)]
    pub fn list(&mut self, open: u8, close: u8, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.expect(open)?;
        if self.eat(close) {
            return Ok(());
        }
        loop {
            item(self)?;
            if self.eat(close) {
                return Ok(());
            }
            if !self.eat(b',') {
                return Err(self.unclosed_list(close));
            }
        }
    }

    #[cold]
    fn unclosed_list(&self, close: u8) -> Box<Fault> {
        self.expected(&format!("',' or '{}'", close as char))
    }

    pub fn in_parens<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect(b'(')?;
        let parsed = parse(self)?;
        self.expect(b')')?;
        Ok(parsed)
    }

    /// Takes a string and interns it.
    pub fn symbol(&mut self) -> Result<Symbol> {
        let raw = self.raw_string()?;
        Ok(self.module.symbol(super::cursor::unescape(raw)))
    }

    /// Notes that nothing defines what is named at `offset`.
    #[cold]
    pub fn undefined(&mut self, offset: usize, name: std::fmt::Arguments<'_>) {
        self.scratch.missing.undefined.get_or_insert_with(|| fault(offset, format_args!("'{name}' is not defined")));
    }

    /// A type, spelled for a message.
    pub fn show(&self, ty: Type) -> String {
        super::cursor::excerpt(self.module.display_type(ty).to_string().as_bytes())
    }

    #[cold]
    pub fn mismatch(&self, offset: usize, what: impl std::fmt::Display, found: Type, wanted: Type) -> Box<Fault> {
        fault(offset, format_args!("{what} has type '{}', but '{}' is expected", self.show(found), self.show(wanted)))
    }
}

/// Places a broken typing rule at `offset`.
#[inline]
pub(super) fn typed<T>(offset: usize, result: std::result::Result<T, TypeError>) -> Result<T> {
    result.map_err(|rule| fault(offset, format_args!("{rule}")))
}
