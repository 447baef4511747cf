//! Stores are dead until a live read turns out to need them.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use surmise_attributor::attributes::{Accessor, Manner, Object, overlap};
use surmise_attributor::queries::Code;
use surmise_attributor::{Arg, Cx, Edits, Target};
use surmise_ir::metadata::MdKind;
use surmise_ir::{Attr, Func, Inst, ModRef, Module, Op, Slot, Value};

use super::Objects;

/// The largest store that is found by its offset. A read at any offset may see a larger one.
const MAX_NARROW: u64 = 32;

type Store = (Func, Inst);
type Bins = BTreeMap<Option<(i64, u64)>, Vec<Store>>;

/// The stores, copies and fills that no read has asked for so far.
pub struct Stores {
    dead: BTreeSet<Store>,
    /// By offset and size, or by `None`. A bin is emptied when it is first asked for.
    bins: FxHashMap<Object, Bins>,
}

impl Stores {
    pub fn new(cx: &Cx<'_>, objects: &Objects) -> Self {
        let bins = objects.iter().map(|&(object, _)| (object, BTreeMap::new())).collect();
        let mut stores = Self { dead: BTreeSet::new(), bins };
        for (object, accessed) in objects {
            for write in accessed.accessors.iter().filter(|write| is_plain_write(write)) {
                let code = cx.body(write.func).expect("an accessor stands in a body");
                if stores.is_removable(&code, write) {
                    let bytes = write.bytes().filter(|&(_, size)| size <= MAX_NARROW);
                    stores.bins.entry(*object).or_default().entry(bytes).or_default().push((write.func, write.inst));
                    stores.dead.insert((write.func, write.inst));
                }
            }
        }
        stores
    }

    /// Whether all reads of all that a write may touch are known.
    fn is_removable(&self, code: &Code<'_>, write: &Accessor) -> bool {
        let pointees = code.pointees(code.body.operands(write.inst)[write.operand as usize]);
        code.call(write.inst)
            .is_none_or(|call| matches!(code.body[write.inst].op, Op::Call(_)) && call.has_harmless_bundles())
            && pointees.all().is_some_and(|all| {
                all.iter().all(|&(object, _)| self.bins.contains_key(&object) && !is_leak_root(code, object, write))
            })
    }

    pub fn may_go(&self, store: Store) -> bool {
        self.dead.contains(&store)
    }

    /// Keeps a store, and returns whether it was dead until now.
    pub fn keep(&mut self, store: Store) -> bool {
        self.dead.remove(&store)
    }

    /// Keeps each store that may overlap a read, and adds it to `kept`.
    pub fn keep_overlapping(&mut self, object: Object, read: &Accessor, kept: &mut Vec<Store>) {
        let Some(bins) = self.bins.get_mut(&object) else { return };
        let hit: Vec<_> = match read.bytes() {
            Some((offset, size)) => {
                let near = Some((offset.saturating_sub_unsigned(MAX_NARROW), 0))
                    ..Some((offset.saturating_add_unsigned(size), 0));
                let near = bins.range(near).map(|(&bin, _)| bin);
                near.filter(|bin| bin.is_some_and(|bin| overlap(bin, (offset, size)))).chain([None]).collect()
            }
            None => bins.keys().copied().collect(),
        };
        kept.extend(hit.iter().filter_map(|bin| bins.remove(bin)).flatten().filter(|store| self.dead.remove(store)));
    }

    /// Removes the stores that were not kept. Returns how many, and the objects that lose any.
    pub fn remove_rest(self, cx: &Cx<'_>, objects: &Objects, edits: &mut Edits) -> (usize, Vec<Object>) {
        self.dead.iter().for_each(|&(func, inst)| edits.remove_inst(func, inst));
        let is_removed = |write: &Accessor| is_plain_write(write) && self.may_go((write.func, write.inst));
        let changed = objects.iter().filter(|(_, accessed)| accessed.accessors.iter().any(is_removed));
        // A callee may no longer initialize what it is given.
        for &Accessor { func, inst, operand, manner, .. } in
            changed.clone().flat_map(|(_, accessed)| &accessed.accessors)
        {
            let Manner::Pass(callee) = manner else { continue };
            edits.remove_attr(Target { func, call: Some(inst), slot: Slot::Param(operand) }, Attr::Initializes);
            let is_direct = cx.body(func).and_then(|code| code.call(inst)?.callee) == Some(callee);
            let params =
                if is_direct { operand..operand + 1 } else { 0..cx.module.signature_of(callee).params.len() as u32 };
            params.for_each(|index| edits.remove_attr(Arg { func: callee, index }, Attr::Initializes));
        }
        (self.dead.len(), changed.map(|&(object, _)| object).collect())
    }
}

/// Has a debugger show these objects as optimized out, since their bytes are no longer what the source says.
pub fn hide_from_debugger(module: &mut Module, objects: &[Object]) {
    let owner = |object: &Object| match *object {
        Object::Slot(func, _) | Object::Heap(func, _) => Some(func),
        Object::Var(_) => None,
    };
    for same in objects.chunk_by(|a, b| owner(a) == owner(b)) {
        let Some(func) = owner(&same[0]) else {
            let vars = same.iter().filter_map(|object| if let Object::Var(var) = object { Some(*var) } else { None });
            vars.for_each(|var| module[var].header.attachments.remove(MdKind::DBG));
            continue;
        };
        let Some(body) = module.functions[func].body.as_mut() else { continue };
        let mut metadata = std::mem::take(&mut body.metadata);
        metadata.map_values(|value| match value {
            Value::Inst(slot) if same.binary_search(&Object::Slot(func, slot)).is_ok() => {
                module.pool.poison(body[slot].ty)
            }
            _ => value,
        });
        body.metadata = metadata;
    }
}

fn is_plain_write(accessor: &Accessor) -> bool {
    accessor.manner == Manner::Plain && accessor.kind == ModRef::WRITE
}

/// Whether a leak checker may need the write.
fn is_leak_root(code: &Code<'_>, object: Object, write: &Accessor) -> bool {
    let holds_address = || match (code.body[write.inst].op, code.body.operands(write.inst)[0]) {
        (Op::Store(_), value) => !value.is_constant() && !code.module.is_int_like(code.ty(value)),
        _ => true,
    };
    code.cx.checks_leaks(code.func) && matches!(object, Object::Var(_)) && holds_address()
}
