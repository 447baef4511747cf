//! `align`: a pointer is a multiple of a power of two, though it may be poison.

use surmise_ir::analysis::fold::base_and_offset;
use surmise_ir::metadata::MdKind;
use surmise_ir::{
    Align, Attr, AttrValue, Attrs, CastOp, Constant, Func, Global, Inst, Intrinsic, Op, Pool, Type, Value,
};

use super::Demand;
use crate::queries::{Code, Offset, ValueAttribute};
use crate::{Cx, Edits, InformationCache, Target};

/// The alignment of objects, less what offsets take away, or the one that accesses demand.
#[doc(alias = "AAAlign")]
pub struct Aligned;

impl ValueAttribute for Aligned {
    const NAME: &'static str = "align";
    type Fact = Align;

    fn fits(pool: &Pool, ty: Type) -> bool {
        pool.is_ptr(ty)
    }

    fn stated(_: &InformationCache<'_>, _: Func, _: Type, attrs: &Attrs) -> Align {
        attrs.align().unwrap_or(Align::ONE)
    }

    fn of_constant(cache: &InformationCache<'_>, _: Func, constant: Value) -> Align {
        let module = cache.module;
        match (module.as_constant(constant), base_and_offset(module, constant)) {
            (Some(Constant::Poison(_) | Constant::Null(_)), _) => Align::MAX,
            (Some(Constant::Expr(expr)), _) if expr.op == Op::Cast(CastOp::IntToPtr) => {
                of_number(module, expr.operands[0])
            }
            // The address of a function may carry a mode in its low bits, whatever its alignment.
            (_, Some((Global::Var(var), offset))) => {
                let header = &module[var].header;
                let align = header.align.unwrap_or_else(|| module.data_layout.abi_align(module, header.value_type));
                align.min(Align::of_offset(offset as u64))
            }
            _ => Align::ONE,
        }
    }

    fn of_inst(code: &Code<'_>, inst: Inst, align_of: &dyn Fn(Value) -> Align) -> Align {
        let operands = code.body.operands(inst);
        match code.body[inst].op {
            Op::Alloca { align, .. } => align,
            Op::Load(_) => code.metadata_number(inst, MdKind::ALIGN).and_then(Align::new).unwrap_or(Align::ONE),
            Op::Gep(_) => match Offset::of(code.module, code.body, inst).map_or(Align::ONE, Offset::align) {
                Align::ONE => Align::ONE,
                kept => kept.min(align_of(operands[0])),
            },
            Op::Select => align_of(operands[1]).min(align_of(operands[2])),
            Op::ExtractValue(_) => code.fact_of_extracted::<Self>(inst),
            Op::Cast(CastOp::BitCast) => align_of(operands[0]),
            Op::Call(_) => match code.call(inst).and_then(|call| call.intrinsic()) {
                Some(Intrinsic::Ptrmask) => align_of(operands[0]).max(of_number(code.module, operands[1])),
                Some(
                    Intrinsic::LaunderInvariantGroup | Intrinsic::StripInvariantGroup | Intrinsic::ThreadlocalAddress,
                ) => align_of(operands[0]),
                _ => Align::ONE,
            },
            _ => Align::ONE,
        }
    }

    fn demanded(demand: &Demand) -> Align {
        demand.align
    }

    fn write(cx: &Cx<'_>, edits: &mut Edits, target: Target, _: Type, align: &Align) {
        // With `byref` the alignment is part of the calling convention.
        let call = target.call.and_then(|call| cx.body(target.func)?.call(call));
        if !call.map_or(target.attrs(cx.module).has(Attr::ByRef), |call| call.states(target.slot, Attr::ByRef)) {
            edits.set_attr(target, Attr::Align, AttrValue::Int(align.bytes()));
        }
    }

    fn in_words(_: &InformationCache<'_>, align: &Align) -> String {
        format!("align {}", align.bytes())
    }
}

fn of_number(pool: &Pool, number: Value) -> Align {
    pool.as_unsigned(number).map_or(Align::ONE, |number| Align::of_offset(number as u64))
}
