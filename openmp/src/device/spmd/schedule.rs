//! Groups the guarded instructions of each block, and finds the barriers that the groups need.
//!
//! A barrier stands between a read by all threads and a later guarded write, between a guarded write and a later read
//! by all, and after a guard whose result all threads need. The barriers of parallel regions count.

use rustc_hash::{FxHashMap, FxHashSet};
use surmise_attributor::lattice::{Flat, Lattice};
use surmise_ir::analysis::Uses;
use surmise_ir::{Block, Body, Func, Inst, Module, Op, SecondaryMap, Value};

use super::steps::Step;
use crate::device::references::walk;

/// Instructions of one block that one thread runs in a row.
#[derive(Debug, Default)]
pub struct Guard {
    /// In their order. What stands between them does not depend on them, and can run first.
    pub insts: Vec<Inst>,
    /// Those whose results all threads need.
    pub broadcast: Vec<Inst>,
    /// Those whose results only later guards need.
    pub kept: Vec<Inst>,
    writes: bool,
}

/// Something in a block that bears on barriers.
#[derive(Clone, Copy, Debug)]
enum Event {
    Guard(usize),
    Read(Inst),
    /// Something that the guarded thread may run alone, and that needs no branch around it.
    Write(Inst),
    Barrier,
    Call(Func),
}

/// The guards and barriers of one function.
#[derive(Debug, Default)]
pub struct Schedule {
    /// In source order.
    pub guards: Vec<Guard>,
    /// The instructions that get a barrier before them. For the first of a guard, it goes before the guard.
    pub barriers: Vec<Inst>,
    events: SecondaryMap<Block, Vec<Event>>,
}

impl Schedule {
    /// Forms the guards of a body.
    pub fn new(module: &Module, body: &Body, steps: &SecondaryMap<Inst, Step>) -> Self {
        let uses = Uses::new(body);
        let needed = needed_by_all(module, body, steps);
        let mut alone = FxHashSet::default();
        let is_alone =
            |&inst: &Inst| steps[inst] == Step::Guard || steps[inst] == Step::Load && !needed.contains(&inst);
        walk(body.insts().filter(is_alone), |inst, next| {
            alone.insert(inst);
            next.extend(uses.of(inst.into()).iter().map(|at| at.inst).filter(|user| !needed.contains(user)));
        });

        let (mut schedule, mut guard_of) = (Self::default(), FxHashMap::default());
        for block in body.blocks() {
            // The guard that may still grow, and whether it may read a stack slot.
            let mut open: Option<(usize, bool)> = None;
            for inst in body.block_insts(block).filter(|&inst| body[inst].op != Op::Phi) {
                let events = &mut schedule.events[block];
                if alone.contains(&inst) {
                    let (number, reads) = open.get_or_insert_with(|| {
                        events.push(Event::Guard(schedule.guards.len()));
                        schedule.guards.push(Guard::default());
                        (schedule.guards.len() - 1, false)
                    });
                    *reads |= matches!(body[inst].op, Op::Load(_) | Op::Call(_));
                    let guard = &mut schedule.guards[*number];
                    guard.insts.push(inst);
                    guard.writes |= steps[inst] == Step::Guard;
                    guard_of.insert(inst, *number);
                    continue;
                }
                let event = match steps[inst] {
                    Step::Load | Step::Read => Some(Event::Read(inst)),
                    Step::Region => Some(Event::Barrier),
                    Step::SerialRegion => Some(Event::Write(inst)),
                    Step::Enter(frame) => Some(Event::Call(frame.func)),
                    // The other threads must not get here while the guarded one is on its way to a trap.
                    _ if body[inst].op == Op::Unreachable => Some(Event::Read(inst)),
                    _ => None,
                };
                events.extend(event);
                open = open.filter(|&(number, reads)| {
                    let mut operands = body.operands(inst).iter().filter_map(|operand| operand.as_inst());
                    let may_pass = match body[inst].op {
                        Op::Load(_) => true,
                        Op::Store(_) => !reads,
                        _ => is_pure(module, body, inst),
                    };
                    event.is_none() && may_pass && !operands.any(|operand| guard_of.get(&operand) == Some(&number))
                });
            }
        }
        for (number, guard) in schedule.guards.iter_mut().enumerate() {
            let leaves = |inst: &Inst| uses.of((*inst).into()).iter().any(|at| guard_of.get(&at.inst) != Some(&number));
            (guard.broadcast, guard.kept) =
                guard.insts.iter().copied().filter(leaves).partition(|inst| needed.contains(inst));
        }
        schedule
    }
}

/// Whether an instruction only computes a value.
fn is_pure(module: &Module, body: &Body, inst: Inst) -> bool {
    use Op::*;
    match body[inst].op {
        Call(_) => {
            let callee = body.call_site(module, inst).and_then(|site| site.callee.as_func());
            callee.is_some_and(|callee| module.has_attr(callee, surmise_ir::Attr::Speculatable))
        }
        FNeg | Binary(_) | Cast(_) | ICmp(_) | FCmp(_) | Gep(_) | Phi | Select | Freeze => true,
        ExtractElement | InsertElement | ShuffleVector | ExtractValue(_) | InsertValue(_) => true,
        _ => false,
    }
}

