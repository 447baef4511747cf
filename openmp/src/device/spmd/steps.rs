//! What becomes of each instruction of a kernel's sequential part when all threads of a team run it.
//!
//! Each thread has its own stack, and keeps its copy of every slot up to date. All other memory is the team's: one
//! thread writes it, and any may read it. So all threads compute the same values and take the same branches.

use rustc_hash::FxHashSet;
use surmise_attributor::lattice::{Flat, Lattice};
use surmise_attributor::queries::{Call, Code};
use surmise_attributor::{Attribute, Cause, Cx, InformationCache, Key, Stage, Subject, ordered_lattice};
use surmise_ipo::is_copyable;
use surmise_ir::{Attr, Func, Inst, Intrinsic, ModRef, Op, Slot, Tail, Type, Value};

use super::private::PrivateCopy;
use crate::device::calls::{
    Callee, Role, always_forks, assumes, is_collective, parallel, stated_access, stated_elsewhere, tells_threads_apart,
};
use crate::device::domain::{Domain, Fork};
use crate::device::parallelism::May;
use crate::device::references::References;
use crate::device::sharing::{Derived, Handling};
use crate::{Assumption, OpenMp};

/// A function is told apart by any of its first parameters, and by a few others. That bounds its copies.
const FIRST_PARAMS: u32 = 8;
const MAX_LATER_PARAMS: u32 = 2;

/// A function, with the parameters that point into the stack of the calling thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Frame {
    pub func: Func,
    private_params: u64,
}

impl Frame {
    /// Whether a parameter is known to point into the stack.
    pub fn is_private(self, param: u32) -> bool {
        self.private_params.checked_shr(param).is_some_and(|rest| rest & 1 == 1)
    }
}

impl From<Func> for Frame {
    fn from(func: Func) -> Self {
        Self { func, private_params: 0 }
    }
}

impl Key for Frame {
    fn subject(self, _: &InformationCache<'_>) -> Subject {
        Subject::Func(self.func)
    }
}

/// What becomes of one instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Step {
    /// Every thread runs it, and it touches no memory of the team.
    #[default]
    Private,
    /// It reads the team's memory and does nothing else, so it is run by the threads that need its result.
    Load,
    /// Every thread runs it, and it reads the team's memory.
    Read,
    /// One thread runs it.
    Guard,
    /// A parallel region, which has a barrier at each end.
    Region,
    /// One that the runtime may run with no team and no barriers.
    SerialRegion,
    /// Every thread calls a copy of the function, whose instructions are treated in turn.
    Enter(Frame),
    /// It keeps the kernel generic, because it does this.
    Blocked(&'static str),
}

const UNSEEN: Step = Step::Blocked(
    "calls code that may use OpenMP; if it does not, mark it `[[omp::assume(\"omp_no_openmp\")]]`, or `[[omp::assume(\"ompx_spmd_amenable\")]]` if every thread may run it",
);
const LENDS_STACK: Step = Step::Blocked("lets a call that only one thread may make write to a stack slot");
const MIXED: Step = Step::Blocked("writes through a pointer that may or may not point into the stack");
const COLLECTIVE: Step = Step::Blocked("depends on the mode, or on which threads take part");

/// Tells the steps of one frame.
pub struct Steps<'a> {
    pub code: Code<'a>,
    /// The globalized variables of which each thread gets a copy.
    pub copies: FxHashSet<Inst>,
    private: Derived,
}

impl<'a> Steps<'a> {
    pub fn new(cx: &'a Cx<'a>, frame: Frame) -> Self {
        let code = cx.body(frame.func).expect("a frame has a body");
        let copies = PrivateCopy::all(&code);
        let params = (0..code.body.arg_types().len() as u32).filter(|&index| frame.is_private(index)).map(Value::Arg);
        let roots = own_slots(&code).chain(params).chain(copies.iter().map(|&alloc| alloc.into()));
        Self { code, private: Derived::from(&code, roots), copies: copies.into_iter().collect() }
    }

    /// Each instruction that may touch memory, with its step.
    pub fn all(&self) -> impl Iterator<Item = (Inst, Step)> {
        let code = self.code;
        let kernel = code.cx.entry::<OpenMp>().kernel(code.func);
        let fork = kernel.and_then(|kernel| Some((kernel.init, Fork::of(&code, kernel)?)));
        code.live(&code.index.calls).chain(code.live(&code.index.accesses)).map(move |inst| match fork {
            Some((_, fork)) if fork.is_worker_code(&code, inst) => (inst, Step::Private),
            Some((init, fork)) if !fork.is_user_code(&code, inst) => match self.step(inst) {
                Step::Load if code.index.precedes(code.body, inst, init) => (inst, Step::Private),
                Step::Private => (inst, Step::Private),
                _ => (inst, Step::Blocked("has an effect outside the code that the runtime starts")),
            },
            _ => (inst, self.step(inst)),
        })
    }

