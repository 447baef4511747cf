//! Where the lanes of a vector come from.

use smallvec::SmallVec;

use crate::analysis::fold::member;
use crate::{Body, Constant, Inst, Module, Op, Value};

/// How many lanes are told apart, and through how many instructions each is followed.
const MOST_LANES: u32 = 16;

/// The scalars and vectors that an `extractelement`, `insertelement` or `shufflevector` takes its numbers from.
pub(super) fn sources(module: &Module, body: &Body, inst: Inst) -> SmallVec<[Value; 4]> {
    let operands = body.operands(inst);
    let lanes = module.lanes(body[inst].ty).filter(|&(count, scalable)| count <= MOST_LANES && !scalable);
    let traced: Option<SmallVec<[Option<Value>; 4]>> = match body[inst].op {
        Op::ExtractElement => {
            let lane = module.as_unsigned(operands[1]).and_then(|lane| lane.try_into().ok());
            lane.map(|lane| [source(module, body, operands[0], lane)].into_iter().collect())
        }
        _ => lanes.map(|(count, _)| (0..count).map(|lane| source(module, body, inst.into(), lane)).collect()),
    };
    let Some(traced) = traced.filter(|traced| !traced.contains(&Some(inst.into()))) else {
        return operands[..if body[inst].op == Op::ExtractElement { 1 } else { 2 }].into();
    };
    let mut sources = SmallVec::new();
    for source in traced.into_iter().flatten() {
        if !sources.contains(&source) {
            sources.push(source);
        }
    }
    sources
}

/// The value that holds a lane's number, unless the lane is poison.
fn source(module: &Module, body: &Body, mut vector: Value, mut lane: u32) -> Option<Value> {
    for _ in 0..MOST_LANES {
        let Some((count, false)) = module.lanes(module.type_of(body, vector)) else { break };
        if lane >= count {
            return None;
        }
        let Value::Inst(inst) = vector else { return member(module, vector, lane.into()).or(Some(vector)) };
        match (body[inst].op, body.operands(inst)) {
            (Op::InsertElement, &[rest, number, place]) => match module.as_unsigned(place) {
                Some(place) if place == lane.into() => return Some(number),
                Some(_) => vector = rest,
                None => break,
            },
            (Op::ShuffleVector, &[left, right, mask]) => {
                let Some(pick) = member(module, mask, lane.into()) else { break };
                let Some(&Constant::Int(_, pick)) = module.as_constant(pick) else { return None };
                let (width, _) = module.lanes(module.type_of(body, left))?;
                (vector, lane) = (pick as u32).checked_sub(width).map_or((left, pick as u32), |lane| (right, lane));
            }
            _ => break,
        }
    }
    Some(vector)
}
