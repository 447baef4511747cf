//! What a branch says about the values that it tests.
//!
//! A branch on `undef` or poison is undefined behavior, so on an edge its condition is simply true or false.

use std::iter::successors;

use super::{Cfg, Dominators};
use crate::{BinaryOp, Block, Body, Op, Type, Value};

/// How many levels of `and`, `or` and `not` are looked through.
const MOST_LEVELS: u32 = 6;

/// An `i1` that is known to be true, or to be false.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Condition {
    /// The `i1`.
    pub value: Value,
    /// Which of the two it is.
    pub holds: bool,
}

/// How to sum up what the parts of a [`Condition`] say.
pub(super) trait Conclusion: Sized {
    fn both(self, other: Self) -> Self;
    fn either(self, other: Self) -> Self;
}

/// Whether the tests, taken together, rule something out.
impl Conclusion for bool {
    fn both(self, other: Self) -> Self {
        self || other
    }

    fn either(self, other: Self) -> Self {
        self && other
    }
}

impl Condition {
    /// What holds where a two-way branch at the end of `from` goes to `to`, one of its targets.
    pub fn on_edge(body: &Body, from: Block, to: Block) -> Option<Self> {
        let branch = body.terminator(from);
        let (Op::CondBr, &[value, then, otherwise]) = (body[branch].op, body.operands(branch)) else { return None };
        (then != otherwise).then_some(Self { value, holds: then == to.into() })
    }

    /// Calls `visit` with this condition and each that follows from it, such as both sides of a true `and`.
    pub fn for_each_implied(self, body: &Body, visit: &mut impl FnMut(Self)) {
        self.visit_implied(body, MOST_LEVELS, visit);
    }

    fn visit_implied(self, body: &Body, levels: u32, visit: &mut impl FnMut(Self)) {
        visit(self);
        match self.parts(body).filter(|_| levels > 0) {
            Some(Parts::Same(part)) => part.visit_implied(body, levels - 1, visit),
            Some(Parts::Both(parts)) => parts.iter().for_each(|part| part.visit_implied(body, levels - 1, visit)),
            Some(Parts::Either(_)) | None => {}
        }
    }

    /// Sums up what `test` says of the parts that are no `and`, `or` or `not`.
    pub(super) fn conclude<C: Conclusion>(self, body: &Body, test: &mut impl FnMut(Self) -> C) -> C {
        self.conclude_within(body, MOST_LEVELS, test)
    }

    fn conclude_within<C: Conclusion>(self, body: &Body, levels: u32, test: &mut impl FnMut(Self) -> C) -> C {
        let Some(parts) = self.parts(body).filter(|_| levels > 0) else { return test(self) };
        let mut of = |part: Self| part.conclude_within(body, levels - 1, test);
        match parts {
            Parts::Same(part) => of(part),
            Parts::Both([a, b]) => of(a).both(of(b)),
            Parts::Either([a, b]) => of(a).either(of(b)),
        }
    }

    fn parts(self, body: &Body) -> Option<Parts> {
        let inst = self.value.as_inst().filter(|&inst| body[inst].ty == Type::I1)?;
        let (is_and, sides) = match (body[inst].op, body.operands(inst)) {
            (Op::Binary(BinaryOp::Xor), &[value, Value::TRUE] | &[Value::TRUE, value]) => {
                return Some(Parts::Same(Self { value, holds: !self.holds }));
            }
            (Op::Binary(BinaryOp::And), &[a, b]) | (Op::Select, &[a, b, Value::FALSE]) => (true, [a, b]),
            (Op::Binary(BinaryOp::Or), &[a, b]) | (Op::Select, &[a, Value::TRUE, b]) => (false, [a, b]),
            _ => return None,
        };
        let sides = sides.map(|value| Self { value, ..self });
        Some(if is_and == self.holds { Parts::Both(sides) } else { Parts::Either(sides) })
    }
}

enum Parts {
    Same(Condition),
    Both([Condition; 2]),
    Either([Condition; 2]),
}

/// Edges, as source and target, that every path to `block` has taken: the only ways into its nearest `limit`
/// dominators, itself first.
///
/// What such an edge says of a value still holds in `block`, if the value is defined before the edge.
pub fn guarding_edges<'a>(
    cfg: &'a Cfg,
    dominators: &'a Dominators,
    block: Block,
    limit: usize,
) -> impl Iterator<Item = (Block, Block)> + 'a {
    /// A block with more edges into it is taken to be a join, so that a question costs no more than the limit.
    const MOST_PREDS: usize = 8;
    successors(Some(block), |&block| dominators.idom(block)).take(limit).filter_map(|to| {
        let (from, preds) = (dominators.idom(to)?, cfg.preds(to));
        let only_way =
            preds.len() <= MOST_PREDS && preds.iter().all(|&pred| pred == from || dominators.dominates(to, pred));
        only_way.then_some((from, to))
    })
}
