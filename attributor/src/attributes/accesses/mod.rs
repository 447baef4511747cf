//! All live accesses to a variable, a stack slot or a heap block, binned by offset, with the values that they store.
//!
//! The facts take no account of order, threads or instances: a load gets a constant only if every store that it may
//! see, and the first value, agree on it. [`Tracer`](crate::queries::Tracer) adds the order.

mod walk;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use surmise_ir::analysis::fold::read_constant;
use surmise_ir::analysis::library;
use surmise_ir::{Func, Inst, ModRef, Module, Op, Type, Value, Var};
use walk::Trail;

use super::constants::portable;
use crate::lattice::{Lattice, Potential};
use crate::{Cx, Domain, Incremental, InformationCache, Key, Signals, Stage, Wake};

/// Memory whose uses can all be found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Object {
    /// A variable.
    Var(Var),
    /// Every instance of an `alloca`.
    Slot(Func, Inst),
    /// Every block that one call of an allocator returns.
    Heap(Func, Inst),
}

impl Key for Object {}

impl Object {
    /// The object that an instruction makes.
    pub fn made_by(module: &Module, func: Func, inst: Inst) -> Option<Self> {
        let body = module[func].body.as_ref()?;
        match body[inst].op {
            // `inalloca` and `swifterror` slots are part of a calling convention.
            Op::Alloca { .. } => body[inst].flags.is_empty().then_some(Self::Slot(func, inst)),
            Op::Call(_) | Op::Invoke(_) => library::allocation(module, (func, body), inst)
                .filter(|allocation| allocation.reallocated.is_none())
                .map(|_| Self::Heap(func, inst)),
            _ => None,
        }
    }

    /// What a load of `ty` gives before anything is stored, at an offset that may be unknown.
    pub fn first_value(self, module: &Module, offset: Option<i64>, ty: Type) -> Potential {
        match self {
            Self::Var(var) => module[var].initializer.zip(offset).map_or(Potential::Unknown, |(whole, offset)| {
                portable(module, part_of(module, Potential::of(module, whole), offset, ty))
            }),
            Self::Slot(..) => Potential::Undef,
            Self::Heap(func, inst) => {
                let allocation =
                    module[func].body.as_ref().and_then(|body| library::allocation(module, (func, body), inst));
                let first = allocation.and_then(|allocation| allocation.initial_value(module, ty));
                first.map_or(Potential::Unknown, |first| Potential::of(module, first))
            }
        }
    }
}

/// An operand through which an instruction touches an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Accessor {
    /// The function that it stands in.
    pub func: Func,
    /// The instruction. It may also touch other objects, or other offsets, in other runs.
    pub inst: Inst,
    /// The place of the pointer among the operands.
    pub operand: u32,
    /// What the instruction itself may do to the bytes.
    pub kind: ModRef,
    /// How it goes about that.
    pub manner: Manner,
    /// Where the pointer points, unless that varies.
    pub offset: Option<i64>,
    /// How many bytes are touched from there on, if that is known.
    pub size: Option<u64>,
}

impl Accessor {
    /// The offset and the size, if both are known.
    pub fn bytes(&self) -> Option<(i64, u64)> {
        self.offset.zip(self.size)
    }

    /// Whether it may touch any of `size` bytes at `offset`.
    pub fn may_overlap(&self, offset: Option<i64>, size: u64) -> bool {
        self.bytes().zip(offset).is_none_or(|(own, offset)| overlap(own, (offset, size)))
    }
}

/// The sorts of [`Accessor`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Manner {
    /// A load, a store, a copy or a fill that is not atomic. It is sure to touch all of its bytes.
    Plain,
    /// An atomic access.
    Atomic,
    /// A call of code that is not followed, and that keeps no copy of the pointer.
    Opaque,
    /// A call that hands the pointer to this function, whose accesses are listed too.
    Pass(Func),
    /// A call that frees the block.
    Free,
}

/// All that is done with an object whose address does not escape.
#[derive(Clone, Debug)]
pub struct Accessed {
    /// The live accesses. An instruction is listed once for each offset that it may have.
    pub accessors: Vec<Accessor>,
    /// The threads that make them.
    pub threads: Domain,
    /// Whether a broker hands the pointer to a callback, which may run at any time and in any thread.
    pub is_brokered: bool,
    /// Whether a phi in the object's own function holds the pointer. Without one, no instance is used in a later
    /// iteration than the one that made it.
    #[doc(alias = "AAInstanceInfo")]
    pub passes_phi: bool,
    /// The furthest that any pointer is from the start, unless one has a varying or negative offset.
    furthest: Option<u64>,
}

impl Accessed {
    /// The length of the prefix that all accesses, and all pointers, stay within. One just past it could equal another object.
    #[doc(alias = "AAAllocationInfo")]
    pub fn used_bytes(&self) -> Option<u64> {
        self.accessors.iter().try_fold(self.furthest? + 1, |used, accessor| match accessor.manner {
            Manner::Pass(_) | Manner::Free => Some(used),
            _ => Some(used.max(u64::try_from(accessor.offset?).ok()? + accessor.size?)),
        })
    }
}

