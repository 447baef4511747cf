//! Attributes.

use memchr::memchr3;
use num_bigint::BigInt;

use super::cursor::{Cursor, excerpt};
use super::fault::{Result, fail, require};
use super::parser::Parser;
use crate::{
    Align, Attr, AttrForm, AttrList, AttrListData, AttrPlaces, AttrSet, AttrValue, Attrs, Capture, Captures, Location,
    MemoryEffects, ModRef, Pool,
};

/// How far ahead the end of a run of attributes is looked for.
const LONGEST_USUAL_RUN: usize = 128;

/// The attribute that `word` starts on a parameter or a result.
#[inline]
fn value_attr(word: &[u8]) -> Option<Attr> {
    Attr::from_keyword(word).or_else(|| (word == b"nocapture").then_some(Attr::Captures))
}

/// What an old function attribute allows, in terms of `memory(...)`.
fn old_memory_attr(word: &[u8]) -> Option<MemoryEffects> {
    let only = |location| MemoryEffects::only(location, ModRef::all());
    Some(match word {
        b"readnone" => MemoryEffects::NONE,
        b"readonly" => MemoryEffects::everywhere(ModRef::READ),
        b"writeonly" => MemoryEffects::everywhere(ModRef::WRITE),
        b"argmemonly" => only(Location::Arg),
        b"inaccessiblememonly" => only(Location::Inaccessible),
        b"inaccessiblemem_or_argmemonly" => only(Location::Arg) | only(Location::Inaccessible),
        _ => return None,
    })
}

/// Moves past what looks like a run of keyword attributes, without reading their payloads.
#[inline]
fn skip_value_attrs(cursor: &mut Cursor<'_>) {
    while let Some(attr) = cursor.eat_keyword(value_attr) {
        if cursor.peek() == b'(' {
            let mut open = 0;
            let close = cursor.rest().iter().position(|&byte| {
                open += i32::from(byte == b'(') - i32::from(byte == b')');
                open == 0
            });
            let Some(len) = close else { return };
            cursor.skip(len + 1);
        } else if attr == Attr::Align {
            cursor.skip(cursor.word().len());
        }
    }
}

/// Adds the attributes of `other`, which win.
fn merge(pool: &Pool, attrs: &mut Attrs, other: &Attrs) {
    for attr in other.kinds() {
        match other.value(attr) {
            Some(value) => attrs.set(attr, value.clone()),
            None => attrs.add(attr),
        }
    }
    for &(key, value) in other.strings() {
        attrs.set_string(pool, key, value);
    }
}

impl Parser<'_, '_> {
    /// Takes the attributes of a parameter or a result.
    #[inline]
    pub(super) fn value_attrs(&mut self, place: AttrPlaces) -> Result<AttrSet> {
        if self.peek().is_ascii_lowercase() || self.peek() == b'"' {
            self.cached_value_attrs(place)
        } else {
            Ok(AttrSet::EMPTY)
        }
    }

    /// Programs repeat a few spellings, so each is parsed once and then known by its text.
    fn cached_value_attrs(&mut self, place: AttrPlaces) -> Result<AttrSet> {
        let (start, mut ahead) = (self.at, self.cursor);
        let cache = usize::from(place == AttrPlaces::RETURN);
        // Most runs end at the name of a value. No attribute starts with a sigil, so a known text is the whole run.
        let near = &self.rest()[..self.rest().len().min(LONGEST_USUAL_RUN)];
        if let Some(len) = memchr3(b'%', b'@', b'\n', near)
            && near[len] != b'\n'
            && let Some(&set) = self.scratch.caches.attr_sets[cache].get(&near[..len])
        {
            self.at += len;
            return Ok(set);
        }
        skip_value_attrs(&mut ahead);
        if ahead.peek() == b'"' {
            return self.parse_value_attrs(place);
        }
        if ahead.at == start {
            return Ok(AttrSet::EMPTY);
        }
        let text = &self.cursor.text[start..ahead.at];
        if let Some(&set) = self.scratch.caches.attr_sets[cache].get(text) {
            self.at = ahead.at;
            return Ok(set);
        }
        let set = self.parse_value_attrs(place)?;
        if self.at == ahead.at {
            self.scratch.caches.attr_sets[cache].insert(text, set);
        }
        Ok(set)
    }

