//! All live accesses to a variable or a stack slot, binned by offset, with the values that they store.
//!
//! The facts take no account of order, threads or instances: a load gets a constant only if every store that it may
//! see, and the first value, agree on it.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use surmise_ir::analysis::Use;
use surmise_ir::analysis::fold::read_constant;
use surmise_ir::{Capture, CastOp, Func, Inst, Intrinsic, ModRef, Module, Op, Slot, Type, Value, Var};

use super::constants::portable;
use crate::lattice::{Lattice, Potential};
use crate::queries::{Call, Code, Offset};
use crate::{Cx, Domain, Incremental, InformationCache, Key, Signals, Stage, Wake};

/// Memory whose uses can all be found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Object {
    /// A variable.
    Var(Var),
    /// Every instance of an `alloca`.
    Slot(Func, Inst),
}

impl Key for Object {}

/// An instruction that touches an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Accessor {
    /// The function that it stands in.
    pub func: Func,
    /// The instruction. It may also touch other objects, or in other runs.
    pub inst: Inst,
    /// What it does.
    pub kind: ModRef,
    /// Where, as an offset and a size, if that is always the same.
    pub bytes: Option<(i64, u64)>,
}

/// Follows an object's address through offsets, phis and calls.
#[doc(alias = "AAPointerInfo", alias = "AAGlobalValueInfo")]
pub struct Accesses;

/// What [`Accesses`] has found.
pub struct AccessFacts {
    escapes: Cell<bool>,
    is_written_anywhere: Cell<bool>,
    threads: Cell<Domain>,
    accessors: RefCell<Vec<Accessor>>,
    /// What is stored, by offset and size. A search for overlaps looks back [`MAX_NARROW`] bytes.
    narrow: RefCell<BTreeMap<(i64, u64), Potential>>,
    wide: RefCell<BTreeMap<(i64, u64), Potential>>,
}

/// The largest store that is found by its offset, and how many larger ones are told apart.
const MAX_NARROW: u64 = 32;
const MAX_WIDE_STORES: usize = 16;

/// How many uses within callees are followed, beyond one for each use of the object itself.
const MAX_CALLEE_USES: usize = 32;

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
        let (module, watch) = (cx.module, cx.watch::<Self>(object));
        let facts = watch.on(EVERYWHERE);
        let size = module.data_layout.store_size(module, ty).filter(|_| !facts.is_written_anywhere.get());
        let Some((size, end)) = size.and_then(|size| Some((size, offset.checked_add_unsigned(size)?))) else {
            return Potential::Unknown;
        };
        let first = match object {
            Object::Var(var) => module[var].initializer.map_or(Potential::Unknown, |initializer| {
                portable(module, part_of(module, Potential::of(module, initializer), offset, ty))
            }),
            Object::Slot(..) => Potential::Undef,
        };
        let (narrow, wide) = (facts.narrow.borrow(), facts.wide.borrow());
        let near = narrow.range((offset.saturating_sub_unsigned(MAX_NARROW), 0)..(end, 0));
        let overlapping = near.chain(&*wide).filter(|&(&(start, len), _)| start < end && offset < start + len as i64);
        let stored = overlapping.map(|(&(start, len), &stored)| match start <= offset && end <= start + len as i64 {
            true => part_of(module, stored, offset - start, ty),
            false if stored == Potential::None => stored,
            false => Potential::Unknown,
        });
        let loaded = Potential::meet_all([first].into_iter().chain(stored));
        if loaded != Potential::Unknown {
            word_topics(offset, size).for_each(|topic| _ = watch.on(topic));
        }
        loaded
    }

    /// Every live access to an object, unless its address escapes, and the threads that make them.
    /// An access whose offset turned out to vary is also listed with the first that was found.
    pub fn all(cx: &Cx<'_>, object: Object) -> Option<(Vec<Accessor>, Domain)> {
        let facts = cx.watch::<Self>(object).on(ACCESSORS);
        (!facts.escapes.get()).then(|| (facts.accessors.borrow().clone(), facts.threads.get()))
    }
}

fn part_of(module: &Module, whole: Potential, offset: i64, ty: Type) -> Potential {
    let Potential::Constant(whole) = whole else { return whole };
    let part = u64::try_from(offset).ok().and_then(|offset| read_constant(module, whole, offset, ty));
    part.map_or(Potential::Unknown, |part| Potential::of(module, part))
}

