//! Variables that the sequential part fills and parallel regions only read. In SPMD mode each thread can fill a copy.

use rustc_hash::FxHashSet;
use surmise_attributor::queries::{Code, Offset};
use surmise_attributor::{Attribute, Cx, Position, Stage, Summary};
use surmise_ir::{Func, Inst, ModRef, Op, Value};

use crate::device::calls::{Callee, Role};
use crate::device::deglobalize::has_own_frame;
use crate::device::globalized::Globalized;
use crate::device::references::walk;
use crate::device::sharing::{Derived, Handling};

/// A larger copy would cost each thread more registers or scratch memory than the guard costs the team.
const MAX_BYTES: u64 = 64;
/// How many instructions are searched for where a stored value comes from.
const MAX_SEARCH: usize = 32;

/// Every thread is to have its own copy of a globalized variable.
pub struct PrivateCopy;

impl PrivateCopy {
    /// The variables of a function that get one.
    pub fn all(code: &Code<'_>) -> Vec<Inst> {
        let small = code.cx.summary::<Locals>(code.func).small.iter().copied();
        small.filter(|&alloc| code.cx.get::<Self>(Position::Inst(code.func, alloc))).collect()
    }
}

impl Attribute for PrivateCopy {
    const NAME: &'static str = "private-copy";
    const STAGE: Stage = Stage::Summaries;
    type At = Position;
    type Fact = bool;

    fn update(cx: &Cx<'_>, at: Position) -> bool {
        let (Some(code), Some(variable)) = (cx.body(at.func()), at.value()) else { return false };
        let (handling, locals) = (Handling::of(&code, variable), cx.summary::<Locals>(code.func));
        // Where there is a guard anyway, a value that only its thread needs to know costs no barrier.
        let is_better_shared = || locals.has_guard && holds_team_data(&code, locals, variable);
        handling.is_tracked
            && !handling.stays_outside_regions
            && handling.is_unwritten_in_regions
            && handling.has_repeatable_writes
            && !is_better_shared()
    }
}

/// The slots and globalized variables of a function.
struct Locals {
    /// The globalized ones that are small enough to copy.
    small: Vec<Inst>,
    /// The pointers into any of them.
    pointers: FxHashSet<Value>,
    /// Whether the function writes other memory.
    has_guard: bool,
}

impl Summary for Locals {
    const NAME: &'static str = "locals";
    const STAGE: Stage = Stage::Summaries;
    type At = Func;
    type Value = Self;

    fn compute(cx: &Cx<'_>, func: Func) -> Self {
        let code = cx.body(func).expect("a frame has a body");
        let variables = if has_own_frame(&code) { Globalized::all(&code) } else { Vec::new() };
        let small = variables.iter().filter(|it| it.bytes.is_ok_and(|bytes| bytes <= MAX_BYTES)).map(|it| it.alloc);
        let roots = variables.iter().map(|it| it.alloc).chain(code.index.slots.iter().copied());
        let pointers = Derived::from(&code, roots.map(Value::from)).all;
        let mut accesses = code.live(&code.index.accesses).filter_map(|inst| code.access(inst));
        let has_guard = accesses.any(|it| it.kind.contains(ModRef::WRITE) && !pointers.contains(&it.pointer));
        Self { small: small.collect(), pointers, has_guard }
    }
}

/// Whether a value that is stored in a variable comes from the team's memory or from a call.
fn holds_team_data(code: &Code<'_>, locals: &Locals, variable: Value) -> bool {
    let body = code.body;
    let uses = Derived::from(code, [variable]).all.into_iter().flat_map(|pointer| code.live_uses(pointer));
    let stores = uses.filter(|at| matches!(body[at.inst].op, Op::Store(_)) && at.index == 1);
    stores.into_iter().any(|store| {
        let (mut found, mut budget) = (false, MAX_SEARCH);
        walk(body.operands(store.inst)[0].as_inst(), |inst, next| {
            if let Some(access) = code.access(inst) {
                // The thread ids of an outlined function lie in its caller's frame.
                let is_id = matches!(Offset::strip(code.module, body, access.pointer).0, Value::Arg(0));
                found |= !locals.pointers.contains(&access.pointer) && !is_id;
            } else if let Some(call) = code.call(inst) {
                found |= !matches!(Callee::of(&call), Callee::Runtime(Role::Uniform) | Callee::Intrinsic(_));
            } else if budget > 0 {
                budget -= 1;
                next.extend(body.operands(inst).iter().take(MAX_SEARCH).filter_map(|operand| operand.as_inst()));
            }
        });
        found
    })
}
