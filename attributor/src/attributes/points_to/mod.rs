//! The functions that an indirect call may run, found by following its pointer back to where it was made.
//!
//! The trail leads through phis, selects, parameters, results and memory. It takes no account of order or of
//! instances: a load may get whatever is ever stored where it reads.

mod memory;
mod referents;
mod spread;

use memory::Read;
use referents::Referent;
pub use referents::{Callees, Referents};
use spread::Spread;
use surmise_ir::{Inst, Op, Slot, Value};

use super::Object;
use crate::lattice::Lattice;
use crate::queries::{Call, Code, Offset, is_passed_in_memory};
use crate::{Arg, Attribute, Cx, Key, Position};

/// What a pointer on the way to a callee may point to. [`Call::referents`] is the way to read it.
#[doc(alias = "AAIndirectCallInfo", alias = "AACallEdges")]
pub struct PointsTo;

/// What a pointer is followed for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// It is called.
    Callee,
    /// A pointer on the way to a callee is loaded through it. Only a complete answer helps.
    Address,
}

/// Where a pointer comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// A parameter, a result or an instruction.
    Value(Position),
    /// Memory.
    Memory(Read),
}

impl Key for (Origin, Role) {}

impl Attribute for PointsTo {
    const NAME: &'static str = "points-to";
    // A table stands for its entries, and the lattice does not see that it covers each of them.
    const IS_MONOTONE: bool = false;
    type At = (Origin, Role);
    type Fact = Referents;

    fn update(cx: &Cx<'_>, (origin, role): Self::At) -> Referents {
        let found = match origin {
            Origin::Memory(read) => Some(read.referents(cx, role)),
            Origin::Value(Position::Arg(arg)) => of_param(cx, arg, role),
            Origin::Value(Position::Return(func)) => cx
                .exact_body(func)
                .map(|code| Referents::meet_all(code.live_results().map(|(_, value)| code.referents(value, role)))),
            Origin::Value(Position::Inst(func, inst)) => cx.body(func).and_then(|code| of_inst(&code, inst, role)),
        };
        found.unwrap_or(Referents::unknown(role))
    }
}

impl Call<'_> {
    /// What the called pointer may point to, whatever `!callees` says.
    pub fn referents(&self) -> Referents {
        self.code.referents(self.site.callee, Role::Callee)
    }
}

impl Code<'_> {
    fn referents(&self, pointer: Value, role: Role) -> Referents {
        let position = match pointer {
            Value::Arg(index) => Arg { func: self.func, index }.into(),
            Value::Inst(inst) => Position::Inst(self.func, inst),
            _ => return Referents::of_constant(self.module, pointer, role),
        };
        self.cx.get::<PointsTo>((Origin::Value(position), role))
    }
}

fn of_param(cx: &Cx<'_>, arg: Arg, role: Role) -> Option<Referents> {
    let is_followed = cx.is_exact(arg.func)
        && !cx.has_unknown_uses(arg.func)
        && !is_passed_in_memory(cx.module.func_attrs(arg.func, Slot::Param(arg.index)));
    is_followed.then(|| cx.meet_passed(arg, |passed| passed.call.code.referents(passed.value, role)))
}

fn of_inst(code: &Code<'_>, inst: Inst, role: Role) -> Option<Referents> {
    let (operands, of) = (code.body.operands(inst), |value| code.referents(value, role));
    Some(match (code.body[inst].op, role) {
        (Op::Phi, _) => Referents::meet_all(code.live_incoming(inst).map(|(value, _)| of(value))),
        (Op::Select, _) => Referents::meet_all(operands[1..].iter().copied().map(of)),
        (Op::Load(_), _) => {
            let load = code.access(inst).filter(|load| !load.is_volatile)?;
            code.read_pointer(load.pointer, Spread::at(0), load.access.align, load.ty, role)
        }
        (Op::Alloca { .. }, Role::Address) => {
            Referents::one(Referent::Data(Object::Slot(code.func, inst), Spread::at(0)))
        }
        (Op::Gep(_), Role::Address) => {
            let (step, bases) = (Offset::of(code.module, code.body, inst)?, of(operands[0]));
            Referents::meet_all(bases.complete()?.iter().map(|&base| match base {
                Referent::Data(object, spread) => Referents::one(Referent::Data(object, spread.after(step))),
                _ if step.in_bounds && !code.null_is_valid(operands[0]) => Referents::one(base),
                _ => Referents::worst(),
            }))
        }
        _ => code.cx.get::<PointsTo>((Origin::Value(Position::Return(code.call(inst)?.callee?)), role)),
    })
}
