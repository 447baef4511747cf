//! Terminators, phis and dominance.

use std::cell::{OnceCell, RefCell};

use rustc_hash::FxHashMap;

use super::Checked;
use super::body::{BodyVerifier, Outcome};
use crate::analysis::{Cfg, Dominators};
use crate::{Block, Body, Constant, EntityRef, Inst, Op, Type, Value};

/// The graph of a body whose terminators are well formed. Each part is made when it is first needed.
#[derive(Default)]
pub(super) struct Flow {
    cfg: OnceCell<Cfg>,
    dominators: OnceCell<Dominators>,
    /// For a block with several predecessors, the only edge into it from a block that it does not dominate.
    sole_entries: RefCell<FxHashMap<Block, Option<Block>>>,
}

impl Flow {
    pub(super) fn of(body: &Body) -> Option<Self> {
        let is_sound = |block| body.last_inst(block).is_some_and(|last| targets(body, last).is_ok());
        body.blocks().all(is_sound).then(Self::default)
    }

    #[inline]
    pub(super) fn cfg(&self, body: &Body) -> &Cfg {
        self.cfg.get_or_init(|| Cfg::new(body))
    }

    #[inline]
    fn dominators(&self, body: &Body) -> &Dominators {
        self.dominators.get_or_init(|| Dominators::new(self.cfg(body)))
    }

    /// Whether the result of `def` exists on every path to the end of `block`.
    #[inline]
    fn reaches(&self, body: &Body, def: Inst, block: Block) -> bool {
        let home = body.block_of(def);
        match body[def].op {
            Op::Invoke(_) => self.follows_return(body, def, block),
            _ => self.dominates(body, home, block),
        }
    }

    #[inline]
    fn dominates(&self, body: &Body, above: Block, below: Block) -> bool {
        above == below || above == body.entry() || self.dominators(body).dominates(above, below)
    }

    /// Whether every path to `block` takes the edge on which `invoke` returns.
    fn follows_return(&self, body: &Body, invoke: Inst, block: Block) -> bool {
        let (cfg, dominators) = (self.cfg(body), self.dominators(body));
        let (home, Some(normal)) = (body.block_of(invoke), normal_target(body, invoke)) else { return false };
        let sole_entry = || {
            let mut entries = cfg.preds(normal).iter().filter(|&&pred| !dominators.dominates(normal, pred));
            entries.next().copied().filter(|_| entries.next().is_none())
        };
        let is_only_way = || {
            cfg.preds(normal).len() == 1
                || *self.sole_entries.borrow_mut().entry(normal).or_insert_with(sole_entry) == Some(home)
        };
        !cfg.is_reachable(block) || dominators.dominates(normal, block) && is_only_way()
    }
}

fn normal_target(body: &Body, invoke: Inst) -> Option<Block> {
    body.operands(invoke).iter().nth_back(1)?.as_block()
}

/// Checks that a terminator has labels where it must and nowhere else, and that all are blocks it may go to.
#[inline]
fn targets(body: &Body, inst: Inst) -> Checked {
    let operands = body.operands(inst);
    let target = |block| {
        ensure!(body.has_block(block), "an operand is a block that is not in the function");
        ensure!(block != body.entry(), "no edge can lead to the entry block");
        Ok(())
    };
    // Most terminators are branches, which need no loop.
    match (&body[inst].op, operands) {
        (Op::Br, &[Value::Block(next)]) => return target(next),
        (Op::CondBr, &[Value::Inst(_), Value::Block(then), Value::Block(otherwise)]) => {
            return target(then).and_then(|()| target(otherwise));
        }
        _ => {}
    }
    let count = operands.len();
    let labels_from =
        |first: usize| operands.iter().enumerate().all(|(at, operand)| operand.as_block().is_some() == (at >= first));
    let is_label = |operand: &&Value| operand.as_block().is_some();
    let last_labels = || operands.iter().rev().take_while(is_label).count();
    let (fits, first_target) = match body[inst].op {
        Op::Ret => (count <= 1 && labels_from(1), 0),
        Op::Br => (count == 1 && labels_from(0), 0),
        Op::CondBr => (count == 3 && labels_from(1), 1),
        Op::Switch => {
            let is_case = |pair: &[Value]| matches!(pair, [value, Value::Block(_)] if value.as_block().is_none());
            (count >= 2 && operands.chunks(2).all(is_case), 1)
        }
        Op::IndirectBr => (count >= 1 && labels_from(1), 1),
        Op::Resume => (count == 1 && labels_from(1), 0),
        Op::Unreachable => (count == 0, 0),
        Op::CleanupRet => ((1..=2).contains(&count) && labels_from(1), 1),
        Op::CatchRet => (count == 2 && labels_from(1), 1),
        Op::CatchSwitch { unwinds_to_caller } => (count >= 3 - usize::from(unwinds_to_caller) && labels_from(1), 1),
        Op::Invoke(_) => (count >= 3 && last_labels() == 2, count.saturating_sub(2)),
        Op::CallBr(_) => ((1..count).contains(&last_labels()), count - last_labels()),
        _ => (false, 0),
    };
    ensure!(fits, "a `{}` cannot have these operands", body[inst].op.keyword());
    operands[first_target..].iter().filter_map(|operand| operand.as_block()).try_for_each(target)
}

