//! Gives each generic kernel a loop of its own for its workers, which calls the regions that it knows directly.

use rustc_hash::{FxHashMap, FxHashSet};
use surmise_attributor::Cx;
use surmise_ipo::{Session, Unsound};
use surmise_ir::{
    Block, Builder, CastOp, ConstExpr, Constant, Flags, Func, Inst, IntPredicate, Module, Op, Type, TypeError, Value,
};

use super::calls::{Callee, Role, parallel};
use super::domain::{Domain, Fork};
use super::parallelism::{May, Parallelism};
use super::references::{References, Way, walk};
use super::{WELL_TYPED, ask, can_call, is_linked, may_configure};
use crate::{Environment, Kernel, Mode, OpenMp, Runtime, Side};

const TOOLS: [Runtime; 5] = [
    Runtime::HardwareNumThreads,
    Runtime::WarpSize,
    Runtime::BarrierSimpleGeneric,
    Runtime::KernelParallel,
    Runtime::KernelEndParallel,
];

/// What the workers of one kernel may be asked to run.
struct Machine {
    kernel: Kernel,
    fork: Fork,
    wrappers: Vec<Func>,
    /// The calls that may start other regions.
    unknown: Vec<(Func, Inst)>,
}

fn wrapper_type(module: &Module) -> Type {
    module.function_type(Type::VOID, &[Type::I16, Type::I32])
}

/// Finds the wrappers that the sequential part of a kernel hands to the runtime, and the calls that may hand it others.
fn reached_regions(cx: &Cx<'_>, kernel: Func) -> (Vec<Func>, Vec<(Func, Inst)>) {
    let (mut wrappers, mut unknown) = (Vec::new(), Vec::new());
    walk([kernel], |func, next| {
        let Some(code) = cx.body(func) else { return };
        if cx.entry::<References>()[func].is_runtime {
            unknown.push((func, code.body.terminator(code.body.entry())));
        }
        for call in code.live_calls().filter(|call| May::of_call(call).intersects(May::ANY_FORK)) {
            let wrapper = call.site.args.get(parallel::WRAPPER).and_then(|wrapper| wrapper.as_func());
            match (Callee::of(&call), wrapper) {
                (Callee::Defined(callee), _) => next.push(callee),
                (Callee::OneOf(callees), _) => next.extend(callees),
                (Callee::Runtime(Role::Parallel), Some(wrapper))
                    if cx.module[wrapper].header.value_type == wrapper_type(cx.module) =>
                {
                    wrappers.push(wrapper);
                }
                _ => unknown.push((func, call.inst)),
            }
        }
    });
    wrappers.sort_unstable();
    wrappers.dedup();
    (wrappers, unknown)
}

/// The machines, and each parallel call whose wrapper only they will ever call.
fn plan(cx: &Cx<'_>) -> (Vec<Machine>, Vec<(Func, Inst, Func)>) {
    let (mut machines, mut called_blindly) = (Vec::new(), FxHashSet::default());
    let has_tools = TOOLS.into_iter().all(|runtime| can_call(cx, runtime));
    for kernel in cx.entry::<OpenMp>().kernels().iter().filter(|kernel| kernel.environment.mode == Mode::Generic) {
        let (wrappers, unknown) = reached_regions(cx, kernel.func);
        let is_idle = !cx.get::<Parallelism>(kernel.func).intersects(May::ANY_FORK);
        let may_rewrite = kernel.environment.uses_generic_state_machine
            && may_configure(cx)
            && cx.may_edit(kernel.func)
            // Until the link, a machine that knows no region is better left to a later pass.
            && (is_idle || has_tools && (!wrappers.is_empty() || is_linked(cx)));
        match cx.body(kernel.func).and_then(|code| Fork::of(&code, kernel)).filter(|_| may_rewrite) {
            Some(fork) => machines.push(Machine { kernel: kernel.clone(), fork, wrappers, unknown }),
            None => called_blindly.extend(wrappers),
        }
    }
    let mut calls = Vec::new();
    walk(machines.iter().flat_map(|machine| machine.wrappers.iter().copied()), |wrapper, _| {
        let node = &cx.entry::<References>()[wrapper];
        let is_traced =
            |func, inst| cx.may_edit(func) && cx.body(func).is_some_and(|code| Domain::at(&code, inst).is_traced);
        let mut references = node.references.iter();
        if !node.escapes
            && !called_blindly.contains(&wrapper)
            && references.all(|it| it.way == Way::Wrapper && is_traced(it.caller, it.inst))
        {
            calls.extend(node.references.iter().map(|it| (it.caller, it.inst, wrapper)));
        }
    });
    (machines, calls)
}

/// Writes the machines.
pub fn run(session: &mut Session<'_>) -> Result<(), Unsound> {
    let (machines, calls) = ask(session, plan)?;
    let Session { module, cx, indexes, .. } = session;
    // A function whose address is not taken costs no registers in the kernels that do not call it.
    let mut tokens = FxHashMap::default();
    for (func, inst, wrapper) in calls {
        let token = *tokens.entry(wrapper).or_insert_with(|| add_token(module, wrapper));
        module[func].body.as_mut().expect("a call stands in a body").operands_mut(inst)[parallel::WRAPPER] = token;
        indexes.forget(func);
    }
    for machine in &machines {
        let Machine { kernel, unknown, .. } = machine;
        let (name, text) = match (machine.is_idle(), unknown.is_empty()) {
            (true, _) => ("OMP130", "this kernel starts no region, and needs no state machine"),
            (false, true) => ("OMP131", "this kernel gets its own state machine"),
            (false, false) => {
                ("OMP132", "this kernel gets its own state machine, with an indirect call for unknown regions")
            }
        };
        cx.remarks.passed(module, (kernel.func, kernel.init), name, || text.to_owned());
        for &call in unknown {
            let text =
                "this may start unknown regions; if not, mark the callee `[[omp::assume(\"omp_no_parallelism\")]]`";
            cx.remarks.found(module, call, "OMP133", || text.to_owned());
        }
        Environment { uses_generic_state_machine: false, ..kernel.environment }.write(module, kernel.variable);
    }
    for machine in machines.iter().filter(|machine| !machine.is_idle()) {
        machine.write(module, &tokens).expect(WELL_TYPED);
        indexes.forget(machine.kernel.func);
    }
    session.count("state machines rewritten", machines.len());
    Ok(())
}

