//! Edits that keep debug records and `metadata` operands right.
//!
//! An edit that removes an edge or a value leaves phis and uses as they are. Make a batch of them, and then call
//! [`Body::repair`] once: the whole batch takes linear time.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use crate::analysis::Cfg;
use crate::metadata::MdKind;
use crate::{Block, Body, Bundles, EntityRef, Flags, Inst, Op, Pool, Tail, Type, Value};

impl Body {
    /// Replaces each operand, labels included, and each value that metadata mentions.
    pub fn map_values(&mut self, mut map: impl FnMut(Value) -> Value) {
        for inst in (0..self.inst_capacity()).map(Inst::new) {
            if self.has_inst(inst) {
                self.operands_mut(inst).iter_mut().for_each(|operand| *operand = map(*operand));
            }
        }
        self.metadata.map_values(map);
    }

    /// Puts `new` wherever `old` stands. It walks the whole body: for many values use [`Body::map_values`].
    pub fn replace_uses(&mut self, old: Value, new: Value) {
        self.map_values(|value| if value == old { new } else { value });
    }

    /// Takes an instruction out. The debug records before it move to the next one.
    ///
    /// Uses that remain become poison in [`Body::repair`].
    pub fn remove_inst(&mut self, inst: Inst) {
        if let Some(next) = self.next_inst(inst) {
            self.metadata.move_records(inst, next);
        }
        self.unlink_inst(inst);
    }

    /// Makes an instruction do something else. It keeps its id, place, name and debug location, and loses its
    /// other attachments.
    pub fn replace_inst(&mut self, inst: Inst, op: Op, flags: Flags, ty: Type, operands: &[Value]) {
        let instruction = &mut self[inst];
        (instruction.op, instruction.flags, instruction.ty) = (op, flags, ty);
        self.set_operands(inst, operands);
        self.metadata.retain_attachments(inst, |kind, _| kind == MdKind::DBG);
        if ty == Type::VOID && !self.name(inst).is_empty() {
            self.set_name(inst, "");
        }
    }

    /// Moves `inst` and all after it to a new block, and ends the old one with a branch to it.
    ///
    /// It needs no repair: the phis of the successors are updated, at a cost of their size.
    ///
    /// # Panics
    /// If `inst` is a phi or an exception pad, which cannot leave the top of their block.
    pub fn split_block_before(&mut self, inst: Inst) -> Block {
        assert!(!self.opens_block(inst), "a block is split below its phis and its pad");
        let old = self.block_of(inst);
        let new = self.insert_block_after(old);
        self.move_tail(inst, new);
        self.end_block(old, Op::Br, &[new.into()], inst);
        if self[self.terminator(new)].op.is_terminator() {
            let mut successors: SmallVec<[Block; 4]> = self.successors(new).collect();
            successors.sort_unstable();
            successors.dedup();
            let phis: SmallVec<[Inst; 8]> = successors.iter().flat_map(|&block| self.phis(block)).collect();
            for phi in phis {
                let labels = self.operands_mut(phi).iter_mut().skip(1).step_by(2);
                labels.filter(|label| **label == old.into()).for_each(|label| *label = new.into());
            }
        }
        new
    }

    /// Replaces `inst` and all after it in its block with one `unreachable`. Follow it with [`Body::repair`].
    ///
    /// What valid IR cannot do without stays: phis, the block's exception pad, and a `ret` that a call needs.
    pub fn truncate_block_at(&mut self, inst: Inst) {
        let block = self.block_of(inst);
        let mut rest = std::iter::successors(Some(inst), |&inst| self.next_inst(inst));
        let Some(first) = rest.find(|&inst| !self.opens_block(inst)) else { return };
        if self.completes_call(first) {
            return;
        }
        let end = self.end_block(block, Op::Unreachable, &[], first);
        self.metadata.move_records(first, end);
        while let Some(next) = self.next_inst(first).filter(|&next| next != end) {
            self.unlink_inst(next);
        }
        self.unlink_inst(first);
    }

    /// Replaces the terminator of `block` with a branch to `target`, one of its successors.
    /// Follow it with [`Body::repair`].
    pub fn fold_terminator(&mut self, block: Block, target: Block) {
        let old = self.terminator(block);
        // `!llvm.loop` goes, since the edge that is left may close another loop.
        self.end_block(block, Op::Br, &[target.into()], old);
        self.remove_inst(old);
    }

    /// Turns an `invoke` into a `call` with the same id, and a branch to its normal successor.
    /// Follow it with [`Body::repair`].
    ///
    /// # Panics
    /// If `inst` is no `invoke`.
    pub fn invoke_to_call(&mut self, inst: Inst) {
        let (Op::Invoke(call), &[.., normal, _]) = (self[inst].op, self.operands(inst)) else {
            panic!("only an invoke becomes a call, not a {}", self[inst].op.keyword());
        };
        self[inst].op = Op::Call(call);
        self[inst].operands.len -= 2;
        // The weights were those of two edges.
        self.metadata.remove_attachment(inst, MdKind::PROF);
        let branch = self.end_block(self.block_of(inst), Op::Br, &[normal], inst);
        if let Some(hints) = self.metadata.attachment(inst, MdKind::LOOP) {
            self.metadata.remove_attachment(inst, MdKind::LOOP);
            self.metadata.set_attachment(branch, MdKind::LOOP, hints);
        }
    }

