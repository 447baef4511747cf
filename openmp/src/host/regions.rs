//! The parallel regions that a function starts, each with its clauses.
//!
//! A clause such as `num_threads` is a call of its own, whose value waits in the runtime for the next region.

use rustc_hash::FxHashSet;
use surmise_attributor::queries::{Call, Code};
use surmise_ir::{Block, CallConv, Func, Inst, Type, Value};

use super::runtime_of;
use crate::{Conduct, OpenMp, Runtime};

/// The operands of `__kmpc_fork_call` before the captured values: a place in the source, a count, and the function.
pub const FIRST_CAPTURE: usize = 3;
/// The parameters of an outlined function before the captured values: pointers to the thread's two numbers.
pub const THREAD_PARAMS: usize = 2;

/// A call of `__kmpc_fork_call` whose function is known and takes just what is passed.
pub struct Region<'a> {
    pub fork: Inst,
    pub outlined: Func,
    pub captures: &'a [Value],
    /// The calls for its clauses. No other clause can reach it.
    pub clauses: Vec<Inst>,
}

enum Role {
    Clause,
    /// It takes the clauses that wait.
    Start,
    /// It leaves a clause that cannot simply be dropped.
    Demand,
    Bystander,
    Unknown,
}

fn role(call: &Call<'_>) -> Role {
    let named = call.callee.and_then(|callee| call.code.cx.entry::<OpenMp>().runtime(callee));
    match (named, runtime_of(call).is_some()) {
        (Some(Runtime::PushNumThreads | Runtime::PushProcBind), true) => Role::Clause,
        (Some(Runtime::ForkCall | Runtime::SerializedParallel), _) => Role::Start,
        (Some(runtime), _) if runtime.conduct() == Conduct::Query => Role::Bystander,
        _ if call.intrinsic().is_some() => Role::Bystander,
        _ if call.callee.is_some_and(|it| call.code.module.name(it).starts_with(b"__kmpc_push_")) => Role::Demand,
        _ => Role::Unknown,
    }
}

/// The regions whose clauses are all known, in source order.
pub fn of<'a>(code: Code<'a>) -> Vec<Region<'a>> {
    let entered_with_clauses = blocks_entered_with_clauses(code);
    let (mut regions, mut block, mut waiting) = (Vec::new(), None, None::<Vec<Inst>>);
    for call in code.live_calls() {
        let here = code.body.block_of(call.inst);
        if block.replace(here) != Some(here) {
            waiting = (!entered_with_clauses.contains(&here)).then(Vec::new);
        }
        match role(&call) {
            Role::Clause => waiting.iter_mut().for_each(|clauses| clauses.push(call.inst)),
            Role::Start => regions.extend(waiting.replace(Vec::new()).and_then(|clauses| Region::new(&call, clauses))),
            Role::Demand => waiting = None,
            Role::Unknown => waiting = waiting.filter(Vec::is_empty),
            Role::Bystander => {}
        }
    }
    regions
}

fn blocks_entered_with_clauses(code: Code<'_>) -> FxHashSet<Block> {
    let (mut with_start, mut left_with_clauses) = (FxHashSet::default(), FxHashSet::default());
    for call in code.live_calls() {
        let block = code.body.block_of(call.inst);
        match role(&call) {
            Role::Clause | Role::Demand => _ = left_with_clauses.insert(block),
            Role::Start => _ = (with_start.insert(block), left_with_clauses.remove(&block)),
            Role::Bystander | Role::Unknown => {}
        }
    }
    let (mut entered, mut pending) = (FxHashSet::default(), Vec::from_iter(left_with_clauses));
    while let Some(block) = pending.pop() {
        let successors = code.index.cfg.succs(block).iter();
        pending.extend(successors.filter(|&&next| entered.insert(next) && !with_start.contains(&next)));
    }
    entered
}

impl<'a> Region<'a> {
    fn new(call: &Call<'a>, clauses: Vec<Inst>) -> Option<Self> {
        runtime_of(call).filter(|&runtime| runtime == Runtime::ForkCall)?;
        let outlined = outlined(call)?;
        Some(Self { fork: call.inst, outlined, captures: &call.site.args[FIRST_CAPTURE..], clauses })
    }
}

/// The function that a call of `__kmpc_fork_call` or `__kmpc_fork_teams` runs, if it takes just what is passed.
pub fn outlined(call: &Call<'_>) -> Option<Func> {
    runtime_of(call).filter(|runtime| matches!(runtime, Runtime::ForkCall | Runtime::ForkTeams))?;
    let (module, (&[_, count, function], captures)) = (call.code.module, call.site.args.split_first_chunk()?);
    let outlined = function.as_func()?;
    let signature = module.signature_of(outlined);
    let passed = [Type::PTR; THREAD_PARAMS].into_iter().chain(captures.iter().map(|&value| call.code.ty(value)));
    let fits = module.as_unsigned(count) == Some(captures.len() as u128)
        && (signature.ret, signature.variadic, module[outlined].conv) == (Type::VOID, false, CallConv::C)
        && passed.eq(signature.params.iter().copied());
    fits.then_some(outlined)
}
