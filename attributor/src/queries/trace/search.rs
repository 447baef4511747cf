//! One search, backwards from one read.

use std::rc::Rc;

use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};
use surmise_ir::{Block, Func, Global, Inst, Location, ModRef, Op, Slot, Type, Value};

use super::Sources;
use super::events::Writers;
use crate::attributes::{Accesses, Accessor, Manner, Object, covers, overlap, part_of};
use crate::lattice::{Lattice, Potential};
use crate::queries::{Call, Code, synchronizes};

/// How many edges, writes and calls one search may look at.
const MAX_STEPS: u32 = 128;

/// How many calls away from the read a search may go. This bounds the stack.
const MAX_DEPTH: u32 = 8;

/// What the bytes hold, as far as the paths so far can tell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Held {
    Constant(Potential),
    /// An argument or instruction of the function that is being searched.
    Local(Value),
}

impl Held {
    const NOTHING: Self = Self::Constant(Potential::None);
    const UNKNOWN: Self = Self::Constant(Potential::Unknown);

    /// A local value does not absorb `undef`: on that path it may not have been computed, or be poison.
    fn add(&mut self, other: Self) {
        *self = match (*self, other) {
            (Self::Constant(a), Self::Constant(b)) => Self::Constant(a.meet(&b)),
            (Self::NOTHING, only) | (only, Self::NOTHING) => only,
            (a, b) if a == b => a,
            _ => Self::UNKNOWN,
        };
    }

    /// What it is to another function.
    fn abroad(self) -> Self {
        if matches!(self, Self::Local(_)) { Self::UNKNOWN } else { self }
    }

    fn of(code: &Code<'_>, user: Inst, value: Value) -> Self {
        match code.potential(user, value) {
            Potential::Unknown => Self::Local(value),
            constant => Self::Constant(crate::attributes::portable(code.module, constant)),
        }
    }
}

/// The address of the bytes within one frame: a base and a distance, unless the frame has no name for it.
type Place = Option<(Value, i64)>;

/// A stretch of a block that is yet to be searched: all that stands before a place in source order.
#[derive(Clone, Copy)]
struct Stretch {
    block: Block,
    before: u32,
    /// Whether the path leaves the block because its `invoke` throws.
    unwinds: bool,
}

/// What lies behind some points of one frame.
struct Behind {
    held: Held,
    /// Whether a path gets to the entry with no sure write on it.
    reaches_entry: bool,
}

pub(super) struct Search {
    /// The objects that the read may touch, and where.
    targets: SmallVec<[(Rc<Writers>, Option<i64>); 2]>,
    size: u64,
    /// The type of a load. Of other reads, no value is wanted.
    ty: Option<Type>,
    steps: u32,
    /// The entries from which the callers have been searched.
    climbed: FxHashSet<(Func, Place)>,
    sources: Sources,
}

impl Search {
    pub(super) fn new(targets: SmallVec<[(Rc<Writers>, Option<i64>); 2]>, size: u64, ty: Option<Type>) -> Self {
        let sources = Sources { is_complete: true, ..Sources::default() };
        Self { targets, size, ty, steps: 0, climbed: FxHashSet::default(), sources }
    }

    pub(super) fn run(mut self, code: &Code<'_>, read: Inst, pointer: Value) -> (Held, Sources) {
        let held = match self.targets.iter().any(|(writers, _)| writers.is_written()) {
            true => self.held_before(code, read, Some(code.locate(pointer)), 0),
            false => self.anything(code),
        };
        (held, self.sources)
    }

    /// What any write may have left, in any order.
    fn any_write(&mut self, code: &Code<'_>) -> Held {
        self.sources.is_complete = false;
        let stored = |(writers, offset): &(Rc<Writers>, Option<i64>)| match self.ty.zip(*offset) {
            _ if !writers.is_written() => Potential::None,
            Some((ty, offset)) => Accesses::stored(code.cx, writers.object, offset, ty),
            None => Potential::Unknown,
        };
        Held::Constant(Potential::meet_all(self.targets.iter().map(stored)))
    }

    fn first_value(&self, code: &Code<'_>, only: Option<Object>) -> Held {
        let Some(ty) = self.ty else { return Held::UNKNOWN };
        let targets = self.targets.iter().filter(|(writers, _)| only.is_none_or(|only| only == writers.object));
        let first = targets.map(|(writers, offset)| writers.object.first_value(code.module, *offset, ty));
        Held::Constant(Potential::meet_all(first))
    }

    /// What the bytes may hold at any time at all.
    fn anything(&mut self, code: &Code<'_>) -> Held {
        let mut held = self.any_write(code);
        held.add(self.first_value(code, None));
        held
    }

    fn may_step(&mut self) -> bool {
        self.steps += 1;
        self.sources.is_limited |= self.steps > MAX_STEPS;
        self.steps <= MAX_STEPS
    }

