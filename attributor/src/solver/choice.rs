//! Where the options that a solve assumes are kept.

use std::any::Any;
use std::cell::RefCell;

use super::key::Rows;
use super::{Choice, Cx, Stage};
use crate::Edits;

/// All decisions of one [`Choice`], with its types hidden.
pub(super) trait Decisions: Any + Send {
    /// Reviews each decision, and notes the options that replace refuted ones. Returns how many there are.
    fn review(&self, cx: &Cx<'_>) -> u64;

    /// Puts the noted options, or with `cx.takes_safe_choices` the safe ones, in force.
    /// Returns the earliest stage that has read an option which is now withdrawn.
    fn withdraw(&self, cx: &Cx<'_>) -> Option<Stage>;

    fn len(&self) -> usize;

    fn manifest(&self, cx: &Cx<'_>, edits: &mut Edits);
}

pub(super) struct Choices<C: Choice> {
    index: RefCell<Rows<C::At>>,
    rows: RefCell<Vec<Decision<C>>>,
}

struct Decision<C: Choice> {
    at: C::At,
    chosen: C::Option,
    next: Option<C::Option>,
    earliest_reader: Option<Stage>,
}

impl<C: Choice> Default for Choices<C> {
    fn default() -> Self {
        Self { index: RefCell::default(), rows: RefCell::default() }
    }
}

impl<C: Choice> Choices<C> {
    pub(super) fn read(&self, cx: &Cx<'_>, at: C::At, reader: Option<Stage>) -> C::Option {
        let (mut index, mut rows) = (self.index.borrow_mut(), self.rows.borrow_mut());
        let row = index.get(cx, at).unwrap_or_else(|| {
            let chosen = if cx.takes_safe_choices { C::safe(cx, at) } else { C::first(cx, at) };
            index.insert(cx, at, rows.len() as u32);
            rows.push(Decision { at, chosen, next: None, earliest_reader: None });
            rows.len() as u32 - 1
        });
        let decision = &mut rows[row as usize];
        decision.earliest_reader = decision.earliest_reader.into_iter().chain(reader).min();
        decision.chosen.clone()
    }

    /// A copy, since the hooks of a choice may read more choices.
    fn decision(&self, row: usize) -> (C::At, C::Option) {
        let decision = &self.rows.borrow()[row];
        (decision.at, decision.chosen.clone())
    }
}

impl<C: Choice> Decisions for Choices<C> {
    fn review(&self, cx: &Cx<'_>) -> u64 {
        let refuted = (0..self.len()).filter(|&row| {
            let (at, chosen) = self.decision(row);
            let next = Some(C::review(cx, at, &chosen)).filter(|next| *next != chosen);
            let is_refuted = next.is_some();
            self.rows.borrow_mut()[row].next = next;
            is_refuted
        });
        refuted.count() as u64
    }

    fn withdraw(&self, cx: &Cx<'_>) -> Option<Stage> {
        let mut rows = self.rows.borrow_mut();
        let readers = rows.iter_mut().filter_map(|decision| {
            let next = decision.next.take();
            decision.chosen = if cx.takes_safe_choices { C::safe(cx, decision.at) } else { next? };
            decision.earliest_reader.take()
        });
        readers.min()
    }

    fn len(&self) -> usize {
        self.rows.borrow().len()
    }

    fn manifest(&self, cx: &Cx<'_>, edits: &mut Edits) {
        for (at, chosen) in (0..self.len()).map(|row| self.decision(row)) {
            C::manifest(cx, edits, at, &chosen);
        }
    }
}
