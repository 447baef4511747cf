//! Removes barriers and fences that order nothing.
//!
//! A barrier is idle if no thread touches memory that others can reach between the last barrier and it, or between it
//! and the end of its kernel or region. The second rule never leans on a barrier that might go itself.

use surmise_attributor::Cx;
use surmise_attributor::lattice::Flat;
use surmise_attributor::queries::{Call, Code};
use surmise_ipo::{Session, Unsound};
use surmise_ir::{Attr, Block, Func, Inst, Intrinsic, Op, SecondaryMap, Value};

use super::calls::{Callee, Role, always_forks, is_collective, parallel, stated_access, stated_elsewhere};
use super::domain::{Domain, ExecutionDomain};
use super::references::{References, Way};
use super::sharing::Derived;
use super::spmd::ONCE;
use super::{ask, is_linked};
use crate::{Assumption, Kernel, OpenMp, Runtime};

/// The least ordering that makes a barrier publish and take in writes: `__ATOMIC_ACQ_REL`.
const ACQ_REL: u128 = 4;

/// The threads whose accesses need no more ordering, from few to many.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Scope {
    Thread,
    Team,
    Block,
    /// The thread has touched nothing since the kernel began, or touches nothing until it ends.
    #[default]
    Device,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Effect {
    None,
    Access,
    /// It may go if that scope is in order. If it stays, it brings the second in order.
    Barrier(Scope, Scope),
    Fence,
    /// It stays, and starts and ends with a barrier of the block.
    Bracket,
}

struct Function<'a> {
    code: Code<'a>,
    private: Derived,
    /// What is in order when the function starts, and is put in order when it returns.
    edge: Scope,
}

impl<'a> Function<'a> {
    fn new(code: Code<'a>) -> Self {
        let edge = edge_of(code.cx, code.func);
        let ids = (0..parallel::IDS).filter(|_| matches!(edge, Scope::Team | Scope::Block));
        let ids = ids.take(code.body.arg_types().len()).map(Value::Arg);
        let private = Derived::from(&code, code.index.slots.iter().map(|&slot| slot.into()).chain(ids));
        Self { code, private, edge }
    }

    fn is_private(&self, pointer: Value) -> bool {
        self.private.owns_or_is_constant(&self.code, pointer)
    }

    fn effect(&self, inst: Inst) -> Effect {
        if let Some(call) = self.code.call(inst) {
            return barrier(&call).unwrap_or_else(|| self.call(&call));
        }
        match (self.code.body[inst].op, self.code.access(inst)) {
            (_, Some(access)) if access.is_plain() && self.is_private(access.pointer) => Effect::None,
            (_, Some(_)) | (Op::VaArg | Op::Resume, _) => Effect::Access,
            (Op::Fence { .. }, _) => Effect::Fence,
            _ => Effect::None,
        }
    }

    fn call(&self, call: &Call<'_>) -> Effect {
        let (cx, args) = (self.code.cx, call.site.args);
        let mut shared =
            (0..).zip(args).filter(|&(_, &arg)| cx.module.is_ptr(self.code.ty(arg)) && !self.is_private(arg));
        let is_quiet = match Callee::of(call) {
            Callee::Runtime(Role::Parallel) => {
                let domain = Domain::at(&self.code, call.inst);
                return if forks_block(cx, &domain, args) { Effect::Bracket } else { Effect::Access };
            }
            // The state that these read changes only between the runtime's own barriers, which inlining exposes.
            Callee::Runtime(Role::Uniform) => !is_linked(cx),
            Callee::Runtime(Role::Bounds) => !is_linked(cx) && args[3..7].iter().all(|&arg| self.is_private(arg)),
            Callee::Runtime(_) => false,
            Callee::Intrinsic(_) if call.intrinsic() == Some(Intrinsic::Assume) => true,
            Callee::Intrinsic(func) if is_collective(cx.module, func) => false,
            callee => {
                (matches!(callee, Callee::Intrinsic(_)) || call.states(surmise_ir::Slot::Function, Attr::NoSync))
                    && !call.is_volatile()
                    && stated_elsewhere(call).is_empty()
                    && shared.all(|(index, _)| stated_access(call, index).is_empty())
            }
        };
        if is_quiet { Effect::None } else { Effect::Access }
    }

