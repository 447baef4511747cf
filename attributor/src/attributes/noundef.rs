//! `noundef`: a value is neither poison nor, in any bit, `undef`.

use surmise_ir::analysis::fold::is_well_defined;
use surmise_ir::analysis::{FpClass, IntRange};
use surmise_ir::metadata::MdKind;
use surmise_ir::{Attr, Attrs, BinaryOp, CastOp, Flags, Func, Inst, Op, Pool, Slot, Type, Value};

use super::{Aligned, Demand, Dereferenceable, NoFpClass, NonNull, Range};
use crate::lattice::Lattice;
use crate::queries::{Call, Code, Offset, Source, ValueAttribute};
use crate::{Cx, Edits, InformationCache, Target};

/// Holds of what operations that make no poison make of defined values, and after a use that demands it.
#[doc(alias = "AANoUndef")]
pub struct NoUndef;

impl ValueAttribute for NoUndef {
    const NAME: &'static str = "noundef";
    const ADMITS_POISON: bool = false;
    type Fact = bool;

    fn fits(_: &Pool, ty: Type) -> bool {
        ![Type::VOID, Type::TOKEN, Type::METADATA, Type::LABEL].contains(&ty)
    }

    fn stated(_: &InformationCache<'_>, _: Func, _: Type, attrs: &Attrs) -> bool {
        attrs.has(Attr::NoUndef) || attrs.has(Attr::Dereferenceable) || attrs.has(Attr::DereferenceableOrNull)
    }

    fn of_constant(cache: &InformationCache<'_>, _: Func, constant: Value) -> bool {
        is_well_defined(cache.module, constant)
    }

    fn of_inst(code: &Code<'_>, inst: Inst, is_defined: &dyn Fn(Value) -> bool) -> bool {
        let (module, instruction, operands) = (code.module, &code.body[inst], code.body.operands(inst));
        let has = |kind| code.body.metadata.attachment(inst, kind).is_some();
        let is_below = |number: Value, bound: Option<u32>| {
            module.as_unsigned(number).zip(bound).is_some_and(|(number, bound)| number < bound.into())
        };
        let lanes = || module.lanes(code.ty(operands[0])).map(|(lanes, _)| lanes);
        let is_harmless = match instruction.op {
            Op::Alloca { .. } | Op::Freeze => return true,
            Op::Load(_) => {
                return has(MdKind::NOUNDEF) || has(MdKind::DEREFERENCEABLE) || has(MdKind::DEREFERENCEABLE_OR_NULL);
            }
            Op::Gep(_) if !instruction.flags.is_empty() => stays_in_object(code, inst),
            _ if instruction.flags.intersects(Flags::POISON_GENERATING) => false,
            Op::Binary(BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr) => {
                is_below(operands[1], module.int_bits(instruction.ty))
            }
            Op::Cast(CastOp::FpToSi | CastOp::FpToUi | CastOp::AddrSpaceCast) => false,
            Op::ExtractElement => is_below(operands[1], lanes()),
            Op::InsertElement => is_below(operands[2], lanes()),
            Op::FNeg | Op::Binary(_) | Op::Cast(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Gep(_) | Op::Select | Op::Phi => {
                true
            }
            Op::ExtractValue(_) | Op::InsertValue(_) | Op::ShuffleVector => true,
            Op::Call(_) => code.call(inst).is_some_and(|call| makes_no_poison(&call)),
            _ => false,
        };
        is_harmless && operands.iter().all(|&operand| is_defined(operand))
    }

    fn demanded(demand: &Demand) -> bool {
        demand.defined
    }

    fn outlasts(attrs: &Attrs, source: Source<'_>) -> bool {
        let (Source::Operand(code, ..) | Source::Result(Call { code, .. })) = source;
        let is_in_range = || {
            IntRange::of_attrs(code.module, attrs)
                .is_some_and(|allowed| source.fact::<Range>().implies(&allowed.into()))
        };
        (!attrs.has(Attr::NonNull) || source.fact::<NonNull>())
            && attrs.align().is_none_or(|align| source.fact::<Aligned>() >= align)
            && (!attrs.has(Attr::Range) || is_in_range())
            && (!attrs.has(Attr::NoFpClass) || FpClass::of_attrs(attrs).contains(source.fact::<NoFpClass>()))
    }

    fn write(cx: &Cx<'_>, edits: &mut Edits, target: Target, _: Type, _: &bool) {
        // The memory sanitizer passes no shadow for such a value, so callers in other modules would have to agree.
        edits.add_attr_if(!cx.states(target.func, Attr::SanitizeMemory), target, Attr::NoUndef);
    }
}

/// The callee's promise does not cover the poison that a broken attribute makes.
fn makes_no_poison(call: &Call<'_>) -> bool {
    let may_poison =
        |attrs: &Attrs| [Attr::NonNull, Attr::Align, Attr::Range, Attr::NoFpClass].iter().any(|&attr| attrs.has(attr));
    let slots = (0..call.site.args.len() as u32).map(Slot::Param).chain([Slot::Return]);
    call.states(Slot::Function, Attr::NoCreateUndefOrPoison)
        && !slots.flat_map(|slot| call.all_attrs(slot)).any(may_poison)
}

/// Whether a `getelementptr` only goes forwards within its object, which keeps every promise that it can make.
fn stays_in_object(code: &Code<'_>, gep: Inst) -> bool {
    let (base, indices) = code.body.operands(gep).split_first().expect("a `getelementptr` has a base");
    let goes_forwards =
        indices.iter().all(|&index| code.module.as_signed(index).is_some_and(|index| (0..1 << 31).contains(&index)));
    match Offset::of(code.module, code.body, gep).and_then(Offset::exact).filter(|_| goes_forwards) {
        Some(0) => true,
        Some(offset @ 1..) => {
            code.fact::<Dereferenceable>(*base, gep).extent.0 >= offset as u64 && code.fact::<NonNull>(*base, gep)
        }
        _ => false,
    }
}
