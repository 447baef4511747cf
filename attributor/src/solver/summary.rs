//! Tables that are worked out once from settled facts.

use std::cell::{Cell, RefCell};

use append_only_vec::AppendOnlyVec;

use super::key::Rows;
use super::table::Table;
use super::{Cost, Cx, FactId, Key, Signals, Stage, Wake};

/// Something that many updates need, and that rests only on facts of earlier stages. It has no node and no edges.
pub trait Summary: 'static {
    /// Its name in statistics.
    const NAME: &'static str;
    /// The first stage that may use it. It reads only earlier ones.
    const STAGE: Stage;

    /// What is summed up.
    type At: Key;
    /// The result.
    type Value: Send + 'static;

    /// Works it out.
    fn compute(cx: &Cx<'_>, at: Self::At) -> Self::Value;
}

pub(super) struct Summaries<S: Summary> {
    index: RefCell<Rows<S::At>>,
    pub(super) values: AppendOnlyVec<(S::At, S::Value)>,
    cost: Cell<Cost>,
}

impl<S: Summary> Default for Summaries<S> {
    fn default() -> Self {
        let cost = Cell::new(Cost { name: S::NAME, ..Cost::default() });
        Self { index: RefCell::default(), values: AppendOnlyVec::new(), cost }
    }
}

impl<S: Summary> Summaries<S> {
    #[inline]
    pub(super) fn read(&self, cx: &Cx<'_>, table: u16, at: S::At) -> &S::Value {
        let found = self.index.borrow().get(cx, at);
        let row = found.unwrap_or_else(|| self.add(cx, table, at));
        cx.observer.note(FactId { table, row });
        &self.values[row as usize].1
    }

    #[inline(never)]
    fn add(&self, cx: &Cx<'_>, table: u16, at: S::At) -> u32 {
        let row = self.values.push((at, cx.summarize(S::STAGE, table, || S::compute(cx, at)))) as u32;
        self.index.borrow_mut().insert(cx, at, row);
        row
    }
}

impl<S: Summary> Table for Summaries<S> {
    fn stage(&self) -> Stage {
        S::STAGE
    }

    fn cost(&self) -> &Cell<Cost> {
        &self.cost
    }

    fn update(&self, _: Signals<'_>, _: u32, _: Wake<'_>) {}

    fn settle(&self, _: u32) {}

    fn reset(&mut self) {
        *self = Self { cost: self.cost.clone(), ..Self::default() };
    }

    /// No row is an equation.
    fn len(&self) -> u32 {
        0
    }

    fn recheck(&self, _: Signals<'_>, _: u32) -> Option<String> {
        None
    }
}
