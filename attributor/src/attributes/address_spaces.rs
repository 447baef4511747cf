//! The address spaces that a flat pointer may point into.

use surmise_ir::{Attrs, CastOp, Constant, Func, Inst, Intrinsic, Op, Pool, Type, Value};

use crate::lattice::{Lattice, MaySet};
use crate::queries::{Code, Point, ValueAttribute};
use crate::{Cx, Edits, InformationCache, Target};

/// A pointer keeps the space of the pointer that it was cast from. Any other may have any: a number
/// can be added even to null.
#[doc(alias = "AAAddressSpace", alias = "AANoAliasAddrSpace")]
pub struct AddressSpaces;

impl ValueAttribute for AddressSpaces {
    const NAME: &'static str = "address-spaces";
    const IS_DEMANDED: bool = false;
    type Fact = MaySet<u32>;

    fn fits(pool: &Pool, ty: Type) -> bool {
        pool.is_ptr(ty)
    }

    fn stated(_: &InformationCache<'_>, _: Func, _: Type, _: &Attrs) -> Self::Fact {
        Lattice::worst()
    }

    fn of_constant(cache: &InformationCache<'_>, _: Func, mut constant: Value) -> Self::Fact {
        let module = cache.module;
        loop {
            constant = match module.as_constant(constant) {
                Some(Constant::Poison(_) | Constant::Undef(_)) => return Lattice::best(),
                Some(Constant::Expr(expr)) if matches!(expr.op, Op::Gep(_)) => expr.operands[0],
                Some(Constant::Expr(expr)) if expr.op == Op::Cast(CastOp::AddrSpaceCast) => {
                    return only(module, module.constant_type(expr.operands[0]));
                }
                _ => return Lattice::worst(),
            };
        }
    }

    fn of_inst(code: &Code<'_>, inst: Inst, spaces_of: &dyn Fn(Value) -> Self::Fact) -> Self::Fact {
        let operands = code.body.operands(inst);
        match code.body[inst].op {
            Op::Cast(CastOp::AddrSpaceCast) => only(code.module, code.ty(operands[0])),
            Op::Gep(_) => spaces_of(operands[0]),
            Op::Select => spaces_of(operands[1]).meet(&spaces_of(operands[2])),
            Op::Call(_) => match code.call(inst).and_then(|call| call.intrinsic()) {
                Some(Intrinsic::LaunderInvariantGroup | Intrinsic::StripInvariantGroup) => spaces_of(operands[0]),
                _ => Lattice::worst(),
            },
            _ => Lattice::worst(),
        }
    }

    fn at_point(_: &Code<'_>, _: Value, _: Point, fact: Self::Fact) -> Self::Fact {
        fact
    }

    fn write(_: &Cx<'_>, _: &mut Edits, _: Target, _: Type, _: &Self::Fact) {}
}

fn only(pool: &Pool, ty: Type) -> MaySet<u32> {
    pool.address_space(ty).map_or_else(Lattice::worst, |space| [space].into_iter().collect())
}
