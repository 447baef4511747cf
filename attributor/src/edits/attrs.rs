//! Changes to one list of attributes.

use std::borrow::Cow;

use surmise_ir::{Attr, AttrList, AttrListData, AttrValue, Attrs, Location, MemoryEffects, ModRef, Pool, Slot, Symbol};

#[derive(Clone, Debug)]
pub(super) enum AttrEdit {
    Add(Attr),
    Set(Attr, AttrValue),
    Remove(Attr),
    /// A key and its value.
    SetString(Symbol, Symbol),
    /// Allows to other memory what is allowed to argument memory.
    SpreadArgMemory,
}

/// Applies edits that are sorted by slot. Returns how many attributes changed.
pub(super) fn edit_list<T>(pool: &Pool, list: &mut AttrList, edits: &[(T, Slot, AttrEdit)]) -> u64 {
    let (mut data, mut changed) = (None::<AttrListData>, 0);
    for edits in edits.chunk_by(|a, b| a.1 == b.1) {
        let slot = edits[0].1;
        let mut attrs = Cow::Borrowed(pool.attrs(*list, slot));
        for (_, _, edit) in edits {
            if edit.would_change(&attrs) {
                edit.apply(pool, attrs.to_mut());
                changed += 1;
            }
        }
        if let Cow::Owned(attrs) = attrs {
            data.get_or_insert_with(|| pool[*list].clone()).set(slot, pool.attr_set(attrs));
        }
    }
    if let Some(mut data) = data {
        drop_unwritable(pool, &mut data);
        *list = pool.attr_list(data);
    }
    changed
}

/// `writable` invites new stores, so it cannot stand beside a promise that there are none.
fn drop_unwritable(pool: &Pool, list: &mut AttrListData) {
    let may_write = pool[list.function].memory().at(Location::Arg).contains(ModRef::WRITE);
    for set in &mut list.params {
        let attrs = &pool[*set];
        if attrs.has(Attr::Writable) && !(may_write && attrs.access().contains(ModRef::WRITE)) {
            let mut attrs = attrs.clone();
            attrs.remove(Attr::Writable);
            *set = pool.attr_set(attrs);
        }
    }
}

impl AttrEdit {
    pub(super) fn would_change(&self, attrs: &Attrs) -> bool {
        match self {
            Self::Add(attr) => !attrs.has(*attr),
            Self::Set(attr, value) => attrs.value(*attr) != Some(value),
            Self::Remove(attr) => attrs.has(*attr),
            Self::SetString(key, value) => !attrs.strings().contains(&(*key, *value)),
            Self::SpreadArgMemory => spread(attrs.memory()) != attrs.memory(),
        }
    }

    pub(super) fn apply(&self, pool: &Pool, attrs: &mut Attrs) {
        match self {
            Self::Add(attr) => attrs.add(*attr),
            Self::Set(attr, value) => attrs.set(*attr, value.clone()),
            Self::Remove(attr) => attrs.remove(*attr),
            Self::SetString(key, value) => attrs.set_string(pool, *key, *value),
            Self::SpreadArgMemory => attrs.set(Attr::Memory, AttrValue::Int(spread(attrs.memory()).bits())),
        }
    }
}

fn spread(memory: MemoryEffects) -> MemoryEffects {
    let access = memory.at(Location::Arg);
    memory | MemoryEffects::only(Location::Other, access) | MemoryEffects::only(Location::Errno, access)
}
