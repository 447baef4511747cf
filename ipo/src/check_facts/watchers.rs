//! Starts the watchers of `memory(...)`, `nofree`, `readonly`, `writeonly`, `readnone`, `noalias` and `initializes`.
//!
//! Watchers work on the runtime's slots: after a caller has filled them, and before the callee reads them.

use surmise_ir::{Attr, Attrs, Location, ModRef, Slot, Value};

use super::checker::Checker;
use super::claims::{Owner, spell};
use super::runtime::*;

/// How many bytes one watcher of `initializes` follows.
const WINDOW: i64 = 64;
/// How many such watchers one argument may have.
const MAX_WINDOWS: usize = 4;

impl Checker<'_> {
    /// Watches the attributes of a function or a call as a whole. Says whether there was anything to watch.
    pub fn watch_call(&mut self, owner: Owner, attrs: &Attrs, state: u64) -> bool {
        let mut rules = if attrs.has(Attr::NoFree) { NO_FREE | NO_OTHER_FREE } else { 0 };
        // An allocator's "inaccessible" memory is what its own body works on.
        if !attrs.has(Attr::AllocKind) {
            let effects = attrs.memory();
            rules |= forbidden(effects.at(Location::Arg), NO_READ, NO_WRITE);
            rules |= forbidden(effects.at(Location::Other), NO_OTHER_READ, NO_OTHER_WRITE);
        }
        if rules != 0 {
            let claim = self.claim(owner, Slot::Function, spell(&self.b, attrs, &[Attr::Memory]));
            self.watch(u64::MAX, rules | WHOLE_CALL | state, claim);
        }
        rules != 0
    }

    /// Watches the attributes of one argument. Says whether there was anything to watch.
    pub fn watch_argument(&mut self, owner: Owner, index: u32, arg: Value, attrs: &Attrs) -> bool {
        if u64::from(index) >= SLOTS || !self.is_tracked(arg) {
            return false;
        }
        let (slot, watched) = (Slot::Param(index), 1 << index);
        let flag = |attr, rule| if attrs.has(attr) { rule } else { 0 };
        let rules =
            forbidden(attrs.access(), NO_READ, NO_WRITE) | flag(Attr::NoFree, NO_FREE) | flag(Attr::NoAlias, NO_ALIAS);
        if rules != 0 {
            let claim =
                self.claim(owner, slot, spell(&self.b, attrs, &[Attr::ReadNone, Attr::ReadOnly, Attr::WriteOnly]));
            self.watch(watched, rules, claim);
        }
        if attrs.has(Attr::Initializes) {
            let claim = self.claim(owner, slot, spell(&self.b, attrs, &[Attr::Initializes]));
            for (offset, bytes) in windows(attrs.initializes()) {
                let watcher = self.watch(watched, INITIALIZES, claim);
                self.call(
                    self.rt.expect_writes,
                    &[watcher, arg, self.number(offset.cast_unsigned()), self.number(bytes)],
                );
            }
        }
        rules != 0 || attrs.has(Attr::Initializes)
    }

    fn watch(&mut self, watched: u64, rules: u64, claim: Value) -> Value {
        let [watched, rules] = [watched, rules].map(|number| self.number(number));
        self.call(self.rt.watch, &[watched, rules, claim])
    }
}

/// Whether any of these attributes takes a watcher.
pub fn is_watchable(attrs: &Attrs) -> bool {
    attrs.access() != ModRef::all()
        || [Attr::Memory, Attr::NoFree, Attr::NoAlias, Attr::Initializes].iter().any(|&attr| attrs.has(attr))
}

fn forbidden(allowed: ModRef, no_read: u64, no_write: u64) -> u64 {
    let unless = |access, rule| if allowed.contains(access) { 0 } else { rule };
    let reads_back = if allowed == ModRef::WRITE { READS_BACK } else { 0 };
    unless(ModRef::READ, no_read) | unless(ModRef::WRITE, no_write) | reads_back
}

/// Offsets, each with a bit for those of the 64 bytes from there that lie in `ranges`: the first few, and the last.
fn windows(ranges: &[(i64, i64)]) -> Vec<(i64, u64)> {
    let bytes_from = |offset: i64| {
        let is_in = |byte: i64| ranges.iter().any(|&(start, end)| (start..end).contains(&byte));
        (0..WINDOW).filter(|&at| offset.checked_add(at).is_some_and(is_in)).fold(0, |bytes, at| bytes | 1 << at)
    };
    let mut windows = Vec::new();
    let mut covered = i64::MIN;
    while let Some(&(start, _)) = ranges.iter().find(|&&(_, end)| end > covered) {
        let mut offset = start.max(covered);
        if windows.len() + 1 == MAX_WINDOWS {
            offset = offset.max(ranges[ranges.len() - 1].1.saturating_sub(WINDOW));
        }
        windows.push((offset, bytes_from(offset)));
        covered = offset.saturating_add(WINDOW);
    }
    windows
}
