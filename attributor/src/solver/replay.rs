//! Running an update again after the solve, to see what it reads and what it would give if things were otherwise.
//!
//! A solve records nothing: its edges are used up as they wake their readers. An update is a function of settled
//! facts and of the module, so its reasons can be had at any later time, for the few facts that someone asks about.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashSet;
use surmise_ir::{Func, Inst};

use super::inspect::Settled;
use super::table::{Heavy, Plain};
use super::{Attribute, Cause, Cx, Incremental};

/// One fact of one attribute. It is good until a [`Choice`](super::Choice) is withdrawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FactId {
    pub(super) table: u16,
    pub(super) row: u32,
}

impl FactId {
    /// Whether both facts are of one attribute.
    pub fn is_beside(self, other: Self) -> bool {
        self.table == other.table
    }
}

/// What is wanted of a fact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Goal {
    /// All that was found.
    Same,
    /// Anything beyond what was found.
    Better,
    /// One of the attribute's [claims](super::Attribute::claims), by its place.
    Claim(u8),
}

/// What a replay is given in place of an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Supposed {
    /// The settled fact, and all that this goal asks.
    Meeting(Goal),
    /// The worst fact.
    Worst,
}

/// The conditions of a replay. The default changes nothing.
#[derive(Clone, Debug, Default)]
pub struct Trial {
    /// The [families](super::Attribute::FAMILY) whose facts are all taken to be the best.
    pub hopeful: Vec<&'static str>,
    /// Single inputs that are taken otherwise, sorted by id. They overrule `hopeful`.
    pub inputs: Vec<(FactId, Supposed)>,
    /// How many instructions the update may look at; any further ones seem dead, or harmless. With `None` it sees
    /// them all, and only its reads are traced.
    pub visible: Option<usize>,
}

/// An instruction that an update has looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Look {
    /// The function.
    pub func: Func,
    /// The instruction.
    pub inst: Inst,
    /// Whether the update looked at the value that it gives, and not at what it does.
    pub is_at_value: bool,
}

/// One input of an update.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Read {
    /// The fact.
    pub input: FactId,
    /// What the update was looking at.
    pub at: Option<Look>,
}

/// What an update did in a replay.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// Whether its result met the goal.
    pub meets_goal: bool,
    /// Its inputs, in order. They may repeat.
    pub reads: Vec<Read>,
    /// The live instructions that it saw, in order and once each.
    pub looks: Vec<Look>,
    /// The dead instructions that it passed over. They may repeat.
    pub dead: Vec<Look>,
    /// What it [blamed](Cx::blame) last, unless it looked further after that.
    pub cause: Option<Cause>,
}

/// Watches one replay.
#[derive(Default)]
pub(super) struct Observer {
    /// Off in a solve, and in any update that a replay sets off.
    pub(super) is_on: Cell<bool>,
    state: RefCell<State>,
}

#[derive(Default)]
struct State {
    trial: Trial,
    trace: Trace,
    seen: FxHashSet<Look>,
    focus: Option<Look>,
}

impl Observer {
    /// Traces a read, and tells what to give in place of the settled fact.
    #[cold]
    pub(super) fn read(&self, input: FactId, family: &str) -> Supposed {
        let State { trial, trace, focus, .. } = &mut *self.state.borrow_mut();
        let read = Read { input, at: *focus };
        if trace.reads.last() != Some(&read) {
            trace.reads.push(read);
        }
        match trial.inputs.binary_search_by_key(&input, |entry| entry.0) {
            Ok(at) => trial.inputs[at].1,
            Err(_) if trial.hopeful.contains(&family) => Supposed::Meeting(Goal::Better),
            Err(_) => Supposed::Meeting(Goal::Same),
        }
    }

    /// Traces a read of a table, for which nothing can be supposed.
    #[inline]
    pub(super) fn note(&self, input: FactId) {
        if self.is_on.get() {
            self.read(input, "");
        }
    }

    pub(super) fn drop_suppositions(&self) {
        self.state.borrow_mut().trial = Trial::default();
    }

    /// Returns whether the update may see the instruction.
    #[cold]
    fn look(&self, look: Look, is_live: bool) -> bool {
        let State { trial, trace, seen, focus } = &mut *self.state.borrow_mut();
        let is_visible = match trial.visible {
            None => is_live,
            Some(_) if !is_live => {
                trace.dead.push(look);
                false
            }
            Some(visible) if trace.looks.len() < visible && seen.insert(look) => {
                trace.looks.push(look);
                trace.cause = None;
                true
            }
            Some(_) => seen.contains(&look),
        };
        *focus = is_visible.then_some(look);
        is_visible
    }

    /// Runs `update`, which tells whether it met its goal, and turns [`Self::is_on`] on where it begins.
    pub(super) fn watch(&self, trial: &Trial, update: impl FnOnce() -> bool) -> Trace {
        *self.state.borrow_mut() = State { trial: trial.clone(), ..State::default() };
        let meets_goal = update();
        self.is_on.set(false);
        Trace { meets_goal, ..self.state.take().trace }
    }
}

impl Cx<'_> {
    /// A way to look into a fact. It must not be used within an update.
    pub fn settled(&self, id: FactId) -> Settled<'_> {
        Settled { cx: self, id, table: self.tables.get(id.table) }
    }

    /// The id of the fact of `A` at a key.
    pub fn fact_id<A: Attribute>(&self, at: A::At) -> FactId {
        let (id, table) = self.table::<Plain<A>>();
        table.id(self, id, at)
    }

    pub(super) fn heavy_id<I: Incremental>(&self, at: I::At) -> FactId {
        let (id, table) = self.table::<Heavy<I>>();
        table.id(self, id, at)
    }

    /// Every fact that has been asked for so far, but for summaries. Those of one attribute stand together.
    pub fn fact_ids(&self) -> Vec<FactId> {
        let rows = |(table, rows): (u16, u32)| (0..rows).map(move |row| FactId { table, row });
        (0..).zip(self.tables.iter().map(|table| table.len())).flat_map(rows).collect()
    }

    /// Tells why the update is about to give up, where the instruction and the inputs that it has come to would not.
    /// `cause` is called only while the fact is being explained.
    #[inline]
    pub fn blame(&self, cause: impl FnOnce() -> Cause) {
        if self.observer.is_on.get() && self.observer.state.borrow().trial.visible.is_some() {
            self.observer.is_on.set(false);
            let cause = cause();
            self.observer.state.borrow_mut().trace.cause = Some(cause);
            self.observer.is_on.set(true);
        }
    }

    /// Whether the update is to take in an instruction. In a solve it does so exactly if that is live.
    #[inline]
    pub(crate) fn sees(&self, look: Look, is_live: bool) -> bool {
        if self.observer.is_on.get() { self.observer.look(look, is_live) } else { is_live }
    }

    /// Files the reads that follow under no instruction.
    #[inline]
    pub(crate) fn turn_away(&self) {
        if self.observer.is_on.get() {
            self.observer.state.borrow_mut().focus = None;
        }
    }

    /// Files the reads that follow under a call.
    #[inline]
    pub(crate) fn turn_to(&self, func: Func, inst: Inst) {
        if self.observer.is_on.get() {
            let focus = &mut self.observer.state.borrow_mut().focus;
            let same = focus.filter(|look| (look.func, look.inst) == (func, inst));
            *focus = same.or(Some(Look { func, inst, is_at_value: false }));
        }
    }
}