    /// What the bytes hold just before an instruction, whoever has called its function.
    fn held_before(&mut self, code: &Code<'_>, inst: Inst, place: Place, depth: u32) -> Held {
        let start = Stretch { block: code.body.block_of(inst), before: code.index.order(inst), unwinds: false };
        let Behind { mut held, reaches_entry } = self.search_frame(code, smallvec![start], place, depth);
        if reaches_entry {
            let at_entry = self.held_at_entry(code, place, depth);
            held = held.abroad();
            held.add(at_entry);
        }
        held
    }

    fn held_at_entry(&mut self, code: &Code<'_>, place: Place, depth: u32) -> Held {
        let mut held = Held::NOTHING;
        if !self.climbed.insert((code.func, place)) {
            return held;
        }
        let is_affordable = depth < MAX_DEPTH && code.cx.symbols().sites(code.func).len() < MAX_STEPS as usize;
        let Some(calls) = code.cx.all_live_calls_of(code.func).filter(|_| is_affordable) else {
            return self.anything(code);
        };
        for (site, call) in calls {
            if !site.is_direct() || !call.has_harmless_bundles() || !self.may_step() {
                return self.anything(code);
            }
            let outer = match place {
                Some((Value::Arg(index), distance)) => {
                    let (base, more) = call.code.locate(call.site.args[index as usize]);
                    Some((base, distance + more))
                }
                other => other,
            };
            held.add(self.held_before(&call.code, call.inst, outer, depth + 1).abroad());
        }
        held
    }

    fn search_frame(
        &mut self,
        code: &Code<'_>,
        mut pending: SmallVec<[Stretch; 8]>,
        place: Place,
        depth: u32,
    ) -> Behind {
        if !code.cx.may_edit(code.func) || code.has_hidden_edges() {
            return Behind { held: self.anything(code), reaches_entry: false };
        }
        let mut behind = Behind { held: Held::NOTHING, reaches_entry: false };
        let mut seen = FxHashSet::<(Block, bool)>::default();
        while let Some(stretch) = pending.pop() {
            if !self.search_stretch(code, stretch, place, depth, &mut behind.held) {
                continue;
            }
            behind.reaches_entry |= stretch.block == code.body.entry();
            for &block in code.index.cfg.preds(stretch.block) {
                if !self.may_step() {
                    behind.held.add(self.anything(code));
                    return Behind { reaches_entry: false, ..behind };
                }
                let end = code.body.terminator(block);
                let unwinds = matches!(code.body[end].op, Op::Invoke(_))
                    && code.body.operands(end).last() == Some(&stretch.block.into());
                if code.is_edge_live(block, stretch.block) && seen.insert((block, unwinds)) {
                    pending.push(Stretch { block, before: code.index.order(end) + 1, unwinds });
                }
            }
            if !self.sources.is_complete && behind.held == Held::UNKNOWN {
                return Behind { reaches_entry: false, ..behind };
            }
        }
        behind
    }

    /// Returns whether the path goes on beyond the start of the block.
    fn search_stretch(&mut self, code: &Code<'_>, stretch: Stretch, place: Place, depth: u32, held: &mut Held) -> bool {
        let base = place.and_then(|(base, _)| base.as_inst());
        let mut before = stretch.before;
        loop {
            let writes = self.targets.iter().filter_map(|(writers, _)| writers.last_before(code.func, before));
            let barrier = self.is_shared().then(|| code.barriers().last_before(code, before)).flatten();
            let events = writes.chain(barrier).chain(base.filter(|&base| code.index.order(base) < before));
            let last = events.max_by_key(|&inst| code.index.order(inst));
            let Some(inst) = last.filter(|&inst| code.body.block_of(inst) == stretch.block) else { return true };
            if Some(inst) == base || !self.may_step() || !self.sources.is_complete && *held == Held::UNKNOWN {
                let made = Object::made_by(code.module, code.func, inst).filter(|_| Some(inst) == base);
                held.add(if made.is_some() { self.first_value(code, made) } else { self.anything(code) });
                return false;
            }
            let unwinds = stretch.unwinds && code.body[inst].op.is_terminator();
            if self.visit(code, inst, unwinds, place, depth, held) {
                return false;
            }
            before = code.index.order(inst);
        }
    }

    fn is_shared(&self) -> bool {
        self.targets.iter().any(|(writers, _)| writers.is_shared())
    }

