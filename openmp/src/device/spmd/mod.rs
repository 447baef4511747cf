//! SPMD conversion: all threads of a team run the sequential part, and none waits in a state machine.
//!
//! [`prepare`] picks the kernels and gives them their own copies of the functions that need guards. Then variables go
//! to shared memory, while those kernels are still generic, and [`Conversion::finish`] writes the guards that remain.

mod emit;
mod private;
mod schedule;
mod steps;

use rustc_hash::{FxHashMap, FxHashSet};
use surmise_attributor::{Attribute, Cause, Cx, InformationCache};
use surmise_ipo::{Session, Unsound, add_private_copy};
use surmise_ir::{Block, Func, Inst, Module, SecondaryMap};

use self::emit::{Tools, replicated_attrs};
use self::schedule::{Schedule, place_barriers};
use self::steps::{Frame, Replicable, Step, Steps};
use super::calls::parallel;
use super::domain::Fork;
use super::globalized::Globalized;
use super::parallelism::{May, Parallelism};
use super::references::{References, walk};
use super::{KEEPS_MODE, WELL_TYPED, ask, can_call, may_configure};
use crate::{Environment, Kernel, Mode, OpenMp, Runtime, Side};

/// The end of the name of a region that runs once even if each thread gets a team of its own.
pub const ONCE: &[u8] = b".once";
const TOOLS: [Runtime; 3] = [Runtime::HardwareThreadId, Runtime::BarrierSimpleSpmd, Runtime::GetThreadNum];

/// A kernel is in SPMD mode, or can be put in it.
pub struct Spmd;

impl Attribute for Spmd {
    const NAME: &'static str = "spmd";
    type At = Func;
    type Fact = bool;

    fn known(cache: &InformationCache<'_>, func: Func) -> bool {
        cache.entry::<OpenMp>().kernel_or_stub(func).is_some_and(|kernel| kernel.environment.mode != Mode::Generic)
    }

    fn update(cx: &Cx<'_>, func: Func) -> bool {
        let refuse = |why: &str| {
            cx.blame(|| Cause::Declaration(func, why.to_owned()));
            false
        };
        let Some(kernel) = cx.entry::<OpenMp>().kernel_or_stub(func) else { return refuse("is no kernel") };
        let (func, code) = (kernel.func, cx.body(kernel.func).expect("a kernel has a body"));
        if !cx.may_edit(func) {
            refuse("is not to be optimized")
        } else if Fork::of(&code, kernel).is_none() || !cx.entry::<References>().is_only_launched(kernel) {
            refuse("does not start as kernels do")
        } else if !may_configure(cx) || cx.attrs_of(func).string(cx.module, KEEPS_MODE).is_some() {
            refuse("runs code that has been optimized for generic mode")
        } else if !TOOLS.into_iter().all(|runtime| can_call(cx, runtime)) {
            refuse("is linked with a runtime that has lost the functions that guards call")
        } else if may_wait_alone(cx.get::<Parallelism>(func)) {
            refuse(WAITS_ALONE)
        } else {
            runs_alone(cx, func) || cx.get::<Replicable>(func.into())
        }
    }

    fn is_about(cache: &InformationCache<'_>, func: Func) -> bool {
        cache.entry::<OpenMp>().kernel_or_stub(func).is_some()
    }
}

const WAITS_ALONE: &str = "may run a region that has a barrier after one that nests or has a false `if`";

/// Whether one thread may have to run a region with a barrier, at which SPMD mode would wait for the whole block.
fn may_wait_alone(may: May) -> bool {
    may.contains(May::END_TEAMS | May::FORK_AGAIN | May::WAIT_WITHIN)
}

/// Whether a kernel has no use for any thread but the first.
fn runs_alone(cx: &Cx<'_>, kernel: Func) -> bool {
    cx.get::<Parallelism>(kernel).is_empty()
}

/// A function that all threads will run.
struct Replica {
    frame: Frame,
    steps: Vec<(Inst, Step)>,
    copies: Vec<Globalized>,
}

/// Kernels that are on their way to SPMD mode.
#[derive(Default)]
pub struct Conversion {
    /// Each with the start of its user code, if it runs alone.
    kernels: Vec<(Kernel, Option<Block>)>,
    replicas: Vec<Replica>,
    /// Each function that was copied, with its copy.
    pub copied: Vec<(Func, Option<Func>)>,
}