/// The uses that [`Accesses`] has come across. Each is a token.
#[derive(Default)]
pub struct Trail {
    uses: Vec<Found>,
    /// The offset of each derived pointer; `None` where it varies.
    offsets: FxHashMap<(Func, Value), Option<i64>>,
    callee_uses: usize,
    is_started: bool,
}

#[derive(Clone, Copy)]
struct Found {
    func: Func,
    at: Use,
    offset: Option<i64>,
    is_in_callee: bool,
    is_listed: bool,
}

/// The token of what hooks say about the object.
const HOOKS: u32 = u32::MAX;

impl Incremental for Accesses {
    const NAME: &'static str = "accesses";
    const STAGE: Stage = Stage::Core;
    type At = Object;
    type Facts = AccessFacts;
    type Work = Trail;

    fn empty(_: &InformationCache<'_>, _: Object) -> AccessFacts {
        let (escapes, is_written_anywhere, accessors, narrow, wide) = Default::default();
        AccessFacts { escapes, is_written_anywhere, threads: Cell::new(Domain::NoThread), accessors, narrow, wide }
    }

    fn update(signals: Signals<'_>, object: Object, facts: &AccessFacts, trail: &mut Trail, wake: Wake<'_>) {
        let (cx, known) = (signals.cx, trail.uses.len());
        let mut walk = Walk { signals, facts, trail };
        signals.listen(HOOKS);
        match object {
            Object::Var(var) if cx.module[var].externally_initialized || cx.has_unknown_uses(var) => walk.escape(),
            _ if std::mem::replace(&mut walk.trail.is_started, true) => {}
            Object::Var(var) => {
                let found = |used: &crate::cache::VarUse| Found {
                    func: used.func,
                    at: used.at,
                    offset: Some(used.offset),
                    is_in_callee: false,
                    is_listed: false,
                };
                walk.trail.uses.extend(cx.symbols().var_uses(var).iter().map(found));
            }
            Object::Slot(func, slot) => walk.follow(func, slot.into(), Some(0), false),
        }
        match wake {
            Wake::Changed(tokens) => {
                tokens.iter().filter(|&&token| token != HOOKS).for_each(|&token| walk.visit(token as usize))
            }
            Wake::All | Wake::Quiet => (0..known).for_each(|token| walk.visit(token)),
        }
        let mut next = known;
        while next < walk.trail.uses.len() && !facts.escapes.get() {
            walk.visit(next);
            next += 1;
        }
    }
}

struct Walk<'a> {
    signals: Signals<'a>,
    facts: &'a AccessFacts,
    trail: &'a mut Trail,
}

