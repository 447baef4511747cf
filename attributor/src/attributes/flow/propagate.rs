//! Spreading liveness along edges, and values along uses.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fixedbitset::FixedBitSet;
use surmise_ir::analysis::Use;
use surmise_ir::{Block, Body, EntityRef, Func, Inst, Module, Op, Type, Value};

use super::{Exits, FlowFacts, State};
use crate::attributes::{ArgValue, Uncalled};
use crate::cache::BodyIndex;
use crate::lattice::{Lattice, Potential};
use crate::{Arg, Cx, Signals, Wake};

/// The token of the function's entry. An instruction's is its id, and the arguments' follow those.
const ENTRY: u32 = u32::MAX;

/// How many phi entries may be read again for each instruction of the body, as edges open one by one.
const PHI_READS_PER_INST: usize = 64;

/// What [`Flow`](super::Flow) has yet to look at.
#[derive(Default)]
pub struct Worklists {
    /// Instructions that control has reached, and whose inputs have changed.
    stale: Vec<Inst>,
    /// Phi entries whose values have changed.
    stale_entries: Vec<Use>,
    /// Blocks that have become live, by their place in reverse postorder: a join waits for its branches.
    entered: BinaryHeap<Reverse<u32>>,
    /// Live blocks that have gained an edge.
    rejoined: Vec<Block>,
    is_rejoined: FixedBitSet,
    phi_reads: usize,
    /// Instructions that have no value yet because an operand is `undef`, which may still become a constant.
    pub(super) on_undef: Vec<Inst>,
}

/// One update of one function.
pub(super) struct Propagation<'a> {
    signals: Signals<'a>,
    pub(super) cx: &'a Cx<'a>,
    pub(super) module: &'a Module,
    pub(super) func: Func,
    pub(super) body: &'a Body,
    index: &'a BodyIndex,
    pub(super) facts: &'a FlowFacts,
    pub(super) work: &'a mut Worklists,
    pub(super) follows_constants: bool,
}

impl<'a> Propagation<'a> {
    pub(super) fn new(signals: Signals<'a>, func: Func, facts: &'a FlowFacts, work: &'a mut Worklists) -> Self {
        let cx = signals.cx;
        let (body, index) = cx.indexed(func).expect("only a definition has flow");
        let follows_constants = cx.settings.follows_constants;
        Self { signals, cx, module: cx.module, func, body, index, facts, work, follows_constants }
    }

    pub(super) fn run(mut self, wake: Wake<'_>) {
        let first_arg = self.body.inst_capacity() as u32;
        match wake {
            Wake::All if self.is_entered() => {
                (0..self.facts.args.len() as u32).for_each(|index| self.read_arg(index));
                self.work.stale.extend(self.body.insts().filter(|&inst| self.facts.state(inst) != State::Dead));
            }
            Wake::All => self.try_entry(),
            Wake::Changed(tokens) => tokens.iter().for_each(|&token| match token.checked_sub(first_arg) {
                None => self.work.stale.push(Inst::new(token as usize)),
                Some(_) if token == ENTRY => self.try_entry(),
                Some(index) => self.read_arg(index),
            }),
            Wake::Quiet => {
                // Those that still wait put themselves back on the list.
                std::mem::take(&mut self.work.on_undef).into_iter().for_each(|inst| _ = self.evaluate(inst));
                let unresolved = std::mem::take(&mut self.work.on_undef);
                unresolved.into_iter().for_each(|inst| self.lower(inst, Potential::Unknown));
            }
        }
        self.drain();
        if !self.work.on_undef.is_empty() {
            self.signals.wake_when_quiet();
        }
    }

    fn drain(&mut self) {
        loop {
            if let Some(Use { inst: phi, index }) = self.work.stale_entries.pop() {
                let &[value, Value::Block(from)] = &self.body.operands(phi)[index as usize..][..2] else { continue };
                if self.facts.is_edge_live(from, self.body.block_of(phi)) {
                    self.lower(phi, self.potential(value));
                }
            } else if let Some(inst) = self.work.stale.pop() {
                self.visit(inst);
            } else if let Some(Reverse(place)) = self.work.entered.pop() {
                let first = self.first_inst(self.index.cfg.rpo()[place as usize]);
                if self.facts.state(first) == State::Dead {
                    self.visit(first);
                }
            } else if let Some(block) = self.work.rejoined.pop() {
                self.rejoin(block);
            } else {
                return;
            }
        }
    }

    fn first_inst(&self, block: Block) -> Inst {
        self.body.first_inst(block).expect("a block ends in a terminator")
    }

    fn is_entered(&self) -> bool {
        self.facts.state(self.first_inst(self.body.entry())) != State::Dead
    }

