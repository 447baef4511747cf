//! Operations on constant vectors, lane by lane.

use smallvec::SmallVec;

use super::aggregate::{assemble, member};
use super::fold;
use crate::{Constant, Flags, Module, Op, Type, Value};

/// The longest vector that is folded.
const MOST_LANES: u32 = 64;

/// The result of an operation that gives a vector of type `ty`.
pub(super) fn lanewise(module: &Module, op: &Op, flags: Flags, ty: Type, operands: &[Value]) -> Option<Value> {
    let (count, false) = module.lanes(ty).filter(|&(count, _)| count <= MOST_LANES)? else { return None };
    let (scalar, lanes_of) = (module.scalar_type(ty), |vector| module.lanes(module.constant_type(vector)));
    let lane = |lane: u64| match (*op, operands) {
        (Op::InsertElement, &[vector, value, place]) => match module.as_unsigned(place)? {
            place if place >= count.into() => Some(module.poison(scalar)),
            place if place == lane.into() => Some(value),
            _ => member(module, vector, lane),
        },
        (Op::ShuffleVector, &[left, right, mask]) => match *module.as_constant(member(module, mask, lane)?)? {
            Constant::Int(_, pick) => match (pick as u64).checked_sub(lanes_of(left)?.0.into()) {
                Some(pick) => member(module, right, pick),
                None => member(module, left, pick as u64),
            },
            _ => Some(module.poison(scalar)),
        },
        _ => {
            let of = |&vector: &Value| member(module, vector, lane);
            let has_same_lanes = operands.iter().all(|&vector| lanes_of(vector) == Some((count, false)));
            let scalars: SmallVec<[Value; 3]> =
                has_same_lanes.then(|| operands.iter().map(of).collect::<Option<_>>())??;
            fold(module, op, flags, scalar, &scalars)
        }
    };
    Some(assemble(module, ty, (0..count.into()).map(lane).collect::<Option<_>>()?))
}