    fn is_private(&self, pointer: Value) -> bool {
        self.private.owns(pointer)
    }

    /// Whether reading through a pointer can race with no write of the team.
    fn is_quiet(&self, pointer: Value) -> bool {
        self.private.owns_or_is_constant(&self.code, pointer)
    }

    fn step(&self, inst: Inst) -> Step {
        if let Some(call) = self.code.call(inst) {
            let can_guard = matches!(self.code.body[inst].op, Op::Call(it) if it.tail != Some(Tail::Must))
                && self.code.body[inst].ty != Type::TOKEN;
            return match self.call(&call) {
                Step::Guard if !can_guard => Step::Blocked("makes a call that cannot be guarded"),
                Step::Load if !can_guard => Step::Read,
                step => step,
            };
        }
        let Some(access) = self.code.access(inst) else {
            let is_fence = matches!(self.code.body[inst].op, Op::Fence { .. });
            return if is_fence { Step::Guard } else { Step::Blocked("reads variadic arguments") };
        };
        let is_load = access.is_plain() && access.kind == ModRef::READ;
        match access.pointer {
            pointer if self.is_private(pointer) || is_load && self.is_quiet(pointer) => Step::Private,
            _ if is_load => Step::Load,
            pointer if self.private.mixed.contains(&pointer) => MIXED,
            _ => Step::Guard,
        }
    }

    fn call(&self, call: &Call<'_>) -> Step {
        let (cx, args) = (self.code.cx, call.site.args);
        let pointers = || (0..).zip(args.iter().copied()).filter(|&(_, arg)| cx.module.is_ptr(self.code.ty(arg)));
        let is_written = |index| !Handling::passed(call, index).is_unwritten;
        let stack = || pointers().filter(|(_, arg)| self.private.all.contains(arg));
        let writes_stack = || stack().any(|(index, _)| is_written(index));
        let is_mixed = || stack().any(|(index, arg)| !self.is_private(arg) && is_written(index));
        let guard = || if writes_stack() { LENDS_STACK } else { Step::Guard };
        match Callee::of(call) {
            Callee::Runtime(Role::Parallel) => self.region(call),
            Callee::Runtime(Role::Alloc) if self.copies.contains(&call.inst) => Step::Private,
            Callee::Runtime(Role::Free) if self.is_private(args[0]) => Step::Private,
            Callee::Runtime(Role::Alloc | Role::Free | Role::Once) => guard(),
            Callee::Runtime(Role::Bracket | Role::Uniform | Role::TeamBarrier) => Step::Private,
            Callee::Runtime(Role::Bounds) if args[3..7].iter().all(|&arg| self.is_private(arg)) => Step::Private,
            Callee::Runtime(Role::Bounds) => guard(),
            Callee::Runtime(_) => COLLECTIVE,
            Callee::Intrinsic(func) if is_collective(cx.module, func) => COLLECTIVE,
            Callee::Intrinsic(func) if tells_threads_apart(cx.module, func) => guard(),
            Callee::Intrinsic(_) if is_hint(call) => Step::Private,
            _ if is_mixed() => MIXED,
            Callee::Defined(func) => {
                let told =
                    stack().filter(|&(index, arg)| self.is_private(arg) && (index < FIRST_PARAMS || is_written(index)));
                let Some(private_params) = told
                    .into_iter()
                    .try_fold(0, |all, (index, _)| Some(all | 1u64.checked_shl(index)?))
                    .filter(|all: &u64| (all >> FIRST_PARAMS).count_ones() <= MAX_LATER_PARAMS)
                else {
                    return Step::Blocked("passes too many stack slots to one call");
                };
                let frame = Frame { func, private_params };
                // The call itself reads what it passes by value.
                let reads = pointers().any(|(index, arg)| call.copies(index) && !self.is_quiet(arg));
                let footprint = if May::of_call(call).is_empty() { Some(cx.get::<Footprint>(frame)) } else { None };
                match footprint {
                    Some(Touches::Nothing) if !reads => Step::Private,
                    Some(Touches::Nothing | Touches::Reads) if writes_stack() => Step::Read,
                    Some(Touches::Nothing | Touches::Reads) => Step::Load,
                    Some(Touches::Writes) if !writes_stack() => Step::Guard,
                    _ if reads => {
                        Step::Blocked("passes shared memory by value to a function that all threads must run")
                    }
                    _ => Step::Enter(frame),
                }
            }
            Callee::Opaque if assumes(call, Assumption::SpmdAmenable) => Step::Read,
            Callee::OneOf(_) | Callee::Opaque if !May::of_call(call).is_empty() => UNSEEN,
            Callee::OneOf(_) => guard(),
            Callee::Intrinsic(_) | Callee::Opaque => {
                let shared = pointers().filter(|&(_, arg)| !self.is_quiet(arg));
                let access = shared.fold(stated_elsewhere(call), |all, (index, _)| all | stated_access(call, index));
                if access.contains(ModRef::WRITE) || call.is_volatile() {
                    guard()
                } else if access.is_empty() {
                    Step::Private
                } else if writes_stack() {
                    Step::Read
                } else {
                    Step::Load
                }
            }
        }
    }