    #[inline]
    pub(super) fn potential(&self, value: Value) -> Potential {
        self.facts.potential(self.module, value)
    }

    fn try_entry(&mut self) {
        self.signals.listen(ENTRY);
        if !(self.follows_constants && self.cx.get::<Uncalled>(self.func)) {
            (0..self.facts.args.len() as u32).for_each(|index| self.read_arg(index));
            self.work.entered.push(Reverse(0));
        }
    }

    fn read_arg(&mut self, index: u32) {
        let (cell, value) = (&self.facts.args[index as usize], Value::Arg(index));
        self.signals.listen(self.body.inst_capacity() as u32 + index);
        let is_wanted = self.follows_constants && !self.index.uses.of(value).is_empty();
        let passed = match is_wanted && self.body.arg_types()[index as usize] != Type::TOKEN {
            true => self.cx.get::<ArgValue>(Arg { func: self.func, index }),
            false => Potential::Unknown,
        };
        let lowered = cell.get().meet(&passed);
        if cell.replace(lowered) != lowered && self.is_entered() {
            self.tell_users(value);
        }
    }

    /// Evaluates an instruction that control reaches, and those after it that it reaches for the first time.
    fn visit(&mut self, mut inst: Inst) {
        loop {
            let cell = &self.facts.insts[inst.index()];
            self.signals.listen(inst.index() as u32);
            if matches!(cell.get(), State::Live(_)) {
                let value = self.evaluate(inst);
                self.lower(inst, value);
            } else if self.follows_constants && self.is_undefined(inst) {
                return cell.set(State::Undefined);
            } else {
                // A callee must see that this call is live before it is asked for its result.
                cell.set(State::Live(Potential::None));
                self.signals.publish(inst.index() as u32);
                // No user is live yet, so none has to be told.
                cell.set(State::Live(self.evaluate(inst)));
            }
            let Some(next) = self.body.next_inst(inst) else { return self.open_exits(inst) };
            if self.facts.state(next) != State::Dead || !self.goes_on(inst) {
                return;
            }
            inst = next;
        }
    }

    /// Lowers the value of a live instruction.
    fn lower(&mut self, inst: Inst, value: Potential) {
        let lowered = State::Live(self.potential(inst.into()).meet(&value));
        if self.facts.insts[inst.index()].replace(lowered) != lowered {
            self.tell_users(inst.into());
        }
    }

    fn tell_users(&mut self, value: Value) {
        for &at in self.index.uses.of(value) {
            let state = self.facts.state(at.inst);
            if matches!(state, State::Live(_)) {
                self.signals.publish(at.inst.index() as u32);
            }
            let op = &self.body[at.inst].op;
            match state {
                State::Dead => {}
                State::Live(Potential::Unknown) if !op.is_terminator() && op.call().is_none() => {}
                State::Live(_) if matches!(op, Op::Phi) => self.work.stale_entries.push(at),
                State::Live(_) | State::Undefined => self.work.stale.push(at.inst),
            }
        }
    }

    fn open_exits(&mut self, terminator: Inst) {
        let block = self.body.block_of(terminator);
        let cell = &self.facts.exits[block.index()];
        let before = cell.get();
        if before == Exits::All {
            return;
        }
        let exits = match (before, self.exits(terminator)) {
            (Exits::None, exits) | (exits, Exits::None) => exits,
            (before, now) if before == now => now,
            _ => Exits::All,
        };
        if exits == before {
            return;
        }
        cell.set(exits);
        self.signals.publish(terminator.index() as u32);
        match exits {
            Exits::Only(target) => self.enter(target),
            _ => self.index.cfg.succs(block).iter().for_each(|&target| self.enter(target)),
        }
    }

    fn enter(&mut self, block: Block) {
        let first = self.first_inst(block);
        if self.facts.state(first) == State::Dead {
            self.work.entered.extend(self.index.cfg.rpo_index(block).map(Reverse));
        } else if self.follows_constants
            && matches!(self.body[first].op, Op::Phi)
            && !self.work.is_rejoined.contains(block.index())
        {
            self.work.is_rejoined.grow_and_insert(block.index());
            self.work.rejoined.push(block);
        }
    }

    fn rejoin(&mut self, block: Block) {
        self.work.is_rejoined.remove(block.index());
        for phi in self.body.phis(block) {
            if self.potential(phi.into()) == Potential::Unknown {
                continue;
            }
            self.work.phi_reads += self.body.operands(phi).len() / 2;
            let value = if self.work.phi_reads <= PHI_READS_PER_INST * self.body.inst_capacity() {
                self.evaluate(phi)
            } else {
                self.cx.report_limit();
                Potential::Unknown
            };
            self.lower(phi, value);
        }
    }
}