    fn parse_value_attrs(&mut self, place: AttrPlaces) -> Result<AttrSet> {
        let mut attrs = Attrs::default();
        loop {
            let start = self.at;
            if self.peek() == b'"' {
                self.string_attr(&mut attrs)?;
            } else if self.eat_word("nocapture") {
                attrs.set(Attr::Captures, AttrValue::Int(Captures::NONE.bits()));
            } else if let Some(attr) = self.eat_keyword(Attr::from_keyword) {
                let holder = if place == AttrPlaces::RETURN { "results" } else { "parameters" };
                require!(attr.places().contains(place), start, "'{attr}' does not apply to {holder}");
                self.payload(attr, false, &mut attrs)?;
            } else {
                return Ok(self.module.attr_set(attrs));
            }
        }
    }

    /// Takes the attributes and `#N` groups of a function, call or variable.
    pub(super) fn function_attrs(&mut self) -> Result<AttrSet> {
        let start = self.at;
        let group = self.eat_group()?;
        if !self.at_function_attr() {
            return Ok(group.unwrap_or(AttrSet::EMPTY));
        }
        self.at = start;
        let (mut attrs, mut groups) = (Attrs::default(), Vec::new());
        self.listed_function_attrs(&mut attrs, Some(&mut groups))?;
        for group in groups {
            merge(self.module, &mut attrs, &self.module[group]);
        }
        Ok(self.module.attr_set(attrs))
    }

    fn at_group(&self) -> bool {
        self.peek() == b'#' && self.byte(self.at + 1).is_ascii_digit()
    }

    /// Takes `#N`. A group that is not defined is empty.
    fn eat_group(&mut self) -> Result<Option<AttrSet>> {
        if !self.at_group() {
            return Ok(None);
        }
        let digits = self.at + 1;
        let number = self.id_at(digits)?;
        Ok(Some(self.scope.attr_groups.get(&number).copied().unwrap_or(AttrSet::EMPTY)))
    }

    fn at_function_attr(&self) -> bool {
        let word = self.word();
        let is_keyword = || Attr::from_keyword(word).is_some() || old_memory_attr(word).is_some();
        self.peek() == b'"' || self.at_group() || !word.is_empty() && is_keyword()
    }

    /// Takes function attributes. Within a group there is no list for the other `groups` that they name.
    fn listed_function_attrs(&mut self, attrs: &mut Attrs, mut groups: Option<&mut Vec<AttrSet>>) -> Result<()> {
        let mut memory = MemoryEffects::ANY;
        while self.at_function_attr() {
            let start = self.at;
            if self.peek() == b'"' {
                self.string_attr(attrs)?;
            } else if let Some(group) = self.eat_group()? {
                let Some(groups) = &mut groups else { fail!(start, "an attribute group cannot name another") };
                groups.push(group);
            } else if let Some(allowed) = self.eat_keyword(old_memory_attr) {
                memory = memory & allowed;
            } else {
                let attr = self.keyword("an attribute", Attr::from_keyword)?;
                // A function's own alignment may stand among its attributes.
                let applies = attr.places().contains(AttrPlaces::FUNCTION) || attr == Attr::Align;
                require!(applies, start, "'{attr}' does not apply to functions");
                self.payload(attr, groups.is_none(), attrs)?;
            }
        }
        if memory != MemoryEffects::ANY {
            attrs.set(Attr::Memory, AttrValue::Int(memory.bits()));
        }
        Ok(())
    }

    /// Takes `attributes #N = { ... }`. A second definition replaces the first.
    pub(super) fn attr_group(&mut self) -> Result<(u32, AttrSet)> {
        let start = self.at;
        self.expect_word("attributes")?;
        if !self.at_group() {
            return Err(self.expected("an attribute group such as '#0'"));
        }
        let digits = self.at + 1;
        let number = self.id_at(digits)?;
        let mut attrs = Attrs::default();
        self.expect(b'=')?;
        self.expect(b'{')?;
        self.listed_function_attrs(&mut attrs, None)?;
        if !self.eat(b'}') {
            return Err(self.expected("an attribute or '}'"));
        }
        require!(!attrs.is_empty(), start, "this attribute group is empty");
        Ok((number, self.module.attr_set(attrs)))
    }

    /// Interns the list whose parameters' sets are on the set stack, and empties that.
    pub(super) fn intern_attr_list(&mut self, function: AttrSet, ret: AttrSet) -> AttrList {
        let scratch = &mut *self.scratch;
        scratch.sets.extend([function, ret]);
        let list = scratch.caches.attr_lists.get(&scratch.sets, |sets| {
            self.module.attr_list(AttrListData { function, ret, params: sets[..sets.len() - 2].to_vec() })
        });
        scratch.sets.clear();
        list
    }

