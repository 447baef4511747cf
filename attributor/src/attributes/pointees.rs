//! The objects that a pointer may point into, and where.

use smallvec::{SmallVec, smallvec};
use surmise_ir::analysis::fold::base_and_offset;
use surmise_ir::{CastOp, Constant, Global, Inst, Intrinsic, Op, Value};

use super::Object;
use crate::lattice::Lattice;
use crate::queries::{Code, Offset, is_passed_in_memory};
use crate::{Arg, Attribute, Cx, InformationCache, Position, Stage};

/// How many objects are told apart, and how many offsets within each.
const MAX_OBJECTS: usize = 8;
const MAX_OFFSETS: usize = 4;

/// How many constant steps are taken back before a pointer gets a node.
const MAX_STEPS: usize = 8;

/// Follows a pointer back through offsets, phis, selects and all callers. [`Code::pointees`] is the way to read it.
#[doc(alias = "AAUnderlyingObjects")]
pub struct Pointees;

/// An object, and an offset into it unless that may be any.
pub type Pointee = (Object, Option<i64>);

/// What a pointer may point to: a sorted list, or anything at all.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PointeeSet(Option<SmallVec<[Pointee; 2]>>);

impl PointeeSet {
    /// The list, if it is complete.
    pub fn all(&self) -> Option<&[Pointee]> {
        self.0.as_deref()
    }

    fn of(pointees: impl Iterator<Item = Pointee>) -> Self {
        let mut sorted: SmallVec<[Pointee; 8]> = pointees.collect();
        sorted.sort_unstable();
        sorted.dedup();
        let objects = || sorted.chunk_by(|a, b| a.0 == b.0);
        let kept = objects().flat_map(|same| match same[0].1.is_none() || same.len() > MAX_OFFSETS {
            true => smallvec![(same[0].0, None)],
            false => SmallVec::<[Pointee; MAX_OFFSETS]>::from_slice(same),
        });
        Self((objects().count() <= MAX_OBJECTS).then(|| kept.collect()))
    }

    fn moved(self, step: impl Fn(Option<i64>) -> Option<i64>) -> Self {
        self.0.map_or(Self(None), |list| Self::of(list.into_iter().map(|(object, offset)| (object, step(offset)))))
    }
}

impl Lattice for PointeeSet {
    fn best() -> Self {
        Self(Some(SmallVec::new()))
    }

    fn worst() -> Self {
        Self(None)
    }

    fn meet(&self, other: &Self) -> Self {
        self.all().zip(other.all()).map_or(Self(None), |(a, b)| Self::of(a.iter().chain(b).copied()))
    }

    fn join(&self, other: &Self) -> Self {
        let (Some(a), Some(b)) = (self.all(), other.all()) else { return Self(self.0.clone().or(other.0.clone())) };
        let is_in = |list: &[Pointee], &(object, offset): &Pointee| {
            list.contains(&(object, offset)) || list.contains(&(object, None))
        };
        Self::of(a.iter().chain(b).copied().filter(|pointee| is_in(a, pointee) && is_in(b, pointee)))
    }
}

impl Attribute for Pointees {
    const NAME: &'static str = "pointees";
    const STAGE: Stage = Stage::Core;
    const CHANGES: u8 = (MAX_OBJECTS * (MAX_OFFSETS + 1)) as u8 + 1;
    type At = Position;
    type Fact = PointeeSet;

    fn applies(cache: &InformationCache<'_>, at: Position) -> bool {
        !matches!(at, Position::Return(_)) && !at.attrs(cache).is_some_and(is_passed_in_memory)
    }

    fn update(cx: &Cx<'_>, at: Position) -> PointeeSet {
        let (inst, code) = match (at, cx.body(at.func())) {
            (Position::Arg(arg), _) => return cx.meet_passed(arg, |passed| passed.call.code.pointees(passed.value)),
            (Position::Inst(_, inst), Some(code)) => (inst, code),
            _ => return PointeeSet::worst(),
        };
        let operands = code.body.operands(inst);
        match code.body[inst].op {
            Op::Phi => PointeeSet::meet_all(code.live_incoming(inst).map(|(value, _)| code.pointees(value))),
            Op::Select => PointeeSet::meet_all(operands[1..].iter().map(|&value| code.pointees(value))),
            _ => code.step_back(inst).map_or(PointeeSet::worst(), |step| {
                code.pointees(operands[0]).moved(|offset| code.offset_after(inst, offset, step))
            }),
        }
    }
}

impl Code<'_> {
    /// What a pointer may point to.
    pub fn pointees(&self, pointer: Value) -> PointeeSet {
        let (base, distance) = self.locate(pointer);
        let only = |object| PointeeSet(Some(smallvec![(object, Some(0))]));
        let of_base = match base {
            Value::Global(Global::Var(var)) => only(Object::Var(var)),
            Value::Arg(index) => self.cx.get::<Pointees>(Arg { func: self.func, index }.into()),
            Value::Inst(inst)
                if matches!(self.body[inst].op, Op::Phi | Op::Select) || self.step_back(inst).is_some() =>
            {
                self.cx.get::<Pointees>(Position::Inst(self.func, inst))
            }
            Value::Inst(inst) => Object::made_by(self.module, self.func, inst).map_or(PointeeSet::worst(), only),
            _ if matches!(self.module.as_constant(base), Some(Constant::Undef(_) | Constant::Poison(_))) => {
                PointeeSet::best()
            }
            _ => PointeeSet::worst(),
        };
        match distance {
            0 => of_base,
            _ => of_base.moved(|offset| self.bounded_offset(pointer, offset?.checked_add(distance)?)),
        }
    }

    /// The value that a pointer is a constant distance from, and that distance. While the value is not computed
    /// anew, equal answers mean equal addresses.
    pub fn locate(&self, pointer: Value) -> (Value, i64) {
        let (mut base, mut distance) = (pointer, 0);
        for _ in 0..MAX_STEPS {
            let Some(inst) = base.as_inst() else { break };
            let Some(sum) = self.step_back(inst).and_then(|step| self.offset_after(inst, Some(distance), step)) else {
                break;
            };
            (base, distance) = (self.body.operands(inst)[0], sum);
        }
        let in_global = base.is_constant().then(|| base_and_offset(self.module, base)).flatten();
        let in_global = in_global.and_then(|(global, offset)| {
            Some((global.into(), self.bounded_offset(pointer, offset.checked_add(distance)?)?))
        });
        in_global.unwrap_or((base, distance))
    }

    /// What an instruction adds to its first operand, if it gives a pointer into the same object.
    fn step_back(&self, inst: Inst) -> Option<Offset> {
        match self.body[inst].op {
            Op::Cast(CastOp::AddrSpaceCast) => Some(Offset::ZERO),
            Op::Call(_) => {
                (self.call(inst)?.intrinsic() == Some(Intrinsic::ThreadlocalAddress)).then_some(Offset::ZERO)
            }
            _ => Offset::of(self.module, self.body, inst),
        }
    }

    /// The offset of a `getelementptr` whose base has the offset `before`, unless it varies or may have wrapped.
    pub fn offset_after(&self, gep: Inst, before: Option<i64>, step: Offset) -> Option<i64> {
        self.bounded_offset(gep.into(), before?.checked_add(step.exact()?)?)
    }

    fn bounded_offset(&self, pointer: Value, offset: i64) -> Option<i64> {
        let bits = self.module.data_layout.index_bits(self.module.address_space(self.ty(pointer))?);
        (offset.unsigned_abs() < 1 << (bits.clamp(1, 32) - 1)).then_some(offset)
    }
}
