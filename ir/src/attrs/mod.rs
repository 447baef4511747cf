//! Attributes of functions, results, parameters and call sites.

mod effects;
mod kind;

pub use effects::*;
pub use kind::*;

use crate::intern::interned;
use crate::{Align, Func, Module, Pool, Symbol, Type, Value};

interned! {
    /// Interned [`Attrs`].
    AttrSet;
    /// An interned [`AttrListData`].
    AttrList;
}

impl AttrSet {
    /// No attributes.
    pub const EMPTY: Self = Self(0);
}

impl AttrList {
    /// No attributes anywhere.
    pub const EMPTY: Self = Self(0);
}

/// What an attribute carries, by its [`AttrForm`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AttrValue {
    /// A number. `align` and `alignstack` count bytes; the others are packed as in LLVM's bitcode.
    Int(u64),
    /// A type.
    Type(Type),
    /// The integer constants at the start and past the end of a range that may wrap.
    Range(Value, Value),
    /// Half-open ranges of byte offsets: sorted, and neither touching nor empty.
    Ranges(Box<[(i64, i64)]>),
}

/// The attributes of one position.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Attrs {
    present: u128,
    /// Sorted by attribute.
    values: Vec<(Attr, AttrValue)>,
    /// Sorted by the text of the key.
    strings: Vec<(Symbol, Symbol)>,
}

const _: () = assert!(Attr::ALL.len() <= 128);

impl Attrs {
    /// Whether there is no attribute at all.
    pub fn is_empty(&self) -> bool {
        self.present == 0 && self.strings.is_empty()
    }

    /// Whether `attr` is present.
    #[inline]
    pub fn has(&self, attr: Attr) -> bool {
        self.present >> attr as u32 & 1 != 0
    }

    /// What `attr` carries, if it is present and not a flag.
    #[inline]
    pub fn value(&self, attr: Attr) -> Option<&AttrValue> {
        if !self.has(attr) {
            return None;
        }
        self.values.iter().find(|(kind, _)| *kind == attr).map(|(_, value)| value)
    }

    /// The number that `attr` carries.
    #[inline]
    pub fn int(&self, attr: Attr) -> Option<u64> {
        if let AttrValue::Int(number) = *self.value(attr)? { Some(number) } else { None }
    }

    /// The type that `attr` carries.
    pub fn ty(&self, attr: Attr) -> Option<Type> {
        if let AttrValue::Type(ty) = *self.value(attr)? { Some(ty) } else { None }
    }

    /// The stated alignment.
    pub fn align(&self) -> Option<Align> {
        Align::new(self.int(Attr::Align)?)
    }

    /// What `memory(...)` allows: anything, if it is absent.
    #[inline]
    pub fn memory(&self) -> MemoryEffects {
        self.int(Attr::Memory).map_or(MemoryEffects::ANY, MemoryEffects::from_bits)
    }

    /// What `captures(...)` allows: anything, if it is absent.
    #[inline]
    pub fn captures(&self) -> Captures {
        self.int(Attr::Captures).map_or(Captures::ALL, Captures::from_bits)
    }

    /// What `readnone`, `readonly` and `writeonly` allow through a pointer.
    #[inline]
    pub fn access(&self) -> ModRef {
        let mut access = ModRef::all();
        access.set(ModRef::READ, !self.has(Attr::ReadNone) && !self.has(Attr::WriteOnly));
        access.set(ModRef::WRITE, !self.has(Attr::ReadNone) && !self.has(Attr::ReadOnly));
        access
    }

    /// The ranges of `initializes(...)`.
    pub fn initializes(&self) -> &[(i64, i64)] {
        if let Some(AttrValue::Ranges(ranges)) = self.value(Attr::Initializes) { ranges } else { &[] }
    }

    /// The keyword attributes that are present.
    pub fn kinds(&self) -> impl Iterator<Item = Attr> + use<> {
        let rests = std::iter::successors(Some(self.present), |&rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).map(|rest| Attr::ALL[rest.trailing_zeros() as usize])
    }

    /// The `"key"="value"` attributes, sorted by key. A bare `"key"` has the empty value.
    pub fn strings(&self) -> &[(Symbol, Symbol)] {
        &self.strings
    }