    /// Makes the body valid again after a batch of edits, in one pass.
    ///
    /// Blocks that the entry cannot reach go, but one that `keep` accepts, because a `blockaddress` names it, stays
    /// as a lone `unreachable`. Phis lose the entries of edges that are gone. Uses of removed instructions become
    /// poison, or `none` for a token.
    pub fn repair(&mut self, pool: &Pool, keep: impl Fn(Block) -> bool) {
        let cfg = Cfg::new(self);
        let unreachable: Vec<Block> = self.blocks().filter(|&block| !cfg.is_reachable(block)).collect();
        for block in unreachable {
            if keep(block) {
                while let Some(inst) = self.first_inst(block) {
                    self.unlink_inst(inst);
                }
                let end = self.make_inst(Op::Unreachable, Flags::empty(), Type::VOID, &[]);
                self.append_inst(end, block);
            } else {
                self.unlink_block(block);
            }
        }
        self.trim_phis(&cfg);

        let removed_type = |inst| (!self.has_inst(inst)).then(|| self[inst].ty);
        let removed: Vec<Option<Type>> = (0..self.inst_capacity()).map(Inst::new).map(removed_type).collect();
        self.map_values(|value| match value.as_inst().and_then(|inst| removed[inst.index()]) {
            Some(Type::TOKEN) => pool.zero(Type::TOKEN),
            Some(ty) => pool.poison(ty),
            None => value,
        });
    }

    /// Leaves each phi one entry for each edge from a reachable block.
    fn trim_phis(&mut self, cfg: &Cfg) {
        let mut unmatched = SecondaryMap::<Block, u32>::new();
        let mut entries = Vec::new();
        for &block in cfg.rpo() {
            let mut next = self.first_inst(block);
            while let Some(phi) = next.filter(|&inst| matches!(self[inst].op, Op::Phi)) {
                cfg.preds(block).iter().for_each(|&pred| unmatched[pred] += u32::from(cfg.is_reachable(pred)));
                entries.clear();
                for (value, pred) in self.incoming(phi) {
                    if unmatched[pred] > 0 {
                        unmatched[pred] -= 1;
                        entries.extend([value, pred.into()]);
                    }
                }
                cfg.preds(block).iter().for_each(|&pred| unmatched[pred] = 0);
                self.set_operands(phi, &entries);
                next = self.next_inst(phi);
            }
        }
    }

    /// Joins each reachable block to its only predecessor, where that branches nowhere else.
    ///
    /// A block that `keep` accepts, because a `blockaddress` names it, stays apart. The body must be valid.
    pub fn merge_blocks(&mut self, keep: impl Fn(Block) -> bool) {
        let cfg = Cfg::new(self);
        let mut merged_into = SecondaryMap::<Block, Option<Block>>::new();
        let mut phi_values = SecondaryMap::<Inst, Option<Value>>::new();
        // In this order a chain is met at its head, so each instruction moves once; and a phi comes after any
        // other phi that it takes its value from.
        for &head in cfg.rpo() {
            let mut last = head;
            while merged_into[head].is_none()
                && matches!(self[self.terminator(head)].op, Op::Br | Op::CondBr | Op::Switch)
                && let edges @ &[next, ..] = cfg.succs(last)
                && edges.iter().all(|&target| target == next)
                && cfg.preds(next).len() == edges.len()
                && !keep(next)
            {
                while let Some(phi) = self.first_inst(next).filter(|&inst| matches!(self[inst].op, Op::Phi)) {
                    let value = self.operands(phi)[0];
                    phi_values[phi] = value.as_inst().and_then(|inst| phi_values[inst]).or(Some(value));
                    self.remove_inst(phi);
                }
                let branch = self.terminator(head);
                self.move_tail(self.first_inst(next).expect("a block ends in a terminator"), head);
                self.remove_inst(branch);
                self.unlink_block(next);
                merged_into[next] = Some(head);
                last = next;
            }
        }
        if !merged_into.is_empty() {
            self.map_values(|value| match value {
                Value::Inst(inst) => phi_values[inst].unwrap_or(value),
                Value::Block(block) => merged_into[block].map_or(value, Value::Block),
                _ => value,
            });
        }
    }

    fn opens_block(&self, inst: Inst) -> bool {
        matches!(self[inst].op, Op::Phi) || self[inst].op.is_eh_pad()
    }

    /// Whether `inst` is part of the return that must follow a `musttail` call, or a call with bundles, which may
    /// be one of `llvm.experimental.deoptimize`.
    fn completes_call(&self, inst: Inst) -> bool {
        let before = |inst| self.prev_inst(inst).map(|prev| (prev, self[prev].op));
        let previous = match before(inst) {
            Some((cast, Op::Cast(_))) => before(cast),
            other => other,
        };
        let Some((_, Op::Call(call))) = previous else { return false };
        call.tail == Some(Tail::Must) || call.bundles != Bundles::NONE && matches!(self[inst].op, Op::Ret)
    }

    /// Moves `first` and all after it to the end of another block.
    fn move_tail(&mut self, first: Inst, to: Block) {
        let mut next = Some(first);
        while let Some(inst) = next {
            next = self.next_inst(inst);
            self.unlink_inst(inst);
            self.append_inst(inst, to);
        }
    }

    /// Appends a terminator with the debug location of `origin`.
    fn end_block(&mut self, block: Block, op: Op, operands: &[Value], origin: Inst) -> Inst {
        let inst = self.make_inst(op, Flags::empty(), Type::VOID, operands);
        self.append_inst(inst, block);
        if let Some(location) = self.metadata.location(origin) {
            self.metadata.set_attachment(inst, MdKind::DBG, location);
        }
        inst
    }
}