    /// In SPMD mode a barrier waits for the whole block, so a region that has one must be run by the whole block.
    fn region(&self, call: &Call<'_>) -> Step {
        let (module, args) = (self.code.module, call.site.args);
        let region = May::of_function(self.code.cx, args[parallel::REGION]);
        let takes_block = module.as_signed(args[parallel::THREADS]).is_some_and(|asked| {
            let limit = Domain::at(&self.code, call.inst).threads;
            asked == -1 || matches!(limit, Flat::One([_, most]) if most > 0 && asked >= most.into())
        });
        let forks = always_forks(module, args);
        if region.contains(May::WAIT_WITHIN) {
            Step::Blocked("starts a region that has a barrier in a nested one")
        } else if region.intersects(May::WAIT | May::WAIT_UNSEEN) && !(takes_block && forks) {
            Step::Blocked("starts a region that may have a barrier, with an `if` or `num_threads` clause")
        } else if !args[parallel::REGION].as_func().is_some_and(|func| is_outlined(self.code.cx, func)) {
            Step::Blocked("starts a region that is not known")
        } else if forks {
            Step::Region
        } else {
            Step::SerialRegion
        }
    }
}

fn is_outlined(cx: &Cx<'_>, func: Func) -> bool {
    let signature = cx.module.signature_of(func);
    cx.is_exact(func) && signature.ret == Type::VOID && !signature.variadic
}

fn is_hint(call: &Call<'_>) -> bool {
    let name = call.callee.map_or(&[][..], |func| call.code.module.name(func));
    call.intrinsic() == Some(Intrinsic::Assume) || name == b"llvm.experimental.noalias.scope.decl"
}

/// The slots of a frame, with the parameters that are passed by value.
fn own_slots<'a>(code: &Code<'a>) -> impl Iterator<Item = Value> + use<'a> {
    let (module, func) = (code.module, code.func);
    let params = 0..code.body.arg_types().len() as u32;
    let by_value = params.filter(move |&index| module.func_attrs(func, Slot::Param(index)).has(Attr::ByVal));
    code.index.slots.iter().map(|&slot| slot.into()).chain(by_value.map(Value::Arg))
}

/// What a frame does to the team's memory.
struct Footprint;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Touches {
    Nothing,
    Reads,
    Writes,
}
ordered_lattice!(Touches: Touches::Nothing, Touches::Writes);

impl Attribute for Footprint {
    const NAME: &'static str = "team-footprint";
    const STAGE: Stage = Stage::Values;
    type At = Frame;
    type Fact = Touches;

    fn update(cx: &Cx<'_>, frame: Frame) -> Touches {
        Touches::meet_all(Steps::new(cx, frame).all().map(|(_, step)| match step {
            Step::Private => Touches::Nothing,
            Step::Load | Step::Read => Touches::Reads,
            _ => Touches::Writes,
        }))
    }
}

/// All threads of a team can run a frame in the place of one.
pub struct Replicable;

impl Replicable {
    /// What stands in the way within the frame itself.
    pub fn obstacle(steps: &Steps<'_>) -> Option<(Inst, &'static str)> {
        let (code, cx) = (&steps.code, steps.code.cx);
        let start = code.body.first_inst(code.body.entry())?;
        if cx.entry::<References>()[code.func].is_runtime {
            return Some((start, "has part of the runtime inlined"));
        }
        if cx.entry::<OpenMp>().kernel(code.func).is_none() && !is_copyable(cx, code.func) {
            return Some((start, "cannot be copied"));
        }
        let blocked =
            steps.all().find_map(|(inst, step)| if let Step::Blocked(why) = step { Some((inst, why)) } else { None });
        // Any pointer that is not seen to come from a slot is taken to point to the team's memory.
        let leak = || own_slots(code).find_map(|slot| Handling::with_leak(code, slot).1);
        blocked.or_else(|| Some((leak()?, "lets the address of a stack slot escape")))
    }
}

impl Attribute for Replicable {
    const NAME: &'static str = "replicable";
    const FAMILY: &'static str = "spmd";
    type At = Frame;
    type Fact = bool;

    fn update(cx: &Cx<'_>, frame: Frame) -> bool {
        let steps = Steps::new(cx, frame);
        if let Some((inst, why)) = Self::obstacle(&steps) {
            cx.blame(|| Cause::Instruction(frame.func, inst, why.to_owned()));
            return false;
        }
        steps.all().all(|(_, step)| if let Step::Enter(callee) = step { cx.get::<Self>(callee) } else { true })
    }
}
