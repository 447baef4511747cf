//! Kernel info: the parallel regions that a function may start, and how else it depends on its team.

use surmise_attributor::lattice::Lattice;
use surmise_attributor::queries::Call;
use surmise_attributor::{Attribute, Cx, InformationCache, Stage};
use surmise_ir::analysis::Cycles;
use surmise_ir::{Constant, Func, Value};

use super::calls::{Callee, Role, always_forks, assumes, avoids_openmp, is_collective, parallel};
use super::domain::Fork;
use super::references::References;
use crate::Assumption;

/// What a function may do with OpenMP, itself or through its callees.
#[doc(alias = "AAKernelInfo")]
pub struct Parallelism;

bitflags::bitflags! {
    /// The things that some code may do.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct May: u16 {
        /// Start a region that the module shows.
        const FORK = 1;
        /// Run code that may start others, or tasks.
        const FORK_UNSEEN = 1 << 1;
        /// Do either more than once.
        const FORK_AGAIN = 1 << 2;
        /// Start a region that does either.
        const NEST = 1 << 3;
        /// Do something that one thread cannot do for its team in SPMD mode.
        const NEED_TEAM = 1 << 4;
        /// Wait for other threads.
        const WAIT = 1 << 5;
        /// Run code that may wait.
        const WAIT_UNSEEN = 1 << 6;
        /// Start a region that waits, or runs code that may.
        const WAIT_WITHIN = 1 << 7;
        /// Start a region that nests or has a false `if`. After that the runtime starts no more teams.
        const END_TEAMS = 1 << 8;

        /// Start a region of either kind.
        const ANY_FORK = Self::FORK.bits() | Self::FORK_UNSEEN.bits();
        /// What unknown code may do.
        const UNSEEN = Self::FORK_UNSEEN.bits() | Self::FORK_AGAIN.bits() | Self::NEST.bits()
            | Self::NEED_TEAM.bits() | Self::WAIT_UNSEEN.bits();
    }
}

impl Lattice for May {
    fn best() -> Self {
        Self::empty()
    }

    fn worst() -> Self {
        Self::all()
    }

    fn meet(&self, other: &Self) -> Self {
        *self | *other
    }

    fn join(&self, other: &Self) -> Self {
        *self & *other
    }
}

impl May {
    /// What a call may do.
    pub fn of_call(call: &Call<'_>) -> Self {
        let cx = call.code.cx;
        match Callee::of(call) {
            Callee::Defined(func) => cx.get::<Parallelism>(func),
            Callee::OneOf(funcs) => Self::meet_all(funcs.into_iter().map(|func| cx.get::<Parallelism>(func))),
            Callee::Intrinsic(func) if is_collective(cx.module, func) => Self::NEED_TEAM | Self::WAIT,
            Callee::Intrinsic(_) => Self::empty(),
            Callee::Runtime(Role::Parallel) => {
                let region = Self::of_function(cx, call.site.args[parallel::REGION]);
                let mut may = Self::FORK | Self::NEED_TEAM;
                may.set(Self::NEST, region.intersects(Self::ANY_FORK));
                may.set(Self::WAIT_WITHIN, region.intersects(Self::WAIT | Self::WAIT_UNSEEN | Self::WAIT_WITHIN));
                may.set(Self::END_TEAMS, !always_forks(cx.module, call.site.args) || may.contains(Self::NEST));
                may
            }
            Callee::Runtime(Role::TeamBarrier | Role::Collective) => {
                // A reduction calls the functions that it is given.
                let given = call.site.args.iter().filter(|arg| arg.as_func().is_some());
                given.fold(Self::NEED_TEAM | Self::WAIT, |may, &arg| may | Self::of_function(cx, arg))
            }
            Callee::Runtime(Role::Teamwork) => Self::NEED_TEAM,
            Callee::Runtime(Role::Unknown) => Self::UNSEEN,
            Callee::Runtime(_) => Self::empty(),
            Callee::Opaque => {
                let is_asm = matches!(cx.module.as_constant(call.site.callee), Some(Constant::Asm(_)));
                if !is_asm && avoids_openmp(call) {
                    Self::empty()
                } else if assumes(call, Assumption::NoParallelism) || is_asm && assumes(call, Assumption::NoCallAsm) {
                    Self::NEED_TEAM | Self::WAIT_UNSEEN
                } else {
                    Self::UNSEEN
                }
            }
        }
    }

    /// What the function that a value points to may do.
    pub fn of_function(cx: &Cx<'_>, value: Value) -> Self {
        value.as_func().filter(|&func| cx.is_exact(func)).map_or(Self::UNSEEN, |func| cx.get::<Parallelism>(func))
    }
}

impl Attribute for Parallelism {
    const NAME: &'static str = "parallelism";
    const STAGE: Stage = Stage::Effects;
    type At = Func;
    type Fact = May;

    /// Callers ask only about exact bodies. A kernel has no callers, and its body is the one that its environment is for.
    fn update(cx: &Cx<'_>, func: Func) -> May {
        let Some(code) = cx.body(func) else { return May::UNSEEN };
        let mut all = if cx.entry::<References>()[func].is_runtime { May::UNSEEN } else { May::empty() };
        let (is_worker_code, mut cycles) = (Fork::worker_code(code), None);
        for call in code.live_calls().filter(|call| !is_worker_code(call.inst)) {
            let may = May::of_call(&call);
            if may.intersects(May::ANY_FORK) {
                let cycles = cycles.get_or_insert_with(|| Cycles::new(&code.index.cfg));
                if all.intersects(May::ANY_FORK) || cycles.in_cycle(code.body.block_of(call.inst)) {
                    all |= May::FORK_AGAIN;
                }
            }
            all |= may;
        }
        all
    }

    fn describe(_: &InformationCache<'_>, &may: &May) -> String {
        let regions = match (may.contains(May::FORK_UNSEEN), may.contains(May::FORK)) {
            (true, _) => "may start unknown regions",
            (false, true) if may.contains(May::NEST) => "starts only known regions, which may nest",
            (false, true) => "starts only known regions, which do not nest",
            (false, false) => "starts no region",
        };
        regions.to_owned()
    }

    fn is_about(cache: &InformationCache<'_>, _: Func) -> bool {
        super::is_device(cache)
    }
}