/// Adds an address that stands for a wrapper.
fn add_token(module: &mut Module, wrapper: Func) -> Value {
    let name = format!("{}.ID", String::from_utf8_lossy(module.name(wrapper)));
    let (zero, space) = (module.int(Type::I8, 0), module.ptr_type(module.data_layout.globals_address_space()));
    let var = Builder::new(module).define_constant(&name, zero);
    (module[var].header.unnamed_addr, module[var].header.address_type) = (None, space);
    let (op, ty) = (Op::Cast(CastOp::AddrSpaceCast), module[wrapper].header.address_type);
    let cast = ConstExpr { op, flags: Flags::empty(), ty, operands: [var.into()].into(), in_range: None };
    if ty == space { var.into() } else { module.constant(Constant::Expr(cast.into())) }
}

impl Machine {
    fn is_idle(&self) -> bool {
        self.wrappers.is_empty() && self.unknown.is_empty()
    }

    fn write(&self, module: &mut Module, tokens: &FxHashMap<Func, Value>) -> Result<(), TypeError> {
        let [block_size, warp_size, barrier, take_work, end_work] =
            TOOLS.map(|runtime| runtime.declare(module, Side::Device).expect("the plan has looked for it"));
        let mut b = Builder::new(module);
        b.enter(self.kernel.func);
        let names = ["start", "wait", "check", "select", "end", "done", "exit"];
        let [start, wait, check, select, end, done, exit] = names.map(|name| b.append_block(&format!("worker.{name}")));
        self.divert(&mut b, start, exit);
        b.position_before(b.body().first_inst(b.body().entry()).expect("a block ends in a terminator"));
        let slot = b.alloca(Type::PTR)?;
        let (id, location) = (Value::from(self.kernel.init), b.body().metadata.location(self.kernel.init));
        let barrier_args = [b.zero(b.signature_of(barrier).params[0]), id];
        let go_to = |b: &mut Builder<'_>, block| {
            b.position_at_end(block);
            b.set_location(location);
        };

        // The last warp belongs to the initial thread.
        go_to(&mut b, start);
        let wanted = b.signature_of(take_work).params[0];
        let is_flat = b.type_of(b.body(), slot) == wanted;
        let slot = if is_flat { slot } else { b.cast(CastOp::AddrSpaceCast, slot, wanted)? };
        let (threads, warp) = (b.call(block_size, &[])?, b.call(warp_size, &[])?);
        let workers = b.sub(threads, warp)?;
        let is_worker = b.icmp(IntPredicate::Slt, id, workers)?;
        b.cond_br(is_worker, wait, exit)?;

        go_to(&mut b, wait);
        b.call(barrier, &barrier_args)?;
        let is_active = b.call(take_work, &[slot])?;
        let work = b.load(Type::PTR, slot)?;
        let is_over = b.icmp(IntPredicate::Eq, work, Value::NULL)?;
        b.cond_br(is_over, exit, check)?;
        go_to(&mut b, check);
        b.cond_br(is_active, select, done)?;

        go_to(&mut b, select);
        let args = [b.int(Type::I16, 0), id];
        for (number, &wrapper) in self.wrappers.iter().enumerate() {
            let mut next = None;
            if number + 1 < self.wrappers.len() || !self.unknown.is_empty() {
                let [run, other] = ["worker.run", "worker.select"].map(|name| b.append_block(name));
                let is_it = b.icmp(IntPredicate::Eq, work, tokens.get(&wrapper).copied().unwrap_or(wrapper.into()))?;
                b.cond_br(is_it, run, other)?;
                go_to(&mut b, run);
                next = Some(other);
            }
            b.call(wrapper, &args)?;
            b.br(end);
            next.inspect(|&next| go_to(&mut b, next));
        }
        if !self.unknown.is_empty() {
            b.call_indirect(wrapper_type(&b), work, &args)?;
            b.br(end);
        }

        go_to(&mut b, end);
        b.call(end_work, &[])?;
        b.br(done);
        go_to(&mut b, done);
        b.call(barrier, &barrier_args)?;
        b.br(wait);
        go_to(&mut b, exit);
        b.br(self.fork.others);
        Ok(())
    }

    /// Has the workers go to `start`, and come back from `exit`.
    fn divert(&self, b: &mut Builder<'_>, start: Block, exit: Block) {
        let (body, Fork { branch, others, .. }) = (b.body_mut(), self.fork);
        let edges = body.phis(others).map(|phi| (phi, body.block_of(branch), exit)).collect::<Vec<_>>();
        for (inst, old, new) in edges.into_iter().chain([(branch, others, start)]) {
            body.operands_mut(inst).iter_mut().filter(|it| **it == old.into()).for_each(|it| *it = new.into());
        }
    }
}
