//! What a call is, as far as GPU code cares.

use rustc_hash::FxHashSet;
use surmise_attributor::cache::CalleeSet;
use surmise_attributor::queries::Call;
use surmise_ir::{Attr, Capture, Func, Location, MemoryEffects, ModRef, Module, Op, Slot, Value};

use crate::{Assumption, OpenMp, Runtime};

/// The operands of `__kmpc_parallel_60`, and of its forerunner.
pub mod parallel {
    /// The `if` clause.
    pub const CONDITION: usize = 2;
    /// The `num_threads` clause, or -1.
    pub const THREADS: usize = 3;
    /// The outlined region.
    pub const REGION: usize = 5;
    /// What the workers of a generic kernel call to run it.
    pub const WRAPPER: usize = 6;
    /// The array of what the region is passed.
    pub const CAPTURES: usize = 7;
    /// The region's parameters before those: pointers to two thread ids.
    pub const IDS: u32 = 2;
}

/// How many values may lead to the callee of an indirect call.
const MAX_CHOICES: usize = 16;

/// Functions of the C library that a GPU has. They use no OpenMP.
const LIBRARY: [&str; 4] = ["malloc", "calloc", "free", "abort"];
/// Those that also only read their operands.
const PRINTERS: [&str; 5] = ["printf", "vprintf", "__llvm_omp_vprintf", "puts", "__assert_fail"];

/// The part that a runtime function plays in a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It starts or ends the kernel.
    Bracket,
    /// It runs a parallel region.
    Parallel,
    /// It makes a variable that other threads can reach.
    Alloc,
    /// It ends one.
    Free,
    /// Outside parallel regions it gives every thread the same answer, and changes nothing.
    Uniform,
    /// The same, but it writes the answer through its pointers.
    Bounds,
    /// One thread may call it for its team.
    Once,
    /// The barrier of the current team.
    TeamBarrier,
    /// It rests on the mode, or on state of the calling thread.
    Teamwork,
    /// The same, and it waits for other threads.
    Collective,
    /// It may do anything.
    Unknown,
}

impl Role {
    /// The role of a runtime function.
    pub fn of(runtime: Runtime) -> Self {
        use Runtime::*;
        match runtime {
            TargetInit | TargetDeinit => Self::Bracket,
            Parallel51 | Parallel60 => Self::Parallel,
            AllocShared => Self::Alloc,
            FreeShared => Self::Free,
            ForStaticInit4 | ForStaticInit4u | ForStaticInit8 | ForStaticInit8u => Self::Bounds,
            DistributeStaticInit4 | DistributeStaticInit4u | DistributeStaticInit8 | DistributeStaticInit8u => {
                Self::Bounds
            }
            ForStaticFini | DistributeStaticFini | Master | EndMaster | Masked | EndMasked | Single | EndSingle => {
                Self::Uniform
            }
            GetWtime | Flush | Critical | CriticalWithHint | EndCritical | HardwareThreadId => Self::Once,
            Barrier => Self::TeamBarrier,
            DispatchInit4 | DispatchInit4u | DispatchInit8 | DispatchInit8u => Self::Collective,
            DispatchNext4 | DispatchNext4u | DispatchNext8 | DispatchNext8u | DispatchDeinit => Self::Teamwork,
            IsSpmdExecMode | Ordered | EndOrdered | GetSharedVariables | ReductionBuffer => Self::Teamwork,
            WarpActiveThreadMask | Syncwarp | ShuffleInt32 | ShuffleInt64 => Self::Teamwork,
            ParallelReduce | TeamsReduce | CancelBarrier | BarrierSimpleSpmd | BarrierSimpleGeneric => Self::Collective,
            SyncBlock | SyncBlockAcqRel | SyncBlockDivergent => Self::Collective,
            _ if runtime.conduct() == crate::Conduct::Query => Self::Uniform,
            _ => Self::Unknown,
        }
    }
}

/// What a call runs.
pub enum Callee {
    /// A runtime function. Its body is not looked at, so it makes no difference whether the runtime is linked.
    Runtime(Role),
    /// An intrinsic.
    Intrinsic(Func),
    /// A function whose body is sure to be what runs.
    Defined(Func),
    /// One of several such functions.
    OneOf(Vec<Func>),
    /// Code that the module does not show.
    Opaque,
}

impl Callee {
    /// What `call` runs.
    pub fn of(call: &Call<'_>) -> Self {
        let (cx, openmp) = (call.code.cx, call.code.cx.entry::<OpenMp>());
        let is_defined = |func| cx.is_exact(func) && openmp.runtime(func).is_none();
        if let Some((runtime, _)) = openmp.call(cx.module, call.code.body, call.inst) {
            return Self::Runtime(Role::of(runtime));
        }
        match call.callee {
            Some(func) if cx.module.name(func).starts_with(b"llvm.") => Self::Intrinsic(func),
            _ if !call.has_harmless_bundles() => Self::Opaque,
            Some(func) if is_defined(func) => Self::Defined(func),
            Some(_) => Self::Opaque,
            None => choices(call).filter(|all| all.iter().copied().all(is_defined)).map_or(Self::Opaque, Self::OneOf),
        }
    }
}