    /// Solves a flow problem in one direction. `step` passes an instruction, and tells whether that is idle.
    fn sweep(&self, is_forward: bool, step: impl Fn(Inst, &mut Scope) -> bool) -> Vec<Inst> {
        let (body, cfg) = (self.code.body, &self.code.index.cfg);
        let pass = |block: Block, ends: &SecondaryMap<Block, Scope>, idle: &mut Vec<Inst>| {
            let inputs = if is_forward { cfg.preds(block) } else { cfg.succs(block) };
            let is_edge = if is_forward { block == body.entry() } else { body[body.terminator(block)].op == Op::Ret };
            let outside = if is_edge { self.edge } else { Scope::Thread };
            let mut scope = inputs.iter().map(|&input| ends[input]).min().unwrap_or(outside);
            let mut insts: Vec<Inst> = body.block_insts(block).collect();
            if !is_forward {
                insts.reverse();
            }
            idle.extend(insts.into_iter().filter(|&inst| step(inst, &mut scope)));
            scope
        };
        let (mut ends, mut idle, mut pending) = (SecondaryMap::new(), Vec::new(), cfg.rpo().to_vec());
        if is_forward {
            pending.reverse();
        }
        while let Some(block) = pending.pop() {
            let scope = pass(block, &ends, &mut Vec::new());
            if scope < ends[block] {
                ends[block] = scope;
                let readers = if is_forward { cfg.succs(block) } else { cfg.preds(block) };
                pending.extend(readers.iter().filter(|&&reader| cfg.is_reachable(reader)));
            }
        }
        cfg.rpo().iter().for_each(|&block| _ = pass(block, &ends, &mut idle));
        idle
    }

    fn idle(&self) -> Vec<Inst> {
        let mut effects = SecondaryMap::with_default(Effect::None);
        self.code.body.insts().for_each(|inst| effects[inst] = self.effect(inst));
        let mut idle = self.sweep(true, |inst, scope| {
            let before = *scope;
            match effects[inst] {
                Effect::Barrier(_, gives) => *scope = before.max(gives),
                Effect::Bracket => *scope = Scope::Block,
                Effect::Fence if before == Scope::Device => {}
                Effect::Access | Effect::Fence => *scope = Scope::Thread,
                Effect::None => {}
            }
            is_idle(effects[inst], before) || self.repeats_fence(inst)
        });
        // Each of those has gone on the word of an earlier barrier, whose work now reaches further.
        idle.iter().for_each(|&inst| effects[inst] = Effect::None);
        idle.extend(self.sweep(false, |inst, scope| {
            let is_idle = is_idle(effects[inst], *scope);
            match effects[inst] {
                Effect::Bracket => *scope = Scope::Block,
                Effect::Access | Effect::Fence if !is_idle => *scope = Scope::Thread,
                _ => {}
            }
            is_idle
        }));
        idle
    }

    fn repeats_fence(&self, inst: Inst) -> bool {
        let body = self.code.body;
        matches!(body[inst].op, Op::Fence { .. })
            && body.prev_inst(inst).is_some_and(|prev| {
                body[prev].op == body[inst].op
                    && [prev, inst].iter().all(|&it| body.metadata.other_attachments(it).next().is_none())
            })
    }
}

fn is_idle(effect: Effect, in_order: Scope) -> bool {
    match effect {
        Effect::Barrier(needs, _) => in_order >= needs,
        Effect::Fence => in_order == Scope::Device,
        _ => false,
    }
}

/// Whether a parallel call has barriers of the whole block at its ends.
fn forks_block(cx: &Cx<'_>, domain: &Domain, args: &[Value]) -> bool {
    let region = args[parallel::REGION].as_func();
    // Such a region is there for the runtime that gives each thread a team of its own.
    let may_be_serial = region.is_none_or(|region| cx.module.name(region).ends_with(ONCE));
    (&domain.level, &domain.is_spmd) == (&Flat::One(0), &Flat::One(true))
        && always_forks(cx.module, args)
        && !may_be_serial
}