    fn string_attr(&mut self, attrs: &mut Attrs) -> Result<()> {
        let key = self.symbol()?;
        let value = if self.eat(b'=') { self.symbol()? } else { crate::Symbol::EMPTY };
        attrs.set_string(self.module, key, value);
        Ok(())
    }

    /// Takes what follows the keyword of `attr`, and adds the attribute.
    fn payload(&mut self, attr: Attr, in_group: bool, attrs: &mut Attrs) -> Result<()> {
        let value = match attr.form() {
            AttrForm::Flag => {
                attrs.add(attr);
                return Ok(());
            }
            AttrForm::Int => match self.int_payload(attr, in_group)? {
                0 if attr == Attr::VScaleRange => return Ok(()),
                number => AttrValue::Int(number),
            },
            AttrForm::Type => AttrValue::Type(self.in_parens(Self::ty)?),
            AttrForm::Range => self.in_parens(Self::range)?,
            AttrForm::Ranges => self.offset_ranges()?,
        };
        attrs.set(attr, value);
        Ok(())
    }

    fn int_payload(&mut self, attr: Attr, in_group: bool) -> Result<u64> {
        let start = self.at;
        Ok(match attr {
            Attr::Align | Attr::AlignStack if in_group => {
                self.expect(b'=')?;
                self.alignment()?.bytes()
            }
            Attr::Align if self.peek() != b'(' => self.alignment()?.bytes(),
            Attr::Align | Attr::AlignStack => self.in_parens(Self::alignment)?.bytes(),
            Attr::AllocKind => self.in_parens(Self::alloc_kind)?,
            Attr::AllocSize => {
                let (size, count) = self.in_parens(Self::one_or_two_numbers)?;
                require!(count != Some(size), start, "'allocsize' names one parameter twice");
                u64::from(size) << 32 | u64::from(count.unwrap_or(u32::MAX))
            }
            Attr::VScaleRange => {
                let (min, max) = self.in_parens(Self::one_or_two_numbers)?;
                u64::from(min) << 32 | u64::from(max.unwrap_or(min))
            }
            Attr::Captures => self.in_parens(Self::captures)?.bits(),
            Attr::Memory => self.in_parens(Self::memory)?.bits(),
            Attr::NoFpClass => self.in_parens(Self::float_classes)?,
            Attr::UwTable if self.peek() != b'(' => 2,
            Attr::UwTable => self.in_parens(|parser| {
                parser.keyword("'sync' or 'async'", |word| match word {
                    b"sync" => Some(1),
                    b"async" => Some(2),
                    _ => None,
                })
            })?,
            _ => {
                let bytes = self.number_in_parens()?;
                require!(bytes != 0, start, "'{attr}' needs at least one byte");
                bytes
            }
        })
    }

    /// Takes the number after `align`.
    #[inline]
    pub(super) fn alignment(&mut self) -> Result<Align> {
        let (start, bytes) = (self.at, self.number::<u64>()?);
        match Align::new(bytes) {
            Some(align) => Ok(align),
            None => fail!(start, "an alignment is a power of two up to 2^32, and {bytes} is not"),
        }
    }

    fn one_or_two_numbers(&mut self) -> Result<(u32, Option<u32>)> {
        Ok((self.number()?, if self.eat(b',') { Some(self.number()?) } else { None }))
    }

    fn alloc_kind(&mut self) -> Result<u64> {
        const KINDS: [&str; 6] = ["alloc", "realloc", "free", "uninitialized", "zeroed", "aligned"];
        let (start, mut bits) = (self.at, 0);
        for word in self.string()?.split(|&byte| byte == b',') {
            match KINDS.iter().position(|kind| kind.as_bytes() == word) {
                Some(bit) => bits |= 1 << bit,
                None => fail!(start, "\"{}\" is not a kind of allocation", excerpt(word)),
            }
        }
        Ok(bits)
    }

    fn float_classes(&mut self) -> Result<u64> {
        const ALL: u64 = 0x3ff;
        if self.at_integer() {
            let (start, mask) = (self.at, self.number()?);
            require!((1..=ALL).contains(&mask), start, "a mask of floating-point classes is from 1 to {ALL}");
            return Ok(mask);
        }
        let mut mask = 0;
        while mask == 0 || self.peek() != b')' {
            mask |= self.keyword("a floating-point class", |word| {
                Some(match word {
                    b"all" => ALL,
                    b"nan" => 0x003,
                    b"snan" => 0x001,
                    b"qnan" => 0x002,
                    b"inf" => 0x204,
                    b"ninf" => 0x004,
                    b"pinf" => 0x200,
                    b"norm" => 0x108,
                    b"nnorm" => 0x008,
                    b"pnorm" => 0x100,
                    b"sub" => 0x090,
                    b"nsub" => 0x010,
                    b"psub" => 0x080,
                    b"zero" => 0x060,
                    b"nzero" => 0x020,
                    b"pzero" => 0x040,
                    _ => return None,
                })
            })?;
        }
        Ok(mask)
    }