/// All that an indirect call may call: its `!callees`, or what selects and phis choose from.
pub fn choices(call: &Call<'_>) -> Option<Vec<Func>> {
    let (cx, body) = (call.code.cx, call.code.body);
    if let Some(set) = CalleeSet::of(body, call.inst) {
        return set.members(cx.module).collect();
    }
    let (mut found, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![call.site.callee]);
    while let Some(value) = pending.pop() {
        if seen.len() + pending.len() > MAX_CHOICES {
            return None;
        }
        match value.as_inst().map(|inst| (inst, body[inst].op)) {
            _ if !seen.insert(value) => {}
            Some((inst, Op::Select)) => pending.extend(body.operands(inst)[1..].iter().rev()),
            Some((inst, Op::Phi)) => pending.extend(body.incoming(inst).map(|(value, _)| value)),
            _ => found.push(cx.resolve(&call.site, value)?),
        }
    }
    Some(found)
}

/// Whether a call, its callee or its caller states an assumption.
pub fn assumes(call: &Call<'_>, assumption: Assumption) -> bool {
    let cx = call.code.cx;
    assumption.holds_of(cx, &call.site) || assumption.is_in(cx.module, cx.attrs_of(call.code.func))
}

fn is_among(call: &Call<'_>, names: &[&str]) -> bool {
    call.callee.is_some_and(|func| names.iter().any(|name| call.code.module.name(func) == name.as_bytes()))
}

/// What a call is stated to do to memory.
pub fn stated_memory(call: &Call<'_>) -> MemoryEffects {
    let stated = call.all_attrs(Slot::Function).fold(MemoryEffects::ANY, |effects, attrs| effects & attrs.memory());
    stated | MemoryEffects::everywhere(call.bundle_access())
}

/// What it is stated to do to memory that its operands do not point to.
pub fn stated_elsewhere(call: &Call<'_>) -> ModRef {
    stated_memory(call).with(Location::Arg, ModRef::empty()).anywhere()
}

/// Whether code that the module does not show is sure to leave the OpenMP runtime alone.
pub fn avoids_openmp(call: &Call<'_>) -> bool {
    assumes(call, Assumption::NoOpenMpRoutines) && assumes(call, Assumption::NoOpenMpConstructs)
        || !stated_elsewhere(call).contains(ModRef::WRITE) && call.site.callee.as_func().is_some()
        || is_among(call, &LIBRARY)
        || is_among(call, &PRINTERS)
}

/// What a call is stated to do through one operand.
pub fn stated_access(call: &Call<'_>, index: u32) -> ModRef {
    if call.copies(index) || is_among(call, &PRINTERS) {
        return ModRef::READ;
    }
    let allowed = stated_memory(call).at(Location::Arg);
    call.all_attrs(Slot::Param(index)).fold(allowed, |access, attrs| access & attrs.access())
}

/// Whether a call is stated to keep no copy of an operand that memory could be reached through.
pub fn keeps_no_copy(call: &Call<'_>, index: u32) -> bool {
    let is_harmless = |parts: Capture| !parts.intersects(Capture::READ_PROVENANCE);
    call.copies(index)
        || is_among(call, &PRINTERS)
        || call.all_attrs(Slot::Param(index)).map(|attrs| attrs.captures()).any(|it| is_harmless(it.other | it.ret))
}

/// Whether an intrinsic works on several threads at once.
pub fn is_collective(module: &Module, intrinsic: Func) -> bool {
    module.has_attr(intrinsic, Attr::Convergent)
}

/// Whether an intrinsic that touches no memory may still give each thread its own answer.
pub fn tells_threads_apart(module: &Module, intrinsic: Func) -> bool {
    const PREFIXES: [&str; 6] = [
        "llvm.nvvm.read.ptx.sreg.",
        "llvm.amdgcn.workitem.",
        "llvm.amdgcn.mbcnt.",
        "llvm.amdgcn.wave.",
        "llvm.amdgcn.s.",
        "llvm.threadlocal.",
    ];
    PREFIXES.iter().any(|prefix| module.name(intrinsic).starts_with(prefix.as_bytes()))
}

/// Whether the `if` clause of a parallel call is sure to hold.
pub fn always_forks(module: &Module, args: &[Value]) -> bool {
    module.as_unsigned(args[parallel::CONDITION]).is_some_and(|condition| condition != 0)
}
