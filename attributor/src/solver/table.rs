//! Where the facts of each attribute are kept.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::time::Duration;

use append_only_vec::AppendOnlyVec;

use super::graph::{Node, WHOLE};
use super::inspect::Inspect;
use super::key::Rows;
use super::monotone::{Answers, inversion, spell_key};
use super::{Attribute, Cx, FactId, Incremental, Signals, Stage, Wake};
use crate::lattice::Lattice;

/// The work that one attribute took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    /// The attribute.
    pub name: &'static str,
    /// Facts that needed an update.
    pub nodes: u64,
    /// Updates that were run.
    pub updates: u64,
    /// How often a limit made a fact worse than it might be.
    pub limits: u64,
    /// The time of its own updates, if [`Settings::timed`](super::Settings::timed) is set.
    pub time: Duration,
}

/// All facts of one attribute, with its types hidden.
pub(super) trait Table: Inspect + Any + Send {
    fn stage(&self) -> Stage;

    fn cost(&self) -> &Cell<Cost>;

    /// Updates one row, unless it has settled.
    fn update(&self, signals: Signals<'_>, row: u32, wake: Wake<'_>);

    fn settle(&self, row: u32);

    /// Drops every fact, and keeps the cost.
    fn reset(&mut self);

    fn len(&self) -> u32;

    /// Updates a settled row once more, and describes its key if that would change it.
    fn recheck(&self, signals: Signals<'_>, row: u32) -> Option<String>;
}

pub(super) struct Plain<A: Attribute> {
    index: RefCell<Rows<A::At>>,
    pub(super) rows: RefCell<Vec<PlainRow<A>>>,
    answers: RefCell<Answers<A::Fact>>,
    cost: Cell<Cost>,
}

pub(super) struct PlainRow<A: Attribute> {
    pub(super) at: A::At,
    pub(super) fact: A::Fact,
    pub(super) known: A::Fact,
    /// `None` once the fact is final.
    node: Option<Node>,
    pub(super) changes: u8,
}

impl<A: Attribute> Default for Plain<A> {
    fn default() -> Self {
        let cost = Cell::new(Cost { name: A::NAME, ..Cost::default() });
        Self { index: RefCell::default(), rows: RefCell::default(), answers: RefCell::default(), cost }
    }
}

impl<A: Attribute> Plain<A> {
    #[inline]
    pub(super) fn read(&self, cx: &Cx<'_>, table: u16, at: A::At) -> A::Fact {
        let id = self.id(cx, table, at);
        let row = &self.rows.borrow()[id.row as usize];
        if cx.observer.is_on.get() {
            return Self::suppose(cx, id, &row.fact);
        }
        cx.note_read(A::STAGE, A::NAME, row.node, WHOLE);
        if cx.reads_first_facts(A::STAGE) { Self::first_fact(cx, at, &row.known).0 } else { row.fact.clone() }
    }

    #[inline]
    pub(super) fn id(&self, cx: &Cx<'_>, table: u16, at: A::At) -> FactId {
        let found = self.index.borrow().get(cx, at);
        FactId { table, row: found.unwrap_or_else(|| self.add(cx, table, at)) }
    }

    /// The fact that a key starts with, and whether it needs an update.
    fn first_fact(cx: &Cx<'_>, at: A::At, known: &A::Fact) -> (A::Fact, bool) {
        let is_open = *known != A::Fact::best() && A::applies(cx, at) && cx.settings.allows(A::NAME);
        (if is_open && !A::STAGE.rises() { A::Fact::best() } else { known.clone() }, is_open)
    }

    #[inline(never)]
    fn add(&self, cx: &Cx<'_>, table: u16, at: A::At) -> u32 {
        let known = A::known(cx, at);
        let row = self.len();
        let (fact, is_open) = Self::first_fact(cx, at, &known);
        let node = is_open.then(|| cx.add_node(self, table, row, false));
        self.rows.borrow_mut().push(PlainRow { at, fact, known, node, changes: 0 });
        self.index.borrow_mut().insert(cx, at, row);
        if let Some(node) = node {
            cx.start(A::STAGE, A::NAME, node);
        }
        row
    }
}

impl<A: Attribute> PlainRow<A> {
    fn combine(&self, update: &A::Fact) -> A::Fact {
        if A::STAGE.rises() { self.fact.join(update) } else { self.fact.meet(&update.join(&self.known)) }
    }
}

impl<A: Attribute> Table for Plain<A> {
    fn stage(&self) -> Stage {
        A::STAGE
    }

    fn cost(&self) -> &Cell<Cost> {
        &self.cost
    }

    fn update(&self, signals: Signals<'_>, row: u32, _: Wake<'_>) {
        let PlainRow { at, node: Some(_), .. } = self.rows.borrow()[row as usize] else { return };
        let update = A::update(signals.cx, at);
        if A::IS_MONOTONE && signals.cx.settings.checks_monotonicity {
            self.answers.borrow_mut().note(A::STAGE, row, update.join(&self.rows.borrow()[row as usize].known));
        }
        let row = &mut self.rows.borrow_mut()[row as usize];
        let next = row.combine(&update);
        if next != row.fact {
            row.fact = next;
            row.changes = row.changes.saturating_add(1);
            if row.changes >= A::CHANGES {
                signals.cx.report_limit();
                if A::STAGE.rises() {
                    row.node = None;
                } else {
                    row.fact =
                        if row.changes == u8::MAX { row.known.clone() } else { row.fact.widen().join(&row.known) };
                }
            }
            signals.publish(WHOLE);
        }
        let is_at_end = if A::STAGE.rises() { row.fact == A::Fact::best() } else { row.fact == row.known };
        if signals.cx.settles_early() && (is_at_end || !signals.cx.has_read_unsettled()) {
            row.node = None;
        }
    }

