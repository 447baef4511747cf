//! Attributes follow their parameters.

use surmise_ir::{Attr, AttrList, AttrListData, AttrSet, AttrValue, Attrs, Location, Pool, Slot};

use super::Shape;

impl Shape<'_> {
    /// The list of the function, or of one of its calls, for the new signature.
    pub(super) fn attrs(&self, pool: &Pool, old: AttrList) -> AttrList {
        let (old, drops_result) = (&pool[old], self.change.drops_result);
        let ret = if drops_result { AttrSet::EMPTY } else { old.ret };
        let mut new = AttrListData { function: old.function, ret, params: Vec::new() };
        let mut loses_role = drops_result;
        for (&set, &place) in old.params.iter().zip(&self.places) {
            let Some(place) = place else {
                loses_role |= pool[set].has(Attr::AllocAlign) || pool[set].has(Attr::AllocPtr);
                continue;
            };
            // `sret` may stand only on the first two parameters.
            let stale = [(Attr::Returned, drops_result), (Attr::SRet, place > 1)];
            let stale = stale.into_iter().filter(|&(attr, is_stale)| is_stale && pool[set].has(attr));
            new.set(
                Slot::Param(place),
                stale.fold(set, |set, (attr, _)| changed(pool, set, |attrs| attrs.remove(attr))),
            );
        }
        if self.gains_pointers || pool[old.function].has(Attr::AllocSize) || pool[old.function].has(Attr::AllocKind) {
            new.function = changed(pool, old.function, |attrs| self.edit_function_attrs(attrs, loses_role));
        }
        pool.attr_list(new)
    }

    fn edit_function_attrs(&self, attrs: &mut Attrs, loses_role: bool) {
        if let Some(packed) = attrs.int(Attr::AllocSize) {
            let moved = |index: u32| if index == u32::MAX { Some(index) } else { self.places[index as usize] };
            match moved((packed >> 32) as u32).zip(moved(packed as u32)).filter(|_| !self.change.drops_result) {
                Some((size, count)) => {
                    attrs.set(Attr::AllocSize, AttrValue::Int(u64::from(size) << 32 | u64::from(count)))
                }
                None => attrs.remove(Attr::AllocSize),
            }
        }
        if loses_role {
            attrs.remove(Attr::AllocKind);
        }
        // A pointer that the body used to load is an argument now.
        if self.gains_pointers && attrs.has(Attr::Memory) {
            let memory = attrs.memory();
            let access = memory.at(Location::Arg) | memory.at(Location::Other) | memory.at(Location::Errno);
            attrs.set(Attr::Memory, AttrValue::Int(memory.with(Location::Arg, access).bits()));
        }
    }
}

fn changed(pool: &Pool, set: AttrSet, change: impl FnOnce(&mut Attrs)) -> AttrSet {
    let mut attrs = pool[set].clone();
    change(&mut attrs);
    pool.attr_set(attrs)
}