/// The instructions that every thread runs or needs the result of.
fn needed_by_all(module: &Module, body: &Body, steps: &SecondaryMap<Inst, Step>) -> FxHashSet<Inst> {
    let is_root = |&inst: &Inst| !matches!(steps[inst], Step::Guard | Step::Load) && !is_pure(module, body, inst);
    let mut needed = FxHashSet::default();
    walk(body.insts().filter(is_root), |inst, next| {
        needed.insert(inst);
        if steps[inst] != Step::Guard {
            next.extend(body.operands(inst).iter().copied().filter_map(Value::as_inst));
        }
    });
    needed
}

/// What may have happened since the last barrier.
#[derive(Clone, Debug, PartialEq)]
struct Pending {
    reads: bool,
    writes: bool,
    /// The guard whose broadcast other threads may still be reading.
    broadcast: Flat<(Func, usize)>,
}

impl Pending {
    const NOTHING: Self = Self { reads: false, writes: false, broadcast: Flat::None };

    /// Adds a way to get to a place, and returns whether that is news.
    fn merge_into(&self, place: &mut Option<Self>) -> bool {
        let merged = place.as_ref().map_or(self.clone(), |old| Self {
            reads: self.reads || old.reads,
            writes: self.writes || old.writes,
            broadcast: self.broadcast.meet(&old.broadcast),
        });
        place.replace(merged.clone()) != Some(merged)
    }

    /// Passes an event, and returns the instruction that needs a barrier for it. What is pending afterwards does not
    /// depend on that, so more at the start never means less at the end.
    fn pass(&mut self, func: Func, guards: &[Guard], event: Event) -> Option<Inst> {
        let Self { reads, writes, .. } = *self;
        match event {
            Event::Guard(number) if !guards[number].writes => None,
            Event::Guard(number) if guards[number].broadcast.is_empty() => {
                self.pass(func, guards, Event::Write(guards[number].insts[0]))
            }
            Event::Guard(number) => {
                let own = Flat::One((func, number));
                let is_in_use = self.broadcast == own || self.broadcast == Flat::Many;
                *self = Self { broadcast: own, ..Self::NOTHING };
                (reads || is_in_use).then_some(guards[number].insts[0])
            }
            Event::Write(inst) => {
                (self.reads, self.writes) = (false, true);
                reads.then_some(inst)
            }
            Event::Read(inst) => {
                (self.reads, self.writes) = (true, false);
                writes.then_some(inst)
            }
            Event::Barrier | Event::Call(_) => {
                *self = Self::NOTHING;
                None
            }
        }
    }
}

/// Finds the barriers of all functions at once, since what is pending flows into calls and out of them.
pub fn place_barriers(module: &Module, kernels: &[Func], schedules: &mut FxHashMap<Func, Schedule>) {
    let body = |func: Func| module[func].body.as_ref().expect("a frame has a body");
    let mut starts: FxHashMap<(Func, Block), Option<Pending>> = FxHashMap::default();
    let mut exits: FxHashMap<Func, Option<Pending>> = FxHashMap::default();
    let mut callers: FxHashMap<Func, FxHashSet<(Func, Block)>> = FxHashMap::default();
    let mut barriers = FxHashSet::default();
    let mut queue: Vec<(Func, Block)> = kernels.iter().map(|&func| (func, body(func).entry())).collect();
    starts.extend(queue.iter().map(|&start| (start, Some(Pending::NOTHING))));

    while let Some((func, block)) = queue.pop() {
        let mut pending = starts[&(func, block)].clone().expect("a queued block has been reached");
        let mut reach = |pending: &Pending, place, queue: &mut Vec<_>| {
            queue.extend(pending.merge_into(starts.entry(place).or_default()).then_some(place));
        };
        let schedule = &schedules[&func];
        for &event in &schedule.events[block] {
            if let Event::Call(callee) = event {
                reach(&pending, (callee, body(callee).entry()), &mut queue);
                callers.entry(callee).or_default().insert((func, block));
                pending = exits.get(&callee).cloned().flatten().unwrap_or(Pending::NOTHING);
            } else {
                barriers.extend(pending.pass(func, &schedule.guards, event).map(|inst| (func, inst)));
            }
        }
        body(func).successors(block).for_each(|next| reach(&pending, (func, next), &mut queue));
        let leaves = matches!(body(func)[body(func).terminator(block)].op, Op::Ret | Op::Resume);
        if leaves && pending.merge_into(exits.entry(func).or_default()) {
            queue.extend(callers.get(&func).into_iter().flatten());
        }
    }
    let mut barriers = Vec::from_iter(barriers);
    barriers.sort_unstable();
    for (func, inst) in barriers {
        schedules.get_mut(&func).expect("a barrier stands in a frame").barriers.push(inst);
    }
}
