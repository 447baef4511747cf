//! Accounts for the code that has no checks inside: allocators, declared functions, intrinsics and inline assembly.

use surmise_ir::{Attr, Capture, Location, MemoryEffects, ModRef, Slot, Value};

use super::calls::{Site, Target};
use super::checker::{Checker, built};
use super::library::{self, Allocator, Extent};

/// The argument of `llvm.memcpy` and its kin that says whether they are volatile.
const VOLATILE_ARGUMENT: usize = 3;

impl Checker<'_> {
    /// Reports a free, and silences the watchers. Gives what [`Self::finish_allocator`] needs.
    pub fn start_allocator(&mut self, site: &Site, allocator: Allocator, tags: &[Value]) -> Value {
        if let Some(at) = self.freed_argument(site, allocator) {
            self.tell(self.rt.free, &[site.args[at], tags[at]]);
        }
        self.call(self.rt.mute, &[])
    }

    /// Gives the tag of the new object, if there is one.
    pub fn finish_allocator(&mut self, site: &Site, allocator: Allocator, muted: Value) -> Option<Value> {
        let freed = self.freed_argument(site, allocator).filter(|_| !allocator.allocates);
        self.tell(self.rt.unmute, &[muted, freed.map_or(Value::NULL, |at| site.args[at])]);
        let result = site.result.filter(|&result| allocator.allocates && self.is_tracked(result))?;
        let factors: Vec<_> = allocator.size.into_iter().flatten().collect();
        Some(self.new_object(result, &factors))
    }

    fn freed_argument(&self, site: &Site, allocator: Allocator) -> Option<usize> {
        site.args.iter().position(|&arg| Some(arg) == allocator.frees && self.is_tracked(arg))
    }

    /// Whether a declared function may run code of this module.
    pub fn may_call_back(&self, site: &Site) -> bool {
        let is_known = matches!(site.target, Target::Declared(func) if library::is_leaf(&self.b, func));
        !is_known
            && !self.either_has(site, Slot::Function, Attr::NoCallback)
            && self.effects(site) != MemoryEffects::NONE
    }

    fn effects(&self, site: &Site) -> MemoryEffects {
        let [own, declared] = site.lists.map(|list| self.b.attrs(list, Slot::Function).memory());
        own & declared
    }

    /// Reports what the callee is sure to do, and makes the runtime doubt all that it may do.
    pub fn foreign_effects(&mut self, site: &Site, tags: &[Value]) {
        if self.sure_accesses(site, tags) {
            return;
        }
        let mut writable = None;
        for ((&arg, &tag), index) in site.args.iter().zip(tags).zip(0..) {
            if !self.is_tracked(arg) {
                continue;
            }
            let [own, declared] = site.lists.map(|list| self.b.attrs(list, Slot::Param(index)));
            let (captures, access) = (own.captures() & declared.captures(), own.access() & declared.access());
            if (captures.other | captures.ret).intersects(Capture::PROVENANCE) {
                self.escape_tag(tag);
            }
            if access.contains(ModRef::WRITE) && !self.is_constant_tag(tag) {
                writable = Some(writable.map_or(tag, |others| built(self.b.or(others, tag))));
            }
        }
        let effects = self.effects(site);
        let visible = effects.at(Location::Arg) | effects.at(Location::Other);
        // A pointer that it returns may be to memory that it has allocated again.
        let gives_pointer = site.result.is_some_and(|result| self.is_tracked(result));
        let changes = if gives_pointer { effects.anywhere() } else { visible };
        if changes.contains(ModRef::WRITE) {
            // Through a pointer that it may write, it may hand out memory that it has allocated.
            self.tell(self.rt.clobber, &[writable.unwrap_or(self.number(0)), self.b.bool(writable.is_some())]);
        }
    }

    /// Says whether those were all of the callee's effects.
    fn sure_accesses(&mut self, site: &Site, tags: &[Value]) -> bool {
        let Target::Declared(callee) = site.target else { return false };
        let accesses = library::accesses(&self.b, callee);
        let is_ordinary = site.args.get(VOLATILE_ARGUMENT) != Some(&Value::TRUE);
        let mut is_complete = !accesses.is_empty() && site.result.is_none();
        for &(at, kind, extent) in accesses {
            let size = match extent {
                Extent::Exactly(size) => site.args.get(size).and_then(|&size| self.widen(size)),
                Extent::AtLeastOne => Some(self.number(1)),
            };
            is_complete &= matches!(extent, Extent::Exactly(_));
            if let Some(&pointer) = site.args.get(at) {
                self.touch_tagged(pointer, tags[at], kind, size, is_ordinary);
            }
        }
        is_complete
    }
}