/// The barrier that all runs of a function have before and after them.
fn edge_of(cx: &Cx<'_>, func: Func) -> Scope {
    let references = cx.entry::<References>();
    let node = &references[func];
    if Kernel::is_entry(cx.module, func) {
        return if node.references.is_empty() { Scope::Device } else { Scope::Thread };
    }
    let is_wrapper =
        |func: Func| !references[func].escapes && references[func].references.iter().all(|it| it.way == Way::Wrapper);
    let edges = node.references.iter().filter_map(|it| match (it.way, cx.body(it.caller)?) {
        (Way::Region, code) if forks_block(cx, &Domain::at(&code, it.inst), code.body.operands(it.inst)) => {
            Some(Scope::Block)
        }
        (Way::Region, _) => Some(Scope::Team),
        (Way::Call, _) if is_wrapper(it.caller) => None,
        _ => Some(Scope::Thread),
    });
    edges.min().filter(|_| !node.escapes).unwrap_or(Scope::Thread)
}

/// The barrier that a call is, if all threads that take part reach the same call.
fn barrier(call: &Call<'_>) -> Option<Effect> {
    let (cx, args) = (call.code.cx, call.site.args);
    let is_plain_call =
        matches!(call.code.body[call.inst].op, Op::Call(_)) && call.code.body[call.inst].ty == surmise_ir::Type::VOID;
    let callee = call.callee.filter(|_| is_plain_call)?;
    let has_ordering = || {
        cx.module.triple.starts_with("nvptx")
            || args.first().is_none_or(|&ordering| cx.module.as_unsigned(ordering).is_some_and(|it| it >= ACQ_REL))
    };
    let block = |is_ordered| Some(Effect::Barrier(Scope::Block, if is_ordered { Scope::Block } else { Scope::Thread }));
    match cx.entry::<OpenMp>().runtime(callee) {
        Some(Runtime::BarrierSimpleSpmd | Runtime::SyncBlockAcqRel) => block(true),
        Some(Runtime::SyncBlock) => block(has_ordering()),
        // Outside the code that the module traces, the team may change between two barriers.
        Some(Runtime::Barrier) if cx.get::<ExecutionDomain>(call.code.func).level == Flat::One(1) => {
            Some(Effect::Barrier(Scope::Team, Scope::Team))
        }
        Some(_) => None,
        None if cx.module.name(callee) == b"llvm.nvvm.barrier.cta.sync.aligned.all" => block(true),
        None if Assumption::AlignedBarrier.holds_of(cx, &call.site) => block(has_ordering()),
        // Threads may meet at different ones of these, except where none has branched yet.
        None if cx.module.name(callee) == b"llvm.amdgcn.s.barrier" && is_before_branches(call) => block(false),
        None => None,
    }
}

fn is_before_branches(call: &Call<'_>) -> bool {
    Kernel::is_entry(call.code.module, call.code.func) && call.code.body.block_of(call.inst) == call.code.body.entry()
}

/// Removes the idle barriers and fences.
pub fn run(session: &mut Session<'_>) -> Result<(), Unsound> {
    let idle = ask(session, |cx| {
        let has_candidate = |code: &Code<'_>| {
            code.index.accesses.iter().any(|&inst| matches!(code.body[inst].op, Op::Fence { .. }))
                || code.live_calls().any(|call| barrier(&call).is_some())
        };
        let codes = cx.module.funcs().filter(|&func| cx.may_edit(func)).filter_map(|func| cx.body(func));
        codes.filter(has_candidate).map(|code| (code.func, Function::new(code).idle())).collect::<Vec<_>>()
    })?;
    for (func, insts) in idle.into_iter().filter(|(_, insts)| !insts.is_empty()) {
        for &inst in &insts {
            let text = || "this barrier or fence orders nothing, and is removed".to_owned();
            session.cx.remarks.passed(session.module, (func, inst), "OMP190", text);
            session.module[func].body.as_mut().expect("a barrier stands in a body").remove_inst(inst);
        }
        session.indexes.forget(func);
        session.count("barriers and fences removed", insts.len());
    }
    Ok(())
}
