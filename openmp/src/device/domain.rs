//! Execution domains: which threads run a function, how deep in parallel regions, and in what kind of kernel.

use surmise_attributor::lattice::{Flat, Lattice};
use surmise_attributor::queries::Code;
use surmise_attributor::{Attribute, Cause, Cx, InformationCache, Stage, product_lattice};
use surmise_ir::{Block, Func, Inst, IntPredicate, Op};

use super::references::{Reference, References, Way};
use crate::{Kernel, Mode, OpenMp};

/// What holds of every run of a function, because it holds at each instruction that runs it.
#[doc(alias = "AAExecutionDomain")]
pub struct ExecutionDomain;

/// The circumstances in which some code runs.
#[derive(Clone, Debug, PartialEq)]
pub struct Domain {
    /// How many parallel regions enclose it.
    pub level: Flat<u8>,
    /// Whether the kernel is in SPMD mode.
    pub is_spmd: Flat<bool>,
    /// The kernel's bounds on the threads of a team.
    pub threads: Flat<[i32; 2]>,
    /// Its bounds on the teams.
    pub teams: Flat<[i32; 2]>,
    /// Whether a region that the code starts gets its operands from the thread that runs it, and wakes no workers.
    pub wakes_no_workers: bool,
    /// Whether all paths to it from a kernel are calls and regions that the module shows.
    pub is_traced: bool,
}
product_lattice!(Domain { level, is_spmd, threads, teams, wakes_no_workers, is_traced });

impl Domain {
    /// Whether only the initial thread of each team runs the code.
    pub fn is_initial_thread(&self) -> bool {
        self.level == Flat::One(0) && self.is_spmd == Flat::One(false)
    }

    fn within_region(self) -> Self {
        let level = match self.level {
            Flat::One(level) => level.checked_add(1).map_or(Flat::Many, Flat::One),
            other => other,
        };
        Self { level, wakes_no_workers: true, ..self }
    }

    /// The domain of one instruction.
    pub fn at(code: &Code<'_>, inst: Inst) -> Self {
        let cx = code.cx;
        let Some(kernel) = cx.entry::<OpenMp>().kernel(code.func) else { return cx.get::<ExecutionDomain>(code.func) };
        let references = cx.entry::<References>();
        if references[code.func].is_runtime || !references.is_only_launched(kernel) {
            return Self::worst();
        }
        let is_spmd = kernel.environment.mode != Mode::Generic;
        let sequential = Self {
            level: Flat::One(0),
            is_spmd: Flat::One(is_spmd),
            threads: Flat::One(kernel.environment.threads),
            teams: Flat::One(kernel.environment.teams),
            wakes_no_workers: is_spmd,
            is_traced: true,
        };
        match Fork::of(code, kernel) {
            Some(fork) if fork.is_user_code(code, inst) => sequential,
            Some(fork) if fork.is_worker_code(code, inst) => sequential.within_region(),
            _ if !code.index.precedes(code.body, kernel.init, inst) => Self::worst(),
            _ if is_spmd => sequential,
            _ => Self { level: Flat::Many, is_traced: false, ..sequential },
        }
    }
}

impl Attribute for ExecutionDomain {
    const NAME: &'static str = "execution-domain";
    const STAGE: Stage = Stage::Effects;
    type At = Func;
    type Fact = Domain;

    fn update(cx: &Cx<'_>, func: Func) -> Domain {
        let node = &cx.entry::<References>()[func];
        if node.escapes || node.is_runtime {
            cx.blame(|| Cause::UnknownCallers(func));
            return Domain::worst();
        }
        Domain::meet_all(node.references.iter().map(|&Reference { caller, inst, way }| {
            let code = cx.body(caller).expect("a reference stands in a body");
            match way {
                _ if !code.is_live(inst) => Domain::best(),
                Way::Call => Domain::at(&code, inst),
                Way::Region | Way::Wrapper => Domain::at(&code, inst).within_region(),
            }
        }))
    }

    fn describe(_: &InformationCache<'_>, domain: &Domain) -> String {
        let mode = match domain.is_spmd {
            Flat::One(true) => " of SPMD kernels",
            Flat::One(false) => " of generic kernels",
            _ => "",
        };
        match domain.level {
            Flat::None => "never run".to_owned(),
            Flat::One(level) => format!("run at level {level}{mode}"),
            Flat::Many => format!("run at any level{mode}"),
        }
    }

    fn is_about(cache: &InformationCache<'_>, func: Func) -> bool {
        super::is_device(cache) && cache.entry::<OpenMp>().kernel(func).is_none()
    }
}

/// The branch on the result of `__kmpc_target_init`, which parts the threads that run the user's code from the others.
#[derive(Clone, Copy, Debug)]
pub struct Fork {
    /// The branch.
    pub branch: Inst,
    /// Where the user's code starts. Nothing else leads there.
    pub user: Block,
    /// Where the other threads go.
    pub others: Block,
}

impl Fork {
    /// The fork of a kernel, if it has the usual form.
    pub fn of(code: &Code<'_>, kernel: &Kernel) -> Option<Self> {
        let (body, uses) = (code.body, &code.index.uses);
        let tests = uses.of(kernel.init.into()).iter().map(|at| at.inst);
        let is_minus_one = |test| body.operands(test).get(1).and_then(|&it| code.module.as_signed(it)) == Some(-1);
        let branches = tests.filter(|&test| is_minus_one(test)).flat_map(|test| {
            uses.of(test.into()).iter().filter(|at| body[at.inst].op == Op::CondBr).map(move |at| (test, at.inst))
        });
        let forks = branches.filter_map(|(test, branch)| {
            let (then, otherwise) = (body.operands(branch)[1].as_block()?, body.operands(branch)[2].as_block()?);
            match body[test].op {
                Op::ICmp(IntPredicate::Eq) => Some(Self { branch, user: then, others: otherwise }),
                Op::ICmp(IntPredicate::Ne) => Some(Self { branch, user: otherwise, others: then }),
                _ => None,
            }
        });
        forks.into_iter().find(|fork| code.index.cfg.preds(fork.user).len() == 1)
    }

    /// Whether only the threads that run the user's code reach an instruction.
    pub fn is_user_code(self, code: &Code<'_>, inst: Inst) -> bool {
        code.index.dominators().dominates(self.user, code.body.block_of(inst))
    }

    /// Whether only the other threads reach it.
    pub fn is_worker_code(self, code: &Code<'_>, inst: Inst) -> bool {
        code.index.cfg.preds(self.others).len() == 1
            && code.index.dominators().dominates(self.others, code.body.block_of(inst))
    }

    /// The test for instructions that only the workers of a kernel reach, which no other function has.
    pub fn worker_code<'a>(code: Code<'a>) -> impl Fn(Inst) -> bool + 'a {
        let fork = code.cx.entry::<OpenMp>().kernel(code.func).and_then(|kernel| Self::of(&code, kernel));
        move |inst| fork.is_some_and(|fork| fork.is_worker_code(&code, inst))
    }
}