    fn settle(&self, row: u32) {
        self.rows.borrow_mut()[row as usize].node = None;
    }

    fn reset(&mut self) {
        *self = Self { cost: self.cost.clone(), ..Self::default() };
    }

    fn len(&self) -> u32 {
        self.rows.borrow().len() as u32
    }

    fn recheck(&self, signals: Signals<'_>, row: u32) -> Option<String> {
        let at = self.rows.borrow()[row as usize].at;
        let update = A::applies(signals.cx, at).then(|| A::update(signals.cx, at))?;
        let first = (A::IS_MONOTONE && signals.cx.settings.checks_monotonicity)
            .then(|| signals.cx.on_first_facts(A::STAGE, || A::update(signals.cx, at)));
        let PlainRow { fact, known, .. } = &self.rows.borrow()[row as usize];
        let last = update.join(known);
        let fault = (self.answers.borrow().fault(row))
            .or_else(|| inversion(A::STAGE, &first?.join(known), &last))
            .or_else(|| (!last.implies(fact)).then(|| format!("has {fact:?}, but gets {update:?}")));
        fault.map(|fault| format!("{} {fault}", spell_key(signals.cx, at)))
    }
}

pub(super) struct Heavy<I: Incremental> {
    index: RefCell<Rows<I::At>>,
    pub(super) rows: AppendOnlyVec<HeavyRow<I>>,
    cost: Cell<Cost>,
}

pub(super) struct HeavyRow<I: Incremental> {
    pub(super) at: I::At,
    pub(super) facts: I::Facts,
    work: RefCell<I::Work>,
    node: Cell<Option<Node>>,
    has_read_unsettled: Cell<bool>,
}

/// The facts of an [`Incremental`] attribute at one key.
pub struct Watch<'a, I: Incremental> {
    cx: &'a Cx<'a>,
    row: &'a HeavyRow<I>,
}

impl<I: Incremental> Clone for Watch<'_, I> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<I: Incremental> Copy for Watch<'_, I> {}

impl<'a, I: Incremental> Watch<'a, I> {
    /// The facts, to read one topic of. The reader is updated again when that topic changes.
    #[inline]
    pub fn on(self, topic: u32) -> &'a I::Facts {
        self.cx.note_read(I::STAGE, I::NAME, self.row.node.get(), topic);
        &self.row.facts
    }
}

impl<I: Incremental> Default for Heavy<I> {
    fn default() -> Self {
        let cost = Cell::new(Cost { name: I::NAME, ..Cost::default() });
        Self { index: RefCell::default(), rows: AppendOnlyVec::new(), cost }
    }
}

impl<I: Incremental> Heavy<I> {
    #[inline]
    pub(super) fn watch<'a>(&'a self, cx: &'a Cx<'a>, table: u16, at: I::At) -> Watch<'a, I> {
        let id = self.id(cx, table, at);
        cx.observer.note(id);
        Watch { cx, row: &self.rows[id.row as usize] }
    }

    #[inline]
    pub(super) fn id(&self, cx: &Cx<'_>, table: u16, at: I::At) -> FactId {
        let found = self.index.borrow().get(cx, at);
        FactId { table, row: found.unwrap_or_else(|| self.add(cx, table, at)) }
    }

    #[inline(never)]
    fn add(&self, cx: &Cx<'_>, table: u16, at: I::At) -> u32 {
        let (facts, row) = (I::empty(cx, at), self.len());
        let node = cx.add_node(self, table, row, true);
        let (work, has_read_unsettled) = Default::default();
        self.rows.push(HeavyRow { at, facts, work, node: Cell::new(Some(node)), has_read_unsettled });
        self.index.borrow_mut().insert(cx, at, row);
        cx.start(I::STAGE, I::NAME, node);
        row
    }
}

impl<I: Incremental> Table for Heavy<I> {
    fn stage(&self) -> Stage {
        I::STAGE
    }

    fn cost(&self) -> &Cell<Cost> {
        &self.cost
    }

    fn update(&self, signals: Signals<'_>, row: u32, wake: Wake<'_>) {
        let row = &self.rows[row as usize];
        I::update(signals, row.at, &row.facts, &mut row.work.borrow_mut(), wake);
        // Inputs of earlier runs are not read again, so any of them may still be open.
        row.has_read_unsettled.update(|before| before || signals.cx.has_read_unsettled());
        if signals.cx.settles_early() && !row.has_read_unsettled.get() {
            row.node.set(None);
        }
    }

    fn settle(&self, row: u32) {
        self.rows[row as usize].node.set(None);
    }

    fn reset(&mut self) {
        *self = Self { cost: self.cost.clone(), ..Self::default() };
    }

    fn len(&self) -> u32 {
        self.rows.len() as u32
    }

    fn recheck(&self, signals: Signals<'_>, row: u32) -> Option<String> {
        let row = &self.rows[row as usize];
        I::update(signals, row.at, &row.facts, &mut row.work.borrow_mut(), Wake::All);
        signals.cx.has_published().then(|| format!("{:?} changes", row.at))
    }
}