fn plan(cx: &Cx<'_>) -> Conversion {
    let mut plan = Conversion::default();
    for kernel in cx.entry::<OpenMp>().kernels() {
        if kernel.environment.mode == Mode::Generic && cx.get::<Spmd>(kernel.func) {
            let fork = cx.body(kernel.func).and_then(|code| Fork::of(&code, kernel));
            plan.kernels.push((kernel.clone(), fork.filter(|_| runs_alone(cx, kernel.func)).map(|fork| fork.user)));
        }
    }
    let roots = plan.kernels.iter().filter(|(_, alone)| alone.is_none()).map(|(kernel, _)| kernel.func);
    // Where the runtime starts no team, each thread that meets a region runs all of it.
    let may_serialize = |&func: &Func| cx.get::<Parallelism>(func).contains(May::END_TEAMS | May::FORK_AGAIN);
    let (serial, others): (Vec<Func>, Vec<Func>) = roots.partition(may_serialize);
    let mut seen = FxHashSet::default();
    for (roots, is_serial) in [(serial, true), (others, false)] {
        walk(roots.into_iter().map(Frame::from), |frame, next| {
            if !seen.insert(frame) {
                return;
            }
            let all = Steps::new(cx, frame);
            let mut copies = Globalized::all(&all.code);
            copies.retain(|variable| all.copies.contains(&variable.alloc));
            let mut steps: Vec<_> = all.all().filter(|&(_, step)| step != Step::Private).collect();
            for (_, step) in &mut steps {
                match *step {
                    Step::Enter(callee) => next.push(callee),
                    Step::Region if is_serial => *step = Step::SerialRegion,
                    _ => {}
                }
            }
            plan.replicas.push(Replica { frame, steps, copies });
        });
    }
    plan
}

/// What keeps kernels generic: an instruction for each function that has one.
fn obstacles(cx: &Cx<'_>) -> Vec<(Func, Inst, &'static str)> {
    let generic = cx.entry::<OpenMp>().kernels().iter().filter(|kernel| !cx.get::<Spmd>(kernel.func));
    let waits_alone = generic.clone().filter(|kernel| may_wait_alone(cx.get::<Parallelism>(kernel.func)));
    let mut found: Vec<_> = waits_alone.map(|kernel| (kernel.func, kernel.init, WAITS_ALONE)).collect();
    walk(generic.map(|kernel| Frame::from(kernel.func)), |frame, next| {
        let steps = Steps::new(cx, frame);
        found.extend(Replicable::obstacle(&steps).map(|(inst, why)| (frame.func, inst, why)));
        next.extend(
            steps.all().filter_map(|(_, step)| if let Step::Enter(callee) = step { Some(callee) } else { None }),
        );
    });
    found
}

/// Picks the kernels, copies the functions that they enter, and gives each thread its private variables.
pub fn prepare(session: &mut Session<'_>) -> Result<Conversion, Unsound> {
    let explains = session.cx.remarks.are_kept();
    let (mut plan, obstacles) = ask(session, |cx| (plan(cx), if explains { obstacles(cx) } else { Vec::new() }))?;
    let Session { module, cx, indexes, .. } = session;
    for (func, inst, why) in obstacles {
        cx.remarks.found(module, (func, inst), "OMP121", || format!("a kernel stays generic, since this {why}"));
    }
    let kernels: FxHashSet<Func> = plan.kernels.iter().map(|(kernel, _)| kernel.func).collect();
    for (Kernel { entry, .. }, _) in &plan.kernels {
        module[*entry].attrs = replicated_attrs(module, module[*entry].attrs, Frame::from(*entry));
    }
    let mut copies = FxHashMap::default();
    for Replica { frame, .. } in plan.replicas.iter().filter(|it| !kernels.contains(&it.frame.func)) {
        let copy = add_private_copy(module, frame.func, "spmd");
        copies.insert(*frame, copy);
        plan.copied.push((frame.func, Some(copy)));
    }
    for replica in &mut plan.replicas {
        for variable in &replica.copies {
            let text = || "this globalized variable moves to the stack, and each thread fills a copy".to_owned();
            cx.remarks.passed(module, (variable.func, variable.alloc), "OMP110", text);
        }
        let func = copies.get(&replica.frame).copied().unwrap_or(replica.frame.func);
        replica.frame.func = func;
        module[func].attrs = replicated_attrs(module, module[func].attrs, replica.frame);
        for (inst, step) in &mut replica.steps {
            if let Step::Enter(callee) = step {
                callee.func = copies[callee];
                redirect(module, (func, *inst), *callee);
            }
        }
        Globalized::move_to_stack(module, func, &replica.copies);
        indexes.forget(func);
    }
    session.count("private copies", plan.replicas.iter().map(|replica| replica.copies.len()).sum());
    Ok(plan)
}