    fn memory(&mut self) -> Result<MemoryEffects> {
        let (mut effects, mut has_location) = (MemoryEffects::NONE, false);
        loop {
            let start = self.at;
            let location = self.eat_keyword(|word| Location::from_keyword(word).filter(|&at| at != Location::Other));
            if location.is_some() {
                self.expect(b':')?;
            }
            let access =
                self.keyword("a memory location or 'none', 'read', 'write' or 'readwrite'", |word| match word {
                    b"none" => Some(ModRef::empty()),
                    b"read" => Some(ModRef::READ),
                    b"write" => Some(ModRef::WRITE),
                    b"readwrite" => Some(ModRef::all()),
                    _ => None,
                })?;
            require!(location.is_some() || !has_location, start, "the default access comes before any location");
            has_location = location.is_some();
            effects = location.map_or(MemoryEffects::everywhere(access), |location| effects.with(location, access));
            if !self.eat(b',') {
                return Ok(effects);
            }
        }
    }

    fn captures(&mut self) -> Result<Captures> {
        let (mut other, mut ret): (Option<Capture>, Option<Option<Capture>>) = (None, None);
        loop {
            let start = self.at;
            if self.eat_word("ret") {
                self.expect(b':')?;
                require!(ret.replace(None).is_none(), start, "'ret' is given twice");
            }
            let start = self.at;
            let part = self.keyword("'none' or a part of a pointer", |word| match word {
                b"none" => Some(Capture::empty()),
                b"address_is_null" => Some(Capture::ADDRESS_IS_NULL),
                b"address" => Some(Capture::ADDRESS),
                b"read_provenance" => Some(Capture::READ_PROVENANCE),
                b"provenance" => Some(Capture::PROVENANCE),
                _ => None,
            })?;
            let parts = ret.as_mut().unwrap_or(&mut other);
            let is_alone = parts.is_none_or(|earlier| !earlier.is_empty() && !part.is_empty());
            require!(is_alone, start, "'none' cannot stand with other parts");
            *parts = Some(parts.unwrap_or(part) | part);
            if !self.eat(b',') {
                let other = other.unwrap_or(Capture::empty());
                return Ok(Captures { other, ret: ret.flatten().unwrap_or(other) });
            }
        }
    }

    fn range(&mut self) -> Result<AttrValue> {
        let (start, ty) = (self.at, self.ty()?);
        let Some(bits) = self.module.int_bits(ty) else { fail!(start, "a range has an integer type") };
        let bound = |parser: &mut Self| {
            let (start, value) = (parser.at, parser.integer()?.into_big());
            let needed = if value < BigInt::ZERO { (!&value).bits() + 1 } else { value.bits() };
            require!(needed <= u64::from(bits), start, "this number does not fit in 'i{bits}'");
            Ok(parser.big_int(ty, bits, value))
        };
        let low = bound(self)?;
        self.expect(b',')?;
        let high = bound(self)?;
        require!(low != high || low == self.module.zero(ty), start, "an empty range is written with two zeros");
        Ok(AttrValue::Range(low, high))
    }

    fn offset_ranges(&mut self) -> Result<AttrValue> {
        let (start, mut ranges) = (self.at, Vec::<(i64, i64)>::new());
        self.list(b'(', b')', |parser| {
            let (start, (low, high)) = (parser.at, parser.in_parens(Self::offset_pair)?);
            let is_in_order = low < high && ranges.last().is_none_or(|&(_, end)| end < low);
            require!(is_in_order, start, "ranges must rise, and be neither empty nor touching");
            ranges.push((low, high));
            Ok(())
        })?;
        require!(!ranges.is_empty(), start, "'initializes' needs a range");
        Ok(AttrValue::Ranges(ranges.into()))
    }

    /// Takes `low, high`.
    pub(super) fn offset_pair(&mut self) -> Result<(i64, i64)> {
        let low = self.number()?;
        self.expect(b',')?;
        Ok((low, self.number()?))
    }
}
