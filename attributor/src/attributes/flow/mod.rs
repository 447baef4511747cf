//! Which instructions and edges of a function are live, and which of its values are constants.
//!
//! This is sparse conditional constant propagation. The two halves need each other: a constant condition kills an
//! edge, and a dead edge makes a phi constant. Code is also dead after a call that never returns, from an
//! instruction that has undefined behavior, and in the handler of a call that never unwinds.

mod evaluate;
mod manifest;
mod propagate;
mod undefined;

use std::cell::Cell;

use propagate::{Propagation, Worklists};
use surmise_ir::{Block, EntityRef, Func, Inst, Pool, Value};

use crate::lattice::Potential;
use crate::{Cx, Edits, Incremental, InformationCache, Signals, Stage, Wake};

/// The liveness and constants of one body. [`Code`](crate::queries::Code) is the way to read it.
///
/// Each instruction is a topic: it is published when it becomes live, when an operand changes, and for a terminator
/// when an edge opens.
#[doc(alias = "AAIsDead", alias = "AAValueSimplify", alias = "AAUndefinedBehavior")]
pub struct Flow;

/// What [`Flow`] has found.
pub struct FlowFacts {
    insts: Box<[Cell<State>]>,
    args: Box<[Cell<Potential>]>,
    exits: Box<[Cell<Exits>]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    Dead,
    /// Control arrives, but with the operands so far the instruction has undefined behavior.
    Undefined,
    Live(Potential),
}

/// The live edges out of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exits {
    None,
    Only(Block),
    All,
}

impl FlowFacts {
    #[inline]
    pub(crate) fn is_live(&self, inst: Inst) -> bool {
        matches!(self.state(inst), State::Live(_))
    }

    #[inline]
    pub(crate) fn is_edge_live(&self, from: Block, to: Block) -> bool {
        let exits = self.exits[from.index()].get();
        exits == Exits::All || exits == Exits::Only(to)
    }

    #[inline]
    pub(crate) fn potential(&self, pool: &Pool, value: Value) -> Potential {
        match value {
            Value::Inst(inst) => match self.state(inst) {
                State::Live(potential) => potential,
                State::Dead | State::Undefined => Potential::None,
            },
            Value::Arg(index) => self.args[index as usize].get(),
            Value::Const(_) | Value::Global(_) => Potential::of(pool, value),
            Value::Block(_) | Value::Metadata(_) => Potential::Unknown,
        }
    }

    #[inline]
    fn state(&self, inst: Inst) -> State {
        self.insts[inst.index()].get()
    }
}

impl Incremental for Flow {
    const NAME: &'static str = "flow";
    const STAGE: Stage = Stage::Core;
    type At = Func;
    type Facts = FlowFacts;
    type Work = Worklists;

    fn empty(cache: &InformationCache<'_>, func: Func) -> FlowFacts {
        let body = cache.module[func].body.as_ref().expect("only a definition has flow");
        // A body that stays as it is keeps all of its uses.
        let (state, arg, exits) = match cache.may_edit(func) {
            true => (State::Dead, Potential::None, Exits::None),
            false => (State::Live(Potential::Unknown), Potential::Unknown, Exits::All),
        };
        FlowFacts {
            insts: vec![Cell::new(state); body.inst_capacity()].into(),
            args: vec![Cell::new(arg); body.arg_types().len()].into(),
            exits: vec![Cell::new(exits); body.block_capacity()].into(),
        }
    }

    fn update(signals: Signals<'_>, func: Func, facts: &FlowFacts, work: &mut Worklists, wake: Wake<'_>) {
        if signals.cx.may_edit(func) {
            Propagation::new(signals, func, facts, work).run(wake);
        }
    }

    fn manifest(cx: &Cx<'_>, edits: &mut Edits, func: Func, facts: &FlowFacts) {
        if cx.settings.follows_constants {
            manifest::manifest(cx, edits, func, facts);
        }
    }
}