    /// Adds what one instruction may write, and returns whether it is sure to cover the bytes.
    fn visit(&mut self, code: &Code<'_>, inst: Inst, unwinds: bool, place: Place, depth: u32, held: &mut Held) -> bool {
        let mut events = SmallVec::<[(Accessor, Option<i64>); 4]>::new();
        for (writers, offset) in &self.targets {
            events.extend(writers.at(code, inst).map(|&event| (event, *offset)));
        }
        let is_passed = events.iter().any(|(event, _)| matches!(event.manner, Manner::Pass(_)));
        events.retain(|(event, _)| !matches!(event.manner, Manner::Pass(_)));
        if let Some(call) = code.call(inst).filter(|call| call.memory_copy().is_none_or(|copy| copy.is_volatile)) {
            let shared = || self.targets.iter().map(|(writers, _)| writers).filter(|writers| writers.is_shared());
            let leads_to_write =
                |callee| is_passed || shared().any(|writers| writers.callers(code.cx).contains(callee));
            let is_plain = events.is_empty() && !unwinds && call.has_harmless_bundles() && depth < MAX_DEPTH;
            let callee = call.callee.filter(|&callee| is_plain && code.cx.is_exact(callee) && leads_to_write(callee));
            if let Some(callee) = callee.and_then(|callee| code.cx.body(callee)) {
                return self.visit_callee(&call, &callee, place, depth, held);
            }
            let shows_writes = |writers: &Rc<Writers>| {
                !call.is_nosync() || may_write_beyond_args(&call) && writers.callers(code.cx).may_run_in(&call)
            };
            if is_passed || shared().any(shows_writes) {
                held.add(self.any_write(code));
            }
        } else if self.is_shared() && synchronizes(code.module, code.body, inst) {
            held.add(self.any_write(code));
        }
        self.visit_writes(code, inst, &events, place, held)
    }

    fn visit_writes(
        &mut self,
        code: &Code<'_>,
        inst: Inst,
        writes: &[(Accessor, Option<i64>)],
        place: Place,
        held: &mut Held,
    ) -> bool {
        for &(write, read_offset) in writes {
            let (base, distance) = code.locate(code.body.operands(inst)[write.operand as usize]);
            let same_base = place.filter(|place| place.0 == base && write.manner == Manner::Plain);
            let exact = same_base.zip(write.size).map(|((_, read), size)| ((distance, size), (read, self.size)));
            let bytes = exact.or(write.bytes().zip(read_offset.map(|offset| (offset, self.size))));
            if bytes.is_some_and(|(written, read)| !overlap(written, read)) {
                continue;
            }
            self.sources.writes.push((code.func, inst));
            let covered = bytes.filter(|&(written, read)| covers(written, read) && write.manner == Manner::Plain);
            held.add(covered.map_or(Held::UNKNOWN, |(written, read)| self.written(code, inst, read.0 - written.0)));
            if exact.is_some() && covered.is_some() {
                return !code.body[inst].op.is_terminator();
            }
        }
        false
    }

    /// What the read gets from a write that covers it, at an offset within that.
    fn written(&self, code: &Code<'_>, write: Inst, offset: i64) -> Held {
        let Some(ty) = self.ty else { return Held::UNKNOWN };
        match (code.body[write].op, code.body.operands(write)[0]) {
            (Op::Store(_), value) if code.ty(value) == ty => Held::of(code, write, value),
            _ => Held::Constant(part_of(code.module, code.constant_written(write), offset, ty)),
        }
    }

    fn visit_callee(&mut self, call: &Call<'_>, callee: &Code<'_>, place: Place, depth: u32, held: &mut Held) -> bool {
        let inner = place.and_then(|(base, distance)| {
            let args = (0..callee.body.arg_types().len() as u32).zip(call.site.args);
            let mut pointers =
                args.filter(|&(at, &arg)| call.code.module.is_ptr(call.code.ty(arg)) && !call.copies(at));
            let passed = pointers.find_map(|(at, &arg)| {
                let (passed, more) = call.code.locate(arg);
                (passed == base).then_some((Value::Arg(at), distance - more))
            });
            passed.or(matches!(base, Value::Global(Global::Var(_))).then_some((base, distance)))
        });
        if callee.index.returns.len() > MAX_STEPS as usize {
            held.add(self.any_write(callee));
            return false;
        }
        let at_return =
            |ret| Stretch { block: callee.body.block_of(ret), before: callee.index.order(ret), unwinds: false };
        let behind =
            self.search_frame(callee, callee.live(&callee.index.returns).map(at_return).collect(), inner, depth + 1);
        held.add(match behind.held {
            Held::Local(Value::Arg(at)) if !call.copies(at) => {
                Held::of(&call.code, call.inst, call.site.args[at as usize])
            }
            other => other.abroad(),
        });
        !behind.reaches_entry
    }
}

/// Whether a call may, for all that it states, write a variable.
fn may_write_beyond_args(call: &Call<'_>) -> bool {
    !call.has_harmless_bundles()
        || call.all_attrs(Slot::Function).all(|attrs| attrs.memory().at(Location::Other).contains(ModRef::WRITE))
}
