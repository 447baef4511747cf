//! Carrying out edits, one function at a time on all cores.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use surmise_ir::{Attr, Block, Body, Flags, Func, Function, Module, Op, Pool, Slot, Type, Value};

use super::attrs::edit_list;
use super::{Edits, FlowEdit, FuncEdits};

/// What applying edits did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Applied {
    /// Attributes that were added, changed or removed.
    pub attrs: u64,
    /// Arguments and instructions that became constants.
    pub values: u64,
    /// Changes to control flow.
    pub flow_edits: u64,
    /// Functions that were taken out.
    pub removed_funcs: u64,
    /// The functions whose code has changed, in source order.
    pub changed_bodies: Vec<Func>,
}

impl Edits {
    /// Makes all changes. The module must be as it was when they were collected.
    pub fn apply(mut self, module: &mut Module) -> Applied {
        let mut applied = Applied::default();
        let mut work = Vec::new();
        for ((func, edits), function) in self.funcs.iter_mut().zip(module.functions.values_mut()) {
            applied.values += edits.values.len() as u64;
            applied.flow_edits += edits.flow.len() as u64;
            if edits.is_removed || edits.changes_code() {
                applied.changed_bodies.push(func);
            }
            if !edits.is_removed {
                work.push((func, std::mem::take(edits), function));
            }
        }
        let pool = &module.pool;
        let changes = work.into_par_iter().map(|(func, edits, function)| {
            edits.apply(pool, function, |block| self.addressed_blocks.contains(&(func, block)))
        });
        applied.attrs = changes.sum();
        for (func, _) in self.funcs.iter().filter(|(_, edits)| edits.is_removed) {
            module.remove(func);
            applied.removed_funcs += 1;
        }
        applied
    }
}

impl FuncEdits {
    fn changes_code(&self) -> bool {
        !(self.values.is_empty() && self.flow.is_empty() && self.removed_insts.is_empty())
    }

    /// Returns how many attributes changed.
    fn apply(mut self, pool: &Pool, function: &mut Function, is_addressed: impl Fn(Block) -> bool) -> u64 {
        self.attrs.append(&mut self.repairs);
        self.attrs.sort_by_key(|&(call, slot, _)| (call, slot));
        let mut changed = 0;
        for edits in self.attrs.chunk_by(|a, b| a.0 == b.0) {
            let list = match (edits[0].0, &mut function.body) {
                (Some(call), Some(body)) => &mut body[call].op.call_mut().expect("only a call has attributes").attrs,
                _ => &mut function.attrs,
            };
            changed += edit_list(pool, list, edits);
        }
        let is_convergent = pool.attrs(function.attrs, Slot::Function).has(Attr::Convergent);
        if let Some(body) = function.body.as_mut().filter(|_| self.changes_code()) {
            self.edit_code(body);
            body.repair(pool, &is_addressed);
            // A convergence token's place in its block has meaning.
            if !self.flow.is_empty() && !is_convergent {
                body.merge_blocks(&is_addressed);
            }
        }
        changed
    }

    fn edit_code(&self, body: &mut Body) {
        let mut replacements = FxHashMap::default();
        for &(value, new) in &self.values {
            let earlier = replacements.insert(value, new);
            assert!(earlier.is_none_or(|earlier| earlier == new), "a value has one rewriter");
        }
        if !replacements.is_empty() {
            let is_local = |value: Value| matches!(value, Value::Inst(_) | Value::Arg(_));
            body.map_values(|value| if is_local(value) { resolve(&mut replacements, value) } else { value });
        }
        for &edit in &self.flow {
            edit_flow(body, edit);
        }
        for &inst in &self.removed_insts {
            if body.has_inst(inst) {
                body.remove_inst(inst);
            }
        }
    }
}

/// The end of a chain of replacements. Each value dominates the one before, so there is one.
fn resolve(replacements: &mut FxHashMap<Value, Value>, first: Value) -> Value {
    let last = std::iter::successors(Some(first), |value| replacements.get(value).copied()).last().unwrap_or(first);
    let mut value = first;
    while value != last {
        value = replacements.insert(value, last).unwrap_or(last);
    }
    last
}

fn edit_flow(body: &mut Body, edit: FlowEdit) {
    match edit {
        FlowEdit::Cut(inst) if body.has_inst(inst) => body.truncate_block_at(inst),
        FlowEdit::Branch(from, to) if body.successors(from).any(|next| next == to) => body.fold_terminator(from, to),
        FlowEdit::NeverUnwinds(inst) if body.has_inst(inst) && matches!(body[inst].op, Op::Invoke(_)) => {
            body.invoke_to_call(inst);
        }
        FlowEdit::NeverReturns(inst) if body.has_inst(inst) => match body.next_inst(inst) {
            Some(next) => body.truncate_block_at(next),
            None => {
                let dead_end = body.insert_block_after(body.block_of(inst));
                let end = body.make_inst(Op::Unreachable, Flags::empty(), Type::VOID, &[]);
                body.append_inst(end, dead_end);
                let normal = body.operands(inst).len() - 2;
                body.operands_mut(inst)[normal] = dead_end.into();
            }
        },
        // An earlier edit has done more, or pruning is all that is asked for.
        _ => {}
    }
}
