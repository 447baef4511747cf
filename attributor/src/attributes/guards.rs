//! The uses of a value that prove something of it to all code that they come before.

use surmise_ir::{Inst, Value};

use super::Demand;
use crate::lattice::Lattice;
use crate::queries::{Code, Point};
use crate::{Cx, Position, Stage, Summary};

/// How many uses of one value are searched, and how many are kept. The first in source order cover the most code.
const MAX_USES: usize = 256;
const MAX_KEPT: usize = 24;

struct Guards;

impl Summary for Guards {
    const NAME: &'static str = "guards";
    const STAGE: Stage = Stage::Values;
    type At = Position;
    type Value = Vec<(Inst, Demand)>;

    fn compute(cx: &Cx<'_>, at: Position) -> Self::Value {
        let (code, value) = cx.body(at.func()).zip(at.value()).expect("only a body's values have uses");
        let (mut guards, null_is_valid) = (Self::Value::new(), code.null_is_valid(value));
        code.for_each_offset_use(
            value,
            MAX_USES,
            |_| true,
            |at, offset| {
                let demand = Demand::of_use(&code, at).on_base(offset, null_is_valid);
                if demand != Demand::worst() {
                    guards.push((at.inst, demand));
                }
            },
        );
        if guards.len() > MAX_KEPT {
            guards.sort_by_key(|&(inst, _)| code.index.order(inst));
            let mut kept = Self::Value::new();
            for (inst, demand) in guards {
                let covers = |(first, known): &(Inst, Demand)| {
                    known.covers(&demand) && code.index.precedes(code.body, *first, inst)
                };
                if kept.len() < MAX_KEPT && !kept.iter().any(covers) {
                    kept.push((inst, demand));
                }
            }
            return kept;
        }
        guards
    }
}

impl<'a> Code<'a> {
    /// The uses of `value` that must have begun before `point`, with their demands. Memory may have been freed since.
    ///
    /// Only demands that `matters` accepts are placed.
    pub fn demands_before(
        self,
        value: Value,
        point: Point,
        matters: impl Fn(&Demand) -> bool,
    ) -> impl Iterator<Item = (Inst, &'a Demand)> {
        let position = Position::of(self.func, value).filter(|_| self.index.uses.of(value).len() > 1);
        let guards = position.map_or(&[][..], |position| self.cx.summary::<Guards>(position));
        let guards = guards.iter().map(|(inst, demand)| (*inst, demand));
        guards.filter(move |&(inst, demand)| matters(demand) && self.index.precedes(self.body, inst, point.inst))
    }
}