/// Follows an object's address through offsets, phis and calls.
#[doc(alias = "AAPointerInfo", alias = "AAGlobalValueInfo")]
pub struct Accesses;

/// What [`Accesses`] has found.
pub struct AccessFacts {
    escapes: Cell<bool>,
    is_written_anywhere: Cell<bool>,
    accessed: RefCell<Accessed>,
    /// What is stored, by offset and size. A search for overlaps looks back [`MAX_NARROW`] bytes.
    narrow: RefCell<BTreeMap<(i64, u64), Potential>>,
    wide: RefCell<BTreeMap<(i64, u64), Potential>>,
}

/// The largest store that is found by its offset.
const MAX_NARROW: u64 = 32;

/// The topic of changes that concern every load, and that of the list of accessors.
/// After them, each word of memory has one, which it shares with far ones.
const EVERYWHERE: u32 = 0;
const ACCESSORS: u32 = 1;

fn word_topics(offset: i64, size: u64) -> impl Iterator<Item = u32> {
    const WORDS: i64 = 1024;
    let words = offset.div_euclid(8)..=offset.saturating_add_unsigned(size.max(1) - 1).div_euclid(8);
    words.take(WORDS as usize).map(|word| 2 + word.rem_euclid(WORDS) as u32)
}

impl Accesses {
    /// What a plain load of `ty` may give, `offset` bytes into an object.
    pub fn load(cx: &Cx<'_>, object: Object, offset: i64, ty: Type) -> Potential {
        match object.first_value(cx.module, Some(offset), ty) {
            Potential::Unknown => Potential::Unknown,
            first => first.meet(&Self::stored(cx, object, offset, ty)),
        }
    }

    /// What such a load may give if it does not see the first value.
    pub fn stored(cx: &Cx<'_>, object: Object, offset: i64, ty: Type) -> Potential {
        let (module, watch) = (cx.module, cx.watch::<Self>(object));
        let facts = watch.on(EVERYWHERE);
        let size = module.data_layout.store_size(module, ty).filter(|_| !facts.is_written_anywhere.get());
        let Some((size, end)) = size.and_then(|size| Some((size, offset.checked_add_unsigned(size)?))) else {
            return Potential::Unknown;
        };
        let (narrow, wide) = (facts.narrow.borrow(), facts.wide.borrow());
        let near = narrow.range((offset.saturating_sub_unsigned(MAX_NARROW), 0)..(end, 0));
        let overlapping = near.chain(&*wide).filter(|&(&bin, _)| overlap(bin, (offset, size)));
        let loaded = Potential::meet_all(overlapping.map(|(&bin, &stored)| match covers(bin, (offset, size)) {
            true => part_of(module, stored, offset - bin.0, ty),
            false if stored == Potential::None => stored,
            false => Potential::Unknown,
        }));
        if loaded != Potential::Unknown {
            word_topics(offset, size).for_each(|topic| _ = watch.on(topic));
        }
        loaded
    }

    /// Every live access to an object, unless its address escapes.
    pub fn all(cx: &Cx<'_>, object: Object) -> Option<Accessed> {
        let facts = cx.watch::<Self>(object).on(ACCESSORS);
        (!facts.escapes.get()).then(|| facts.accessed.borrow().clone())
    }
}

fn end_of((offset, size): (i64, u64)) -> i128 {
    i128::from(offset) + i128::from(size)
}

/// Whether two runs of bytes, each an offset and a size, have one in common.
pub fn overlap(a: (i64, u64), b: (i64, u64)) -> bool {
    i128::from(a.0) < end_of(b) && i128::from(b.0) < end_of(a)
}

pub(crate) fn covers(outer: (i64, u64), inner: (i64, u64)) -> bool {
    outer.0 <= inner.0 && end_of(inner) <= end_of(outer)
}

pub(crate) fn part_of(module: &Module, whole: Potential, offset: i64, ty: Type) -> Potential {
    let Potential::Constant(whole) = whole else { return whole };
    let part: Option<Value> = u64::try_from(offset).ok().and_then(|offset| read_constant(module, whole, offset, ty));
    part.map_or(Potential::Unknown, |part| Potential::of(module, part))
}

impl Incremental for Accesses {
    const NAME: &'static str = "accesses";
    const STAGE: Stage = Stage::Core;
    type At = Object;
    type Facts = AccessFacts;
    type Work = Trail;

    fn empty(_: &InformationCache<'_>, _: Object) -> AccessFacts {
        let (escapes, is_written_anywhere, narrow, wide) = Default::default();
        let (accessors, is_brokered, passes_phi) = Default::default();
        let accessed = Accessed { accessors, threads: Domain::NoThread, is_brokered, passes_phi, furthest: Some(0) };
        AccessFacts { escapes, is_written_anywhere, accessed: RefCell::new(accessed), narrow, wide }
    }

    fn update(signals: Signals<'_>, object: Object, facts: &AccessFacts, trail: &mut Trail, wake: Wake<'_>) {
        walk::update(signals, object, facts, trail, wake);
    }
}
