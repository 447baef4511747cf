//! One value for each type, added through a shared reference.

use std::any::TypeId;
use std::cell::RefCell;

use append_only_vec::AppendOnlyVec;
use rustc_hash::FxHashMap;

pub(crate) struct TypeMap<V: ?Sized> {
    ids: RefCell<FxHashMap<TypeId, u16>>,
    values: AppendOnlyVec<Box<V>>,
}

impl<V: ?Sized> Default for TypeMap<V> {
    fn default() -> Self {
        Self { ids: RefCell::default(), values: AppendOnlyVec::new() }
    }
}

impl<V: ?Sized> TypeMap<V> {
    /// The number and value of `T`. `make` may add other types.
    #[inline]
    pub(crate) fn get_or_insert<T: 'static>(&self, make: impl FnOnce() -> Box<V>) -> (u16, &V) {
        let found = self.ids.borrow().get(&TypeId::of::<T>()).copied();
        let id = found.unwrap_or_else(|| self.insert(TypeId::of::<T>(), make()));
        (id, self.get(id))
    }

    #[cold]
    fn insert(&self, ty: TypeId, value: Box<V>) -> u16 {
        let id = u16::try_from(self.values.push(value)).expect("a program has fewer than 65,536 attributes");
        self.ids.borrow_mut().insert(ty, id);
        id
    }

    #[inline]
    pub(crate) fn get(&self, id: u16) -> &V {
        &self.values[usize::from(id)]
    }

    /// The values that there are now, in the order that they were added.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &V> {
        self.values.iter().map(|value| &**value)
    }

    pub(crate) fn for_each_mut(&mut self, mut visit: impl FnMut(&mut V)) {
        (0..self.values.len()).for_each(|id| visit(&mut self.values[id]));
    }
}
