//! Constant fields of aggregates that are not constant as a whole, such as the tag of a returned pair.

use surmise_ir::analysis::fold::member;
use surmise_ir::{Bundles, Flags, Inst, Op, Value};

use super::constants::portable;
use crate::lattice::{Lattice, Potential};
use crate::queries::Code;
use crate::{Attribute, Cx, InformationCache, Key, Position, Stage, Subject};

/// How many members of an aggregate are followed. Each takes a node for every instruction that passes it on.
const MAX_FIELDS: u32 = 16;

/// What one field may be. [`Flow`](super::Flow) reads it for an `extractvalue`.
pub struct FieldValue;

/// A member of a struct or an array that is held in a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    /// The aggregate: a result, or a live instruction.
    pub of: Position,
    /// The place among its members.
    pub index: u32,
}

impl Key for Field {
    fn subject(self, _: &InformationCache<'_>) -> Subject {
        Subject::Value(self.of)
    }
}

impl Attribute for FieldValue {
    const NAME: &'static str = "field-value";
    const STAGE: Stage = Stage::Core;
    type At = Field;
    type Fact = Potential;

    fn applies(cache: &InformationCache<'_>, field: Field) -> bool {
        match field.of {
            _ if field.index >= MAX_FIELDS => false,
            Position::Return(func) => cache.is_exact(func),
            Position::Arg(_) => false,
            Position::Inst(func, inst) => cache.module[func].body.as_ref().is_some_and(|body| {
                body[inst].flags == Flags::empty()
                    && matches!(body[inst].op, Op::InsertValue(_) | Op::Phi | Op::Call(_) | Op::Invoke(_))
            }),
        }
    }

    fn update(cx: &Cx<'_>, Field { of, index }: Field) -> Potential {
        let code = cx.body(of.func()).expect("the attribute applies only to definitions");
        let field_of = |user, aggregate| field_of(&code, user, aggregate, index);
        let Position::Inst(_, inst) = of else {
            return Potential::meet_all(
                code.live_results().map(|(ret, value)| portable(cx.module, field_of(ret, value))),
            );
        };
        match (code.body[inst].op, code.body.operands(inst)) {
            (Op::InsertValue(path), &[rest, value]) => match cx.module[path] {
                [place] if place == index => code.potential(inst, value),
                [place, ..] if place != index => field_of(inst, rest),
                _ => Potential::Unknown,
            },
            (Op::Phi, _) => Potential::meet_all(code.live_incoming(inst).map(|(value, _)| field_of(inst, value))),
            _ => code
                .call(inst)
                .filter(|call| call.site.call.bundles == Bundles::NONE && !call.site.call.is_guaranteed_tail())
                .and_then(|call| call.callee)
                .map_or(Potential::Unknown, |callee| cx.get::<Self>(Field { of: Position::Return(callee), index })),
        }
    }
}

fn field_of(code: &Code<'_>, user: Inst, aggregate: Value, index: u32) -> Potential {
    match (code.potential(user, aggregate), aggregate) {
        (Potential::Constant(constant), _) => member(code.module, constant, index.into())
            .map_or(Potential::Unknown, |field| Potential::of(code.module, field)),
        (Potential::Unknown, Value::Inst(inst)) => {
            code.cx.get::<FieldValue>(Field { of: Position::Inst(code.func, inst), index })
        }
        (whole, _) => whole,
    }
}
