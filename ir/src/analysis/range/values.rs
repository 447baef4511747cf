//! The ranges of constants, attributes and instructions.

use super::IntRange;
use crate::metadata::MdKind;
use crate::{
    Attr, AttrValue, Attrs, BinaryOp, Body, CastOp, Constant, Flags, Inst, Intrinsic, Module, Op, Pool, Slot, Type,
    Value,
};

impl IntRange {
    /// Every number of `ty`, if that is an integer type of at most 128 bits.
    #[inline]
    pub fn of_type(pool: &Pool, ty: Type) -> Option<Self> {
        pool.int_bits(ty).filter(|&bits| bits <= 128).map(Self::full)
    }

    /// The range of an integer constant. Poison has the empty range, and `undef` the full one.
    pub fn of_constant(pool: &Pool, constant: Value) -> Option<Self> {
        let constant = pool.as_constant(constant)?;
        let full = Self::of_type(pool, constant.ty())?;
        Some(match *constant {
            Constant::Int(_, number) => Self::single(full.bits, number),
            Constant::Poison(_) => Self::empty(full.bits),
            _ => full,
        })
    }

    /// What a `range(...)` attribute allows.
    pub fn of_attrs(pool: &Pool, attrs: &Attrs) -> Option<Self> {
        let AttrValue::Range(start, end) = *attrs.value(Attr::Range)? else { return None };
        Self::between(pool, start, end)
    }

    /// The results of an integer instruction, where `range_of` has the range of any integer operand.
    ///
    /// It heeds `!range`, and `range(...)` on a call and its callee. It asks nothing about the operands of a `phi`
    /// or a `freeze`, which may give any number. `None` if [`IntRange::of_type`] is.
    pub fn of_inst(
        module: &Module,
        body: &Body,
        inst: Inst,
        mut range_of: impl FnMut(Value) -> Option<Self>,
    ) -> Option<Self> {
        let full = Self::of_type(module, body[inst].ty)?;
        let range = full.computed(module, body, inst, &mut range_of).unwrap_or(full);
        let attrs = module.stated_attrs(body, inst, Slot::Return);
        let stated = attrs.filter_map(|attrs| Self::of_attrs(module, attrs)).chain(Self::attached(module, body, inst));
        Some(stated.filter(|stated| stated.bits == full.bits).fold(range, Self::intersection))
    }

    fn between(pool: &Pool, start: Value, end: Value) -> Option<Self> {
        let bits = Self::of_constant(pool, start)?.bits;
        Some(Self::half_open(bits, pool.as_unsigned(start)?, pool.as_unsigned(end)?))
    }

    fn attached(module: &Module, body: &Body, inst: Inst) -> Option<Self> {
        let ends = module.metadata.tuple(body.metadata.attachment(inst, MdKind::RANGE)?)?;
        let mut parts =
            ends.chunks_exact(2).map(|pair| Self::between(module, pair[0].as_value()?, pair[1].as_value()?));
        let first = parts.next()??;
        parts.try_fold(first, |all, part| Some(all.union(part.filter(|part| part.bits == all.bits)?)))
    }

    /// `self` is the full range of the result.
    fn computed(
        self,
        module: &Module,
        body: &Body,
        inst: Inst,
        range_of: &mut impl FnMut(Value) -> Option<Self>,
    ) -> Option<Self> {
        let flags = body[inst].flags;
        Some(match (body[inst].op, body.operands(inst)) {
            (Op::Binary(op), &[left, right]) => range_of(left)?.binary(op, flags, range_of(right)?),
            (Op::Cast(op @ (CastOp::Trunc | CastOp::ZExt | CastOp::SExt)), &[value]) => {
                Self::of_type(module, module.type_of(body, value))?;
                range_of(value)?.cast(op, flags, self.bits)
            }
            (Op::ICmp(predicate), &[left, right]) => {
                Self::of_type(module, module.type_of(body, left))?;
                let (left, right) = (range_of(left)?, range_of(right)?);
                if left.empty || right.empty {
                    Self::empty(1)
                } else {
                    Self::single(1, left.compare(predicate, right)?.into())
                }
            }
            (Op::Select, &[condition, then, otherwise]) => {
                let choices = range_of(condition).unwrap_or(Self::full(1));
                let mut arm = |value: Value, holds: bool| {
                    if !choices.contains(holds.into()) {
                        return Some(Self::empty(self.bits));
                    }
                    range_of(value)
                };
                arm(then, true)?.union(arm(otherwise, false)?)
            }
            (Op::ExtractValue(path), &[Value::Inst(call)]) if module[path] == [0] => {
                let (op, left, right) = checked_arithmetic(module, body, call)?;
                range_of(left)?.binary(op, Flags::empty(), range_of(right)?)
            }
            (Op::Call(_), _) => {
                let (intrinsic, args) = module.intrinsic_call(body, inst)?;
                self.of_intrinsic(intrinsic, args, range_of)?
            }
            _ => return None,
        })
    }

    pub(in crate::analysis) fn of_intrinsic(
        self,
        intrinsic: Intrinsic,
        args: &[Value],
        range_of: &mut impl FnMut(Value) -> Option<Self>,
    ) -> Option<Self> {
        if matches!(intrinsic, Intrinsic::Scmp | Intrinsic::Ucmp) {
            return Some(Self::inclusive(self.bits, u128::MAX, 1));
        }
        let mut arg = |index: usize| range_of(*args.get(index)?).filter(|range| range.bits == self.bits);
        let poison_flag = args.get(1) == Some(&Value::TRUE);
        Some(match intrinsic {
            Intrinsic::Umin => arg(0)?.umin(arg(1)?),
            Intrinsic::Umax => arg(0)?.umax(arg(1)?),
            Intrinsic::Smin => arg(0)?.smin(arg(1)?),
            Intrinsic::Smax => arg(0)?.smax(arg(1)?),
            Intrinsic::Abs => arg(0)?.abs(poison_flag),
            Intrinsic::Ctpop => arg(0)?.ctpop(),
            Intrinsic::Ctlz => arg(0)?.ctlz(poison_flag),
            Intrinsic::Cttz => arg(0)?.cttz(poison_flag),
            Intrinsic::UaddSat => {
                arg(0)?.saturating(arg(1)?, |a, b| (a.0.saturating_add(b.0), a.1.saturating_add(b.1)))
            }
            Intrinsic::UsubSat => {
                arg(0)?.saturating(arg(1)?, |a, b| (a.0.saturating_sub(b.1), a.1.saturating_sub(b.0)))
            }
            Intrinsic::Expect | Intrinsic::ExpectWithProbability => arg(0)?,
            _ => return None,
        })
    }

    fn saturating(self, other: Self, bounds: fn(super::Run, super::Run) -> super::Run) -> Self {
        self.for_pairs(other, |a, b| {
            let (least, greatest) = bounds(a, b);
            self.clamped((least.min(self.ones()), greatest))
        })
    }
}

/// The operation and operands of a call such as `llvm.uadd.with.overflow`.
pub(in crate::analysis) fn checked_arithmetic(
    module: &Module,
    body: &Body,
    call: Inst,
) -> Option<(BinaryOp, Value, Value)> {
    let (intrinsic, &[left, right]) = module.intrinsic_call(body, call)? else { return None };
    Some((intrinsic.checked_operation()?.0, left, right))
}
