//! `nofree` on a parameter that only ever points into stack slots and globals, which no call can free.

use surmise_ir::analysis::fold::base_and_offset;
use surmise_ir::{Attr, Attrs, CastOp, Constant, Func, Inst, Op, Pool, Type, Value};

use super::{NoFree, PointerUse};
use crate::queries::{Code, Point, ValueAttribute};
use crate::{Arg, Claim, Cx, Edits, InformationCache, Key, Plan, Position, Target};

/// Holds of a pointer that is based on no heap block.
pub struct Unfreeable;

impl ValueAttribute for Unfreeable {
    const NAME: &'static str = "unfreeable";
    type Fact = bool;

    fn fits(pool: &Pool, ty: Type) -> bool {
        pool.is_ptr(ty)
    }

    fn stated(_: &InformationCache<'_>, _: Func, _: Type, attrs: &Attrs) -> bool {
        attrs.has(Attr::ByVal)
    }

    fn of_constant(cache: &InformationCache<'_>, func: Func, constant: Value) -> bool {
        match cache.module.as_constant(constant) {
            Some(&Constant::Null(ty)) => !cache.null_is_valid(func, ty),
            Some(Constant::Poison(_)) => true,
            _ => base_and_offset(cache.module, constant).is_some(),
        }
    }

    fn of_inst(code: &Code<'_>, inst: Inst, is_unfreeable: &dyn Fn(Value) -> bool) -> bool {
        let operands = code.body.operands(inst);
        match code.body[inst].op {
            Op::Alloca { .. } => true,
            Op::Gep(_) | Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast) => is_unfreeable(operands[0]),
            Op::Select => is_unfreeable(operands[1]) && is_unfreeable(operands[2]),
            _ => false,
        }
    }

    fn at_point(_: &Code<'_>, _: Value, _: Point, fact: bool) -> bool {
        fact
    }

    fn write(_: &Cx<'_>, _: &mut Edits, _: Target, _: Type, _: &bool) {}

    fn in_words(_: &InformationCache<'_>, &holds: &bool) -> String {
        if holds { "nofree" } else { "perhaps on the heap" }.to_owned()
    }

    fn named_claims() -> Vec<Claim<bool>> {
        vec![Claim::new(&["nofree"], true)]
    }

    fn is_listed(at: Position) -> bool {
        matches!(at, Position::Arg(_))
    }
}

impl Plan {
    /// Adds `nofree` on parameters whose uses do not prove it.
    pub(super) fn with_unfreeable(self) -> Self {
        self.with_step(<Unfreeable as ValueAttribute>::NAME, |cx, edits, func| {
            for arg in Arg::within(cx, func).filter(|_| !cx.symbols().escapes(func) && !cx.get::<NoFree>(func)) {
                edits.add_attr_if(
                    !cx.get::<PointerUse>(arg).nofree && cx.get::<Unfreeable>(arg.into()),
                    arg,
                    Attr::NoFree,
                );
            }
        })
        .explained_by::<Unfreeable>()
    }
}