/// How one block takes part in the phis of another.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    /// Its edges to the other block that the current phi has no entry for yet.
    open_edges: u32,
    /// What the current phi gives for it.
    value: Option<Value>,
}

impl BodyVerifier<'_, '_> {
    #[inline]
    pub(super) fn is_dominated_by(&self, above: Block) -> bool {
        self.flow.as_ref().is_some_and(|flow| flow.dominates(self.body, above, self.block))
    }

    /// Checks that the result of `def` exists at the current instruction, which is not a phi.
    #[inline]
    pub(super) fn available(&self, def: Inst) -> Checked {
        let (body, Some(flow)) = (self.body, &self.flow) else { return Ok(()) };
        let is_available = if body.block_of(def) == self.block {
            self.scratch.results[def.index()] != Outcome::Unseen || !flow.cfg(body).is_reachable(self.block)
        } else {
            flow.reaches(body, def, self.block)
        };
        ensure!(is_available, "a value must be defined on every path to its use");
        Ok(())
    }

    pub(super) fn phi(&mut self, phi: Inst) -> Checked {
        let (body, ty) = (self.body, self.body[phi].ty);
        ensure!(
            body.prev_inst(phi).is_none_or(|prev| matches!(body[prev].op, Op::Phi)),
            "phis must come first in their block"
        );
        self.value_type(ty)?;
        ensure!(ty != Type::TOKEN, "a phi cannot choose a token");
        for pair in self.scratch.types.chunks(2) {
            ensure!(matches!(pair, [_, Type::LABEL]), "a phi takes pairs of a value and a block");
            ensure!(pair[0] == ty, "each value of a phi must have the phi's type");
        }
        let Some(flow) = &self.flow else { return Ok(()) };
        let preds = flow.cfg(body).preds(self.block);
        ensure!(2 * preds.len() == body.operands(phi).len(), "a phi needs one entry for each edge into its block");
        let tallies = &mut self.scratch.tallies;
        if tallies.len() < body.block_capacity() {
            tallies.resize(body.block_capacity(), Tally::default());
        }
        preds.iter().for_each(|pred| tallies[pred.index()].open_edges += 1);
        let result = body.incoming(phi).try_for_each(|(value, from)| {
            let tally = &mut tallies[from.index()];
            ensure!(tally.open_edges > 0, "a phi needs one entry for each edge into its block");
            tally.open_edges -= 1;
            ensure!(*tally.value.get_or_insert(value) == value, "a phi must give one value for each predecessor");
            if let Value::Inst(def) = value {
                let is_on_edge = matches!(body[def].op, Op::Invoke(_))
                    && body.block_of(def) == from
                    && normal_target(body, def) == Some(self.block);
                ensure!(
                    is_on_edge || flow.reaches(body, def, from),
                    "a value must be defined on every path to its use"
                );
            }
            Ok(())
        });
        preds.iter().for_each(|pred| tallies[pred.index()] = Tally::default());
        result
    }

    /// Checks the shape of any terminator, and the types of the plain ones.
    pub(super) fn terminator(&mut self, inst: Inst) -> Checked {
        let (module, body) = (self.module, self.body);
        if self.flow.is_none() || body.next_inst(inst).is_some() {
            targets(body, inst)?;
        }
        let first = self.scratch.types.first().copied().unwrap_or(Type::VOID);
        match body[inst].op {
            Op::Ret => {
                ensure!(first == module.signature_of(self.func).ret, "a `ret` must give what its function returns")
            }
            Op::CondBr => ensure!(first == Type::I1, "the condition of a branch must be i1"),
            Op::IndirectBr => ensure!(module.is_ptr(first), "an `indirectbr` takes a pointer"),
            Op::Switch => {
                ensure!(module.int_bits(first).is_some(), "a `switch` takes an integer");
                let cases = &mut self.scratch.cases;
                cases.clear();
                for (case, _) in body.cases(inst) {
                    let number = if let Value::Const(case) = case { Some((case, &module[case])) } else { None };
                    let Some((case, &(Constant::Int(ty, _) | Constant::WideInt(ty, _)))) = number else {
                        return Err("each case of a `switch` must be a constant integer".into());
                    };
                    ensure!(ty == first, "each case of a `switch` must have the type of its value");
                    cases.push(case.index());
                }
                cases.sort_unstable();
                ensure!(cases.is_sorted_by(|a, b| a < b), "a `switch` cannot have the same case twice");
            }
            _ => {}
        }
        Ok(())
    }
}
