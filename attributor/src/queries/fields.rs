//! Facts about values, carried through the fields of aggregates such as a returned pair.

use std::marker::PhantomData;

use surmise_ir::analysis::fold::member;
use surmise_ir::{Inst, Op, Value};

use super::{Code, Crossing, ValueAttribute};
use crate::attributes::{Field, FieldValue};
use crate::lattice::Lattice;
use crate::{Attribute, Claim, Cx, InformationCache, Position, Stage};

/// The fact of `V` for one field.
struct OfField<V>(PhantomData<V>);

impl<V: ValueAttribute> Attribute for OfField<V> {
    const NAME: &'static str = "field-fact";
    const FAMILY: &'static str = V::NAME;
    const STAGE: Stage = V::STAGE;
    const CHANGES: u8 = V::CHANGES;
    type At = Field;
    type Fact = V::Fact;

    fn applies(cache: &InformationCache<'_>, field: Field) -> bool {
        FieldValue::applies(cache, field)
    }

    fn update(cx: &Cx<'_>, Field { of, index }: Field) -> V::Fact {
        let code = cx.body(of.func()).expect("the attribute applies only to definitions");
        let field_of = |aggregate| code.fact_of_field::<V>(aggregate, index);
        let Position::Inst(_, inst) = of else {
            let returned = V::Fact::meet_all(code.live_results().map(|(_, value)| field_of(value)));
            return V::across(&code, Crossing::Return, returned);
        };
        match (code.body[inst].op, code.body.operands(inst)) {
            (Op::InsertValue(path), &[rest, value]) => match cx.module[path] {
                [place] if place == index => code.fact::<V>(value, inst),
                [place, ..] if place != index => field_of(rest),
                _ => V::Fact::worst(),
            },
            (Op::Phi, _) => V::Fact::meet_all(code.live_incoming(inst).map(|(value, _)| field_of(value))),
            _ => code
                .call(inst)
                .and_then(|call| call.callee)
                .map_or_else(Lattice::worst, |callee| cx.get::<Self>(Field { of: Position::Return(callee), index })),
        }
    }

    fn describe(cache: &InformationCache<'_>, fact: &V::Fact) -> String {
        V::in_words(cache, fact)
    }

    fn claims() -> Vec<Claim<V::Fact>> {
        V::named_claims()
    }
}

impl Code<'_> {
    /// The fact of what an `extractvalue` gives. It suits claims that admit poison, and that hold for good.
    pub fn fact_of_extracted<V: ValueAttribute>(&self, inst: Inst) -> V::Fact {
        match self.body[inst].op {
            Op::ExtractValue(path) if let [index] = self.module[path] => {
                self.fact_of_field::<V>(self.body.operands(inst)[0], index)
            }
            _ => V::Fact::worst(),
        }
    }

    fn fact_of_field<V: ValueAttribute>(&self, aggregate: Value, index: u32) -> V::Fact {
        match aggregate {
            Value::Inst(inst) => self.cx.get::<OfField<V>>(Field { of: Position::Inst(self.func, inst), index }),
            Value::Const(_) => member(self.module, aggregate, index.into())
                .map_or_else(Lattice::worst, |field| V::of_constant(self.cx, self.func, field)),
            _ => V::Fact::worst(),
        }
    }
}
