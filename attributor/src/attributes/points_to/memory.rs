//! The pointers that memory may hold: its first value, and whatever any write may put there.

use std::cell::OnceCell;

use surmise_ir::analysis::fold::{constant_contents, read_constant};
use surmise_ir::{Align, ModRef, Op, Type, Value, Var};

use super::referents::{Referent, Referents, entries};
use super::spread::{FAR, Overlap, Spread};
use super::{Origin, PointsTo, Role};
use crate::attributes::{Accesses, Accessor, Object};
use crate::lattice::Lattice;
use crate::queries::Code;
use crate::{Cx, Incremental, InformationCache, Signals, Stage, Wake};

/// The largest write that is found by its offset, and how many others an object may have.
const MAX_NARROW: u64 = 32;
const MAX_OTHER_WRITES: usize = 64;

/// How many entries of a table of data pointers are read.
const MAX_DATA_ENTRIES: usize = 256;

/// A read of a pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Read {
    object: Object,
    spread: Spread,
    ty: Type,
}

impl Code<'_> {
    /// What a pointer may point to that is read at `offsets` from `address`, which together have this alignment.
    pub(super) fn read_pointer(
        &self,
        address: Value,
        offsets: Spread,
        align: Align,
        ty: Type,
        role: Role,
    ) -> Referents {
        let places = self.referents(address, Role::Address);
        let Some(places) = places.complete() else { return Referents::unknown(role) };
        Referents::meet_all(places.iter().map(|&place| match place {
            Referent::Data(object, spread) => {
                let spread = spread.plus(offsets).aligned(align.min(align_of(self.cx, object)));
                self.cx.get::<PointsTo>((Origin::Memory(Read { object, spread, ty }), role))
            }
            Referent::Null if !self.null_is_valid(address) => Referents::best(),
            _ => Referents::unknown(role),
        }))
    }
}

fn align_of(cx: &Cx<'_>, object: Object) -> Align {
    match object {
        Object::Var(var) => {
            let header = &cx.module[var].header;
            let of_type = || cx.module.data_layout.abi_align(cx.module, header.value_type);
            header.align.or(cx.module[var].initializer.map(|_| of_type())).unwrap_or(Align::ONE)
        }
        Object::Slot(func, slot) => match cx.indexed(func).map(|(body, _)| body[slot].op) {
            Some(Op::Alloca { align, .. }) => align,
            _ => Align::ONE,
        },
        Object::Heap(..) => Align::ONE,
    }
}

impl Read {
    pub(super) fn referents(self, cx: &Cx<'_>, role: Role) -> Referents {
        let first = match self.object {
            // Another module's copy of the table may name other functions that do the same, so no list is complete.
            Object::Var(var) if constant_contents(cx.module, var).is_some() => {
                let others =
                    if cx.module[var].header.linkage.is_odr() { Referents::unknown(role) } else { Referents::best() };
                return others.meet(&self.of_initializer(cx, var, role));
            }
            Object::Var(var) if cx.has_unknown_uses(var) => return Referents::unknown(role),
            Object::Var(var) => self.of_initializer(cx, var, role),
            Object::Slot(..) => Referents::best(),
            Object::Heap(..) => return Referents::unknown(role),
        };
        let Some(Some(writes)) = cx.watch::<Writes>(self.object).on(0).get() else { return Referents::unknown(role) };
        let narrow = self.spread.exact().map_or(&writes.narrow[..], |offset| writes.near(offset));
        let written = narrow.iter().chain(&writes.others).map(|write| {
            cx.body(write.func).and_then(|code| self.of_write(&code, write, role)).unwrap_or(Referents::unknown(role))
        });
        Referents::meet_all([first].into_iter().chain(written))
    }

