//! `nofpclass`: a floating-point value is in none of some classes, though it may be poison.

use surmise_ir::analysis::{Condition, FpClass, IntRange};
use surmise_ir::{Attr, AttrValue, Attrs, CastOp, Flags, Func, Inst, Op, Pool, Type, Value};

use super::{NoUndef, Range};
use crate::queries::{Call, Code, Guard, Point, Source, ValueAttribute};
use crate::{Cx, Edits, InformationCache, Target, spell};

/// The classes that operations can give, less what branches and assumptions rule out. The fact has those that remain.
#[doc(alias = "AANoFPClass")]
pub struct NoFpClass;

impl ValueAttribute for NoFpClass {
    const NAME: &'static str = "nofpclass";
    const IS_DEMANDED: bool = false;
    type Fact = FpClass;

    fn fits(pool: &Pool, ty: Type) -> bool {
        pool.holds_only_floats(ty)
    }

    fn stated(_: &InformationCache<'_>, _: Func, _: Type, attrs: &Attrs) -> FpClass {
        FpClass::of_attrs(attrs)
    }

    fn of_constant(cache: &InformationCache<'_>, _: Func, constant: Value) -> FpClass {
        FpClass::of_constant(cache.module, constant)
    }

    fn of_inst(code: &Code<'_>, inst: Inst, operand: &dyn Fn(Value) -> FpClass) -> FpClass {
        let operands = code.body.operands(inst);
        let is_defined = |value| code.fact::<NoUndef>(value, inst);
        let class_of = |value| {
            let classes = operand(value);
            if code.body[inst].op != Op::Select || operands[1] == operands[2] {
                return classes;
            }
            // Unlike a branch, a `select` may test `undef`, and then see another number than it chooses.
            let chosen = given(code, value, Condition { value: operands[0], holds: value == operands[1] }, classes);
            if chosen != classes && is_defined(value) { chosen } else { classes }
        };
        let classes = FpClass::of_inst(code.module, (code.func, code.body), inst, class_of, is_defined);
        match code.body[inst].op {
            Op::Phi if code.body[inst].flags.contains(Flags::NSZ) => classes & (operand(inst.into()) | FpClass::ZERO),
            Op::Phi => classes & operand(inst.into()),
            Op::Cast(CastOp::BitCast) => IntRange::of_type(code.module, code.ty(operands[0])).map_or(classes, |full| {
                let encodings = code.fact::<Range>(operands[0], inst).to_range(full);
                FpClass::of_encodings(code.module, code.body[inst].ty, encodings)
            }),
            _ => classes,
        }
    }

    fn at_point(code: &Code<'_>, value: Value, point: Point, fact: FpClass) -> FpClass {
        code.guards_of(value, point).into_iter().fold(fact, |classes, guard| match guard {
            Guard::Holds(condition) => given(code, value, condition, classes),
            Guard::Switched(..) => classes,
        })
    }

    fn outlasts(_: &Attrs, source: Source<'_>) -> bool {
        let (Source::Operand(&code, _, inst) | Source::Result(&Call { code, inst, .. })) = source;
        let classes = || match source {
            Source::Operand(_, value, _) => code.fact_at_definition::<Self>(value),
            Source::Result(_) => source.fact::<Self>(),
        };
        // A call with `nsz` may flip the sign of a zero, on its way in or out.
        !code.body[inst].flags.contains(Flags::NSZ) || !classes().intersects(FpClass::ZERO)
    }

    fn write(cx: &Cx<'_>, edits: &mut Edits, target: Target, _: Type, classes: &FpClass) {
        if let Some(excluded) = classes.to_nofpclass().filter(|_| !cx.is_tail_call_result(target)) {
            edits.set_attr(target, Attr::NoFpClass, AttrValue::Int(excluded));
        }
    }

    fn in_words(cache: &InformationCache<'_>, classes: &FpClass) -> String {
        match classes.to_nofpclass() {
            Some(excluded) => spell(cache.module, Attr::NoFpClass, AttrValue::Int(excluded)),
            None => if classes.is_empty() { "without a value" } else { "any number" }.to_owned(),
        }
    }

    fn why_unwritten(cx: &Cx<'_>, target: Target, _: &FpClass) -> Option<&'static str> {
        cx.is_tail_call_result(target).then_some("a musttail call has this result")
    }
}

fn given(code: &Code<'_>, value: Value, condition: Condition, classes: FpClass) -> FpClass {
    let class_of = |other| code.fact_at_definition::<NoFpClass>(other);
    classes.given(code.module, (code.func, code.body), value, condition, class_of)
}