    /// The value of a string attribute.
    pub fn string<'a>(&self, pool: &'a Pool, key: impl AsRef<[u8]>) -> Option<&'a [u8]> {
        self.find_string(pool, key.as_ref()).ok().map(|at| &pool[self.strings[at].1])
    }

    /// Adds a flag.
    pub fn add(&mut self, attr: Attr) {
        assert!(attr.form() == AttrForm::Flag, "`{attr}` needs a value");
        self.present |= 1 << attr as u32;
    }

    /// Adds or replaces an attribute that carries something.
    pub fn set(&mut self, attr: Attr, value: AttrValue) {
        assert!(attr.form() != AttrForm::Flag, "`{attr}` takes no value");
        self.present |= 1 << attr as u32;
        match self.values.binary_search_by_key(&attr, |(kind, _)| *kind) {
            Ok(at) => self.values[at].1 = value,
            Err(at) => self.values.insert(at, (attr, value)),
        }
    }

    /// Removes an attribute, if it is present.
    pub fn remove(&mut self, attr: Attr) {
        self.present &= !(1 << attr as u32);
        self.values.retain(|(kind, _)| *kind != attr);
    }

    /// Adds or replaces a string attribute.
    pub fn set_string(&mut self, pool: &Pool, key: Symbol, value: Symbol) {
        match self.find_string(pool, &pool[key]) {
            Ok(at) => self.strings[at].1 = value,
            Err(at) => self.strings.insert(at, (key, value)),
        }
    }

    /// Removes a string attribute, if it is present.
    pub fn remove_string(&mut self, key: Symbol) {
        self.strings.retain(|&(other, _)| other != key);
    }

    fn find_string(&self, pool: &Pool, key: &[u8]) -> Result<usize, usize> {
        self.strings.binary_search_by(|&(other, _)| pool[other].cmp(key))
    }
}

/// One position of a function or a call site.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Slot {
    /// The function or call as a whole.
    Function,
    /// Its result.
    Return,
    /// The parameter or argument at this position.
    Param(u32),
}

/// The attributes of every position of a function or a call site.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AttrListData {
    /// On the function or call as a whole.
    pub function: AttrSet,
    /// On the result.
    pub ret: AttrSet,
    /// On each parameter. Those past the end have none.
    pub params: Vec<AttrSet>,
}

impl Default for AttrListData {
    fn default() -> Self {
        Self { function: AttrSet::EMPTY, ret: AttrSet::EMPTY, params: Vec::new() }
    }
}

impl AttrListData {
    /// The attributes of one position.
    #[inline]
    pub fn get(&self, slot: Slot) -> AttrSet {
        match slot {
            Slot::Function => self.function,
            Slot::Return => self.ret,
            Slot::Param(index) => self.params.get(index as usize).copied().unwrap_or(AttrSet::EMPTY),
        }
    }

    /// Replaces the attributes of one position.
    pub fn set(&mut self, slot: Slot, set: AttrSet) {
        match slot {
            Slot::Function => self.function = set,
            Slot::Return => self.ret = set,
            Slot::Param(index) => {
                self.params.resize(self.params.len().max(index as usize + 1), AttrSet::EMPTY);
                self.params[index as usize] = set;
            }
        }
    }
}

impl Pool {
    /// Interns the attributes of one position.
    pub fn attr_set(&self, attrs: Attrs) -> AttrSet {
        AttrSet(self.attr_sets.intern(attrs))
    }

    /// Interns the attributes of a function or a call site.
    pub fn attr_list(&self, mut list: AttrListData) -> AttrList {
        while list.params.pop_if(|set| *set == AttrSet::EMPTY).is_some() {}
        AttrList(self.attr_lists.intern(list))
    }

    /// The attributes at one position of `list`.
    #[inline]
    pub fn attrs(&self, list: AttrList, slot: Slot) -> &Attrs {
        &self[self[list].get(slot)]
    }

    /// `list`, with `change` applied to one position.
    pub fn change_attrs(&self, list: AttrList, slot: Slot, change: impl FnOnce(&mut Attrs)) -> AttrList {
        let mut attrs = self.attrs(list, slot).clone();
        change(&mut attrs);
        let mut list = self[list].clone();
        list.set(slot, self.attr_set(attrs));
        self.attr_list(list)
    }
}

impl Module {
    /// The attributes at one position of a function.
    #[inline]
    pub fn func_attrs(&self, func: Func, slot: Slot) -> &Attrs {
        self.attrs(self[func].attrs, slot)
    }

    /// Whether the function as a whole has `attr`.
    #[inline]
    pub fn has_attr(&self, func: Func, attr: Attr) -> bool {
        self.func_attrs(func, Slot::Function).has(attr)
    }
}