/// Makes a call go to the copy of its callee.
fn redirect(module: &mut Module, (func, inst): (Func, Inst), callee: Frame) {
    let mut body = module[func].body.take().expect("a frame has a body");
    body.set_callee(inst, callee.func.into());
    if let Some(call) = body[inst].op.call_mut() {
        call.attrs = replicated_attrs(module, call.attrs, callee);
    }
    module[func].body = Some(body);
}

impl Conversion {
    /// The functions that all threads will run.
    pub fn replicated(&self) -> FxHashSet<Func> {
        self.replicas.iter().map(|replica| replica.frame.func).collect()
    }

    /// Writes guards and barriers, and changes the modes.
    pub fn finish(&self, session: &mut Session<'_>) {
        if self.kernels.is_empty() {
            return;
        }
        let Session { module, cx, indexes, .. } = session;
        let [thread_id, barrier, team_thread_id] =
            TOOLS.map(|runtime| runtime.declare(module, Side::Device).expect("the plan has looked for it"));
        let tools = Tools { thread_id, barrier, team_thread_id };

        let mut schedules = FxHashMap::default();
        for Replica { frame, steps, .. } in &self.replicas {
            let mut table = SecondaryMap::new();
            steps.iter().for_each(|&(inst, step)| table[inst] = step);
            let body = module[frame.func].body.as_ref().expect("a frame has a body");
            schedules.insert(frame.func, Schedule::new(module, body, &table));
        }
        let roots = self.kernels.iter().filter(|(_, alone)| alone.is_none()).map(|(kernel, _)| kernel.func);
        place_barriers(module, &roots.collect::<Vec<_>>(), &mut schedules);
        let mut once = FxHashMap::default();
        for Replica { frame, steps, .. } in &self.replicas {
            for &(inst, _) in steps.iter().filter(|(_, step)| *step == Step::SerialRegion) {
                run_once(module, tools, &mut once, (frame.func, inst));
            }
            tools.write(module, frame.func, &schedules[&frame.func]).expect(WELL_TYPED);
            indexes.forget(frame.func);
        }
        for (kernel, alone) in &self.kernels {
            cx.remarks.passed(module, (kernel.func, kernel.init), "OMP120", || "this kernel is now SPMD".to_owned());
            alone.inspect(|&start| tools.run_alone(module, kernel.func, start).expect(WELL_TYPED));
            indexes.forget(kernel.func);
            let environment =
                Environment { mode: Mode::MadeSpmd, uses_generic_state_machine: false, ..kernel.environment };
            environment.write(module, kernel.variable);
        }
        let guards = || schedules.values().flat_map(|schedule| &schedule.guards);
        let barriers: usize = schedules.values().map(|schedule| schedule.barriers.len()).sum();
        session.count("kernels made SPMD", self.kernels.len());
        session.count("guards", guards().count());
        session.count("barriers added", barriers + guards().filter(|guard| !guard.broadcast.is_empty()).count());
    }
}

/// Makes a parallel call run its region once, even where every thread gets a team of its own.
fn run_once(module: &mut Module, tools: Tools, made: &mut FxHashMap<Func, Func>, (func, call): (Func, Inst)) {
    let region = module[func].body.as_ref().and_then(|body| body.operands(call)[parallel::REGION].as_func());
    let region = region.expect("an unknown region is an obstacle");
    let once = *made.entry(region).or_insert_with(|| tools.once_per_team(module, region).expect(WELL_TYPED));
    module[func].body.as_mut().expect("a frame has a body").operands_mut(call)[parallel::REGION] = once.into();
}
