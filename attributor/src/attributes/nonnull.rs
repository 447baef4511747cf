//! `nonnull`: a pointer is not null, though it may be poison.

use surmise_ir::analysis::fold::{base_and_offset, fold};
use surmise_ir::metadata::MdKind;
use surmise_ir::{
    Attr, Attrs, CastOp, Constant, Flags, Func, Inst, IntPredicate, Intrinsic, Linkage, Op, Pool, Type, Value,
};

use super::Demand;
use crate::queries::{Code, Offset, Point, ValueAttribute, is_passed_in_memory};
use crate::{Cx, Edits, InformationCache, Target};

/// Holds of objects' addresses, of offsets within them, and after a test or a use that rules null out.
#[doc(alias = "AANonNull")]
pub struct NonNull;

impl ValueAttribute for NonNull {
    const NAME: &'static str = "nonnull";
    type Fact = bool;

    fn fits(pool: &Pool, ty: Type) -> bool {
        pool.is_ptr(ty)
    }

    fn stated(cache: &InformationCache<'_>, func: Func, ty: Type, attrs: &Attrs) -> bool {
        let is_object = attrs.has(Attr::Dereferenceable) || is_passed_in_memory(attrs);
        attrs.has(Attr::NonNull) || is_object && !cache.null_is_valid(func, ty)
    }

    fn of_constant(cache: &InformationCache<'_>, _: Func, constant: Value) -> bool {
        let module = cache.module;
        let exists = |global: surmise_ir::Global| {
            module[global].linkage != Linkage::ExternWeak
                && module[global].attachments.get(MdKind::ABSOLUTE_SYMBOL).is_none()
        };
        match (constant, module.as_constant(constant)) {
            (_, Some(Constant::Poison(_))) => true,
            _ if module.constant_type(constant) != Type::PTR => false,
            (Value::Global(global), _) => exists(global),
            (_, Some(Constant::Expr(expr))) if expr.flags.contains(Flags::INBOUNDS) => {
                base_and_offset(module, constant).is_some_and(|(base, _)| exists(base))
            }
            _ => {
                fold(module, &Op::ICmp(IntPredicate::Ne), Flags::empty(), Type::I1, &[constant, Value::NULL])
                    == Some(Value::TRUE)
            }
        }
    }

    fn of_inst(code: &Code<'_>, inst: Inst, is_nonnull: &dyn Fn(Value) -> bool) -> bool {
        let (operands, flags) = (code.body.operands(inst), code.body[inst].flags);
        let has_no_object_at_null = !code.null_is_valid(inst.into());
        let has = |kind| code.body.metadata.attachment(inst, kind).is_some();
        match code.body[inst].op {
            Op::Alloca { .. } => has_no_object_at_null,
            Op::Load(_) => has(MdKind::NONNULL) || has(MdKind::DEREFERENCEABLE) && has_no_object_at_null,
            Op::Gep(_) => {
                let offset = Offset::of(code.module, code.body, inst).and_then(Offset::exact);
                let avoids_null =
                    flags.contains(Flags::NUW) || flags.contains(Flags::INBOUNDS) && has_no_object_at_null;
                avoids_null && offset.is_some_and(|offset| offset != 0)
                    || (avoids_null || offset == Some(0)) && is_nonnull(operands[0])
            }
            Op::Select => is_nonnull(operands[1]) && is_nonnull(operands[2]),
            Op::ExtractValue(_) => code.fact_of_extracted::<Self>(inst),
            Op::Cast(CastOp::BitCast) => is_nonnull(operands[0]),
            Op::Call(_) => {
                let intrinsic = code.call(inst).and_then(|call| call.intrinsic());
                use Intrinsic::{LaunderInvariantGroup, StripInvariantGroup, ThreadlocalAddress};
                matches!(intrinsic, Some(LaunderInvariantGroup | StripInvariantGroup | ThreadlocalAddress))
                    && is_nonnull(operands[0])
            }
            _ => false,
        }
    }

    fn demanded(demand: &Demand) -> bool {
        demand.nonnull
    }

    fn at_point(code: &Code<'_>, value: Value, point: Point, is_nonnull: bool) -> bool {
        let rules_out_null = |(test, outcome): (Inst, bool)| {
            let with_null = code
                .body
                .operands(test)
                .iter()
                .any(|&operand| matches!(code.module.as_constant(operand), Some(Constant::Null(_))));
            with_null && code.body[test].op == Op::ICmp(if outcome { IntPredicate::Ne } else { IntPredicate::Eq })
        };
        is_nonnull
            || code.tests_before(value, point).any(rules_out_null)
            || code.demands_before(value, point, |demand| demand.nonnull).next().is_some()
    }

    fn write(_: &Cx<'_>, edits: &mut Edits, target: Target, _: Type, _: &bool) {
        edits.add_attr(target, Attr::NonNull);
    }
}