impl Walk<'_> {
    fn escape(&mut self) {
        if !self.facts.escapes.replace(true) {
            self.signals.publish(ACCESSORS);
            self.write_anywhere();
        }
    }

    fn write_anywhere(&mut self) {
        if !self.facts.is_written_anywhere.replace(true) {
            self.signals.publish(EVERYWHERE);
        }
    }

    fn follow(&mut self, func: Func, pointer: Value, offset: Option<i64>, is_in_callee: bool) {
        let offset = match self.trail.offsets.entry((func, pointer)) {
            Entry::Vacant(new) => *new.insert(offset),
            Entry::Occupied(old) if old.get().is_none() || *old.get() == offset => return,
            Entry::Occupied(mut old) => old.insert(None).and(None),
        };
        let uses = self.signals.cx.indexed(func).map_or(&[][..], |(_, index)| index.uses.of(pointer));
        self.trail.callee_uses += if is_in_callee { uses.len() } else { 0 };
        if 2 * self.trail.callee_uses > MAX_CALLEE_USES + self.trail.uses.len() + uses.len() {
            self.signals.cx.report_limit();
            return self.escape();
        }
        self.trail.uses.extend(uses.iter().map(|&at| Found { func, at, offset, is_in_callee, is_listed: false }));
    }

    fn visit(&mut self, token: usize) {
        let Found { func, at, offset, is_in_callee, .. } = self.trail.uses[token];
        if self.facts.escapes.get() {
            return;
        }
        self.signals.listen(token as u32);
        let Some(code) = self.signals.cx.body(func).filter(|code| code.is_use_live(at)) else { return };
        let operands = code.body.operands(at.inst);
        match (code.body[at.inst].op, code.access(at.inst), code.call(at.inst)) {
            _ if !self.signals.cx.may_edit(func) => self.escape(),
            (Op::Gep(_), ..) => match Offset::of(code.module, code.body, at.inst) {
                Some(step) => self.follow(
                    func,
                    at.inst.into(),
                    offset.zip(step.exact()).and_then(|(a, b)| a.checked_add(b)),
                    is_in_callee,
                ),
                None => self.escape(),
            },
            (Op::Phi | Op::Select | Op::Cast(CastOp::AddrSpaceCast), ..) => {
                self.follow(func, at.inst.into(), offset, is_in_callee)
            }
            (Op::ICmp(_), ..) => {}
            (op, Some(access), _) if access.operand == at.index && !access.is_volatile => {
                let stored =
                    if matches!(op, Op::Store(_)) { code.potential(at.inst, operands[0]) } else { Potential::Unknown };
                self.record(&code, token, access.kind, access.size(code.module), stored);
            }
            (_, _, Some(call)) if (at.index as usize) < call.site.args.len() => self.visit_argument(&call, token),
            _ => self.escape(),
        }
    }

    fn visit_argument(&mut self, call: &Call<'_>, token: usize) {
        let (Found { at, offset, .. }, code) = (self.trail.uses[token], &call.code);
        let is_param = |&callee: &Func| {
            code.cx.is_exact(callee) && (at.index as usize) < code.module.signature_of(callee).params.len()
        };
        let stated = || call.all_attrs(Slot::Param(at.index));
        if matches!(call.intrinsic(), Some(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd)) {
        } else if let Some(copy) = call.memory_copy().filter(|copy| !copy.is_volatile) {
            let zeros = |len| code.module.zero(code.module.array_type(len, Type::I8));
            let stored = match (copy.fill.and_then(|fill| code.module.as_unsigned(fill)), copy.len) {
                (Some(0), Some(len)) => Potential::Constant(zeros(len)),
                _ => Potential::Unknown,
            };
            self.record(code, token, if at.index == 0 { ModRef::WRITE } else { ModRef::READ }, copy.len, stored);
        } else if call.states(Slot::Param(at.index), surmise_ir::Attr::ByVal) {
            self.record(code, token, ModRef::READ, None, Potential::Unknown);
        } else if let Some(callee) = call.callee.filter(is_param).filter(|_| !call.copies(at.index)) {
            self.follow(callee, Value::Arg(at.index), offset, true);
        } else if stated().any(|attrs| !(attrs.captures().other | attrs.captures().ret).intersects(Capture::PROVENANCE))
        {
            self.record(
                code,
                token,
                stated().fold(ModRef::all(), |access, attrs| access & attrs.access()),
                None,
                Potential::Unknown,
            );
        } else {
            self.escape();
        }
    }

    fn record(&mut self, code: &Code<'_>, token: usize, kind: ModRef, size: Option<u64>, stored: Potential) {
        let found = &mut self.trail.uses[token];
        let bytes = found
            .offset
            .zip(size)
            .filter(|&(offset, size)| offset.checked_add_unsigned(size).is_some() && size <= i64::MAX as u64);
        let threads = self.facts.threads.get().meet(&code.cx.execution_domain(code.func, found.at.inst));
        let is_new = !std::mem::replace(&mut found.is_listed, true);
        self.facts.accessors.borrow_mut().extend(is_new.then_some(Accessor {
            func: code.func,
            inst: found.at.inst,
            kind,
            bytes,
        }));
        if self.facts.threads.replace(threads) != threads || is_new {
            self.signals.publish(ACCESSORS);
        }
        if !kind.contains(ModRef::WRITE) {
            return;
        }
        let Some((offset, size)) = bytes else { return self.write_anywhere() };
        let mut bins = if size <= MAX_NARROW { &self.facts.narrow } else { &self.facts.wide }.borrow_mut();
        let bin = bins.entry((offset, size)).or_insert(Potential::None);
        let lowered = bin.meet(&portable(code.module, stored));
        if std::mem::replace(bin, lowered) != lowered {
            word_topics(offset, size).for_each(|topic| self.signals.publish(topic));
        }
        if size > MAX_NARROW && bins.len() > MAX_WIDE_STORES {
            drop(bins);
            code.cx.report_limit();
            self.write_anywhere();
        }
    }
}