    fn of_initializer(self, cx: &Cx<'_>, var: Var, role: Role) -> Referents {
        if role == Role::Callee && self.spread.exact().is_none() {
            return Referents::one(Referent::Entries(var, self.spread));
        }
        Referents::meet_all(entries(cx.module, var, self.spread, self.ty, role).enumerate().map(|(count, entry)| {
            if count < MAX_DATA_ENTRIES {
                return entry;
            }
            cx.report_limit();
            Referents::worst()
        }))
    }

    /// What this read may get from one write, if that can be told.
    fn of_write(self, code: &Code<'_>, write: &Accessor, role: Role) -> Option<Referents> {
        let (module, operands) = (code.module, code.body.operands(write.inst));
        let (at, size) = match write.bytes() {
            Some((offset, size)) => (Spread::at(offset), size),
            None => {
                let access = code.access(write.inst)?;
                let at = self.offsets_of(code, access.pointer);
                (at.aligned(access.access.align.min(align_of(code.cx, self.object))), access.size(module)?)
            }
        };
        let width = module.data_layout.store_size(module, self.ty).filter(|_| size < FAR)?;
        let offsets = match self.spread.overlap(width, at, size) {
            Overlap::None => return Some(Referents::best()),
            Overlap::Within(offsets) => offsets,
            Overlap::Partial => return None,
        };
        match code.body[write.inst].op {
            Op::Store(_) if code.ty(operands[0]) == self.ty => Some(code.referents(operands[0], role)),
            Op::Store(_) if operands[0].is_constant() => {
                let part = read_constant(module, operands[0], offsets.exact()?.try_into().ok()?, self.ty)?;
                Some(Referents::of_constant(module, part, role))
            }
            _ => match code.call(write.inst)?.memory_copy()?.fill {
                Some(fill) => (module.as_unsigned(fill) == Some(0)).then(|| Referents::one(Referent::Null)),
                None => Some(code.read_pointer(operands[1], offsets, Align::ONE, self.ty, role)),
            },
        }
    }

    /// Where in this object a pointer may point.
    fn offsets_of(self, code: &Code<'_>, pointer: Value) -> Spread {
        let places = code.referents(pointer, Role::Address);
        let Some(places) = places.complete() else { return Spread::ANY };
        let here = places.iter().find_map(|&place| match place {
            Referent::Data(object, spread) if object == self.object => Some(spread),
            _ => None,
        });
        // Until the object is among them the write misses it, as it would before its start.
        here.unwrap_or(Spread::at(1 - FAR as i64))
    }
}

/// The writes to an object whose address does not escape, sorted so that each read finds its own.
struct Writes;

struct SortedWrites {
    narrow: Vec<Accessor>,
    others: Vec<Accessor>,
}

impl SortedWrites {
    fn near(&self, offset: i64) -> &[Accessor] {
        let before = |end| self.narrow.partition_point(|write| write.bytes() < Some((end, 0)));
        &self.narrow[before(offset - MAX_NARROW as i64)..before(offset + MAX_NARROW as i64)]
    }
}

impl Incremental for Writes {
    const NAME: &'static str = "pointer-writes";
    const STAGE: Stage = Stage::Summaries;
    type At = Object;
    type Facts = OnceCell<Option<SortedWrites>>;
    type Work = ();

    fn empty(_: &InformationCache<'_>, _: Object) -> Self::Facts {
        OnceCell::new()
    }

    fn update(signals: Signals<'_>, object: Object, facts: &Self::Facts, (): &mut (), _: Wake<'_>) {
        facts.get_or_init(|| {
            let writes =
                Accesses::all(signals.cx, object)?.accessors.into_iter().filter(|at| at.kind.contains(ModRef::WRITE));
            let (mut narrow, others): (Vec<_>, Vec<_>) =
                writes.partition(|write| write.bytes().is_some_and(|(_, size)| size <= MAX_NARROW));
            if others.len() > MAX_OTHER_WRITES {
                signals.cx.report_limit();
                return None;
            }
            narrow.sort_by_key(|write| write.bytes());
            Some(SortedWrites { narrow, others })
        });
    }
}
