//! The value that each load of a piece gives.
//!
//! Values of a piece may merge on the iterated dominance frontier of its stores. One walk down the dominator tree
//! then finds what each load sees, and notes each change of a piece. A merge becomes a phi only if a load needs it,
//! and its entries are looked up in those notes, so a merge that is not needed costs nothing for its edges.

use std::ops::Range;

use super::slots::{Kind, Slots, State};
use crate::analysis::{Cfg, Dominators, Lists};
use crate::{Block, Body, EntityRef, Inst, Module, Type, Value};

/// The steps allowed for each instruction, beyond a fixed number. Frontiers and phis can be of quadratic size.
const STEPS_PER_INST: usize = 64;
const FREE_STEPS: usize = 1 << 16;

/// What all rounds share, since none changes an edge.
pub(super) struct Flow {
    cfg: Cfg,
    dominators: Dominators,
    /// The reachable blocks, in preorder of the dominator tree.
    blocks: Vec<Block>,
    /// `None` if they are too large.
    frontiers: Option<Lists<Block>>,
    steps_left: usize,
}

impl Flow {
    pub(super) fn new(body: &Body) -> Self {
        let cfg = Cfg::new(body);
        let dominators = Dominators::new(&cfg);
        let mut blocks = cfg.rpo().to_vec();
        cfg.rpo().iter().for_each(|&block| blocks[dominators.preorder(block) as usize] = block);
        let steps_left = FREE_STEPS + STEPS_PER_INST * body.inst_capacity();
        let mut flow = Self { cfg, dominators, blocks, frontiers: None, steps_left };
        flow.frontiers = flow.find_frontiers();
        flow
    }

    pub(super) fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    fn find_frontiers(&mut self) -> Option<Lists<Block>> {
        let (mut pairs, mut latest) = (Vec::new(), vec![None; self.cfg.block_capacity()]);
        for &join in &self.blocks {
            for &pred in self.cfg.preds(join).iter().filter(|&&pred| self.cfg.is_reachable(pred)) {
                let mut above = Some(pred);
                while let Some(block) = above
                    && above != self.dominators.idom(join)
                    && latest[block.index()].replace(join) != Some(join)
                {
                    self.steps_left = self.steps_left.checked_sub(1)?;
                    pairs.push((block.index(), join));
                    above = self.dominators.idom(block);
                }
            }
        }
        Some(Lists::group(latest.len(), || pairs.iter().copied()))
    }
}

/// What a piece holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Def {
    Value(Value),
    Merge(u32),
}

/// A place where values of a piece may meet.
pub(super) struct Merge {
    pub(super) block: Block,
    pub(super) piece: usize,
    pub(super) ty: Type,
    /// Empty unless a load needs the merge.
    entries: Range<usize>,
    outcome: Outcome,
}

#[derive(Clone, Copy)]
enum Outcome {
    Unneeded,
    /// All entries are this.
    Same(Def),
    /// The phi at this place in [`Plan::phis`].
    Phi(u32),
}

#[derive(Clone, Copy)]
enum Role {
    None,
    Load(u32),
    Store(u32),
    /// It makes this run of pieces `undef`.
    Reset(u32, u32),
}

#[derive(Default)]
pub(super) struct Plan {
    merges: Vec<Merge>,
    entries: Vec<(Def, Block)>,
    /// For each instruction that is a load of a piece.
    loaded: Vec<Option<Def>>,
    /// The merges that become phis.
    phis: Vec<u32>,
}

impl Plan {
    /// `None` if it takes too many steps.
    pub(super) fn new(module: &Module, body: &Body, flow: &mut Flow, slots: &Slots) -> Option<Self> {
        let types: Vec<Type> =
            slots.in_state(State::Ready).flat_map(|slot| &slot.pieces).map(|piece| piece.ty).collect();
        let roles = roles(body, slots);
        let mut plan = Self { loaded: vec![None; roles.len()], ..Self::default() };
        plan.place_merges(body, flow, &roles, &types)?;
        let by_block =
            Lists::group(flow.cfg.block_capacity(), || plan.merges.iter().map(|merge| merge.block.index()).zip(0..));
        let undefs: Vec<Def> = types.iter().map(|&ty| Def::Value(module.undef(ty))).collect();
        let history = plan.walk(body, flow, &roles, &undefs, &by_block);
        plan.fill_entries(module, flow, &history, &undefs)?;
        // In this order a merge comes after any other that it is the same as.
        flow.cfg
            .rpo()
            .iter()
            .flat_map(|block| by_block.get(block.index()))
            .for_each(|&merge| plan.settle(&flow.cfg, merge));
        Some(plan)
    }

    pub(super) fn phis(&self) -> impl Iterator<Item = &Merge> {
        self.phis.iter().map(|&merge| &self.merges[merge as usize])
    }

    pub(super) fn entries(&self, phi: &Merge) -> &[(Def, Block)] {
        &self.entries[phi.entries.clone()]
    }

    pub(super) fn loads(&self) -> impl Iterator<Item = (Inst, Def)> {
        self.loaded.iter().enumerate().filter_map(|(index, def)| Some((Inst::new(index), (*def)?)))
    }

    /// `phis` has the instruction for each of [`Plan::phis`].
    pub(super) fn value(&self, def: Def, phis: &[Inst]) -> Value {
        match self.resolve(def) {
            Def::Value(value) => value,
            Def::Merge(merge) => match self.merges[merge as usize].outcome {
                Outcome::Phi(index) => phis[index as usize].into(),
                _ => unreachable!("a merge that is used is a phi or the same as one"),
            },
        }
    }

    fn resolve(&self, def: Def) -> Def {
        if let Def::Merge(merge) = def
            && let Outcome::Same(other) = self.merges[merge as usize].outcome
        {
            return other;
        }
        def
    }

    fn place_merges(&mut self, body: &Body, flow: &mut Flow, roles: &[Role], types: &[Type]) -> Option<()> {
        // A piece needs no merge unless some block reads it before writing it.
        let (mut written_in, mut flows_in, mut writes) =
            (vec![None; types.len()], vec![false; types.len()], Vec::new());
        for &block in &flow.blocks {
            for inst in body.block_insts(block) {
                let written = match roles[inst.index()] {
                    Role::None => continue,
                    Role::Load(piece) => {
                        flows_in[piece as usize] |= written_in[piece as usize] != Some(block);
                        continue;
                    }
                    Role::Store(piece) => piece as usize..piece as usize + 1,
                    Role::Reset(first, end) => first as usize..end as usize,
                };
                writes.extend(
                    written
                        .filter(|&piece| written_in[piece].replace(block) != Some(block))
                        .map(|piece| (piece, block)),
                );
            }
        }
        let (writes, frontiers) = (Lists::group(types.len(), || writes.iter().copied()), flow.frontiers.as_ref()?);
        let (mut merged, mut pending) = (vec![usize::MAX; flow.cfg.block_capacity()], Vec::new());
        for (piece, &ty) in types.iter().enumerate().filter(|&(piece, _)| flows_in[piece]) {
            pending.extend_from_slice(writes.get(piece));
            while let Some(source) = pending.pop() {
                let frontier = frontiers.get(source.index());
                flow.steps_left = flow.steps_left.checked_sub(frontier.len())?;
                for &block in frontier {
                    if std::mem::replace(&mut merged[block.index()], piece) != piece {
                        self.merges.push(Merge { block, piece, ty, entries: 0..0, outcome: Outcome::Unneeded });
                        pending.push(block);
                    }
                }
            }
        }
        Some(())
    }

    /// Finds what each load sees. Returns each change of each piece, with the preorder number of its block.
    fn walk(
        &mut self,
        body: &Body,
        flow: &Flow,
        roles: &[Role],
        undefs: &[Def],
        merges: &Lists<u32>,
    ) -> Lists<(u32, Def)> {
        let (mut current, mut history) = (undefs.to_vec(), Vec::new());
        let mut undo: Vec<(Block, usize, Def)> = Vec::new();
        for (&block, time) in flow.blocks.iter().zip(0..) {
            while let Some((_, piece, old)) = undo.pop_if(|&mut (source, ..)| !flow.dominators.dominates(source, block))
            {
                current[piece] = old;
                history.push((piece, (time, old)));
            }
            let mut set = |current: &mut [Def], piece: usize, def| {
                undo.push((block, piece, std::mem::replace(&mut current[piece], def)));
                history.push((piece, (time, def)));
            };
            for &merge in merges.get(block.index()) {
                set(&mut current, self.merges[merge as usize].piece, Def::Merge(merge));
            }
            for inst in body.block_insts(block) {
                match roles[inst.index()] {
                    Role::None => {}
                    Role::Load(piece) => self.loaded[inst.index()] = Some(current[piece as usize]),
                    Role::Store(piece) => {
                        let value = body.operands(inst)[0];
                        let loaded = value.as_inst().and_then(|load| self.loaded[load.index()]);
                        set(&mut current, piece as usize, loaded.unwrap_or(Def::Value(value)));
                    }
                    Role::Reset(first, end) => {
                        (first as usize..end as usize).for_each(|piece| set(&mut current, piece, undefs[piece]))
                    }
                }
            }
        }
        Lists::group(undefs.len(), || history.iter().copied())
    }

    fn fill_entries(
        &mut self,
        module: &Module,
        flow: &mut Flow,
        history: &Lists<(u32, Def)>,
        undefs: &[Def],
    ) -> Option<()> {
        let mut needed: Vec<Def> = self.loads().map(|(_, def)| def).collect();
        while let Some(def) = needed.pop() {
            let Def::Merge(merge) = def else { continue };
            let merge = &mut self.merges[merge as usize];
            if !merge.entries.is_empty() {
                continue;
            }
            let (preds, changes) = (flow.cfg.preds(merge.block), history.get(merge.piece));
            flow.steps_left = flow.steps_left.checked_sub(preds.len())?;
            merge.entries = self.entries.len()..self.entries.len() + preds.len();
            for &pred in preds {
                let def = if flow.cfg.is_reachable(pred) {
                    let so_far =
                        &changes[..changes.partition_point(|change| change.0 <= flow.dominators.preorder(pred))];
                    so_far.last().map_or(undefs[merge.piece], |change| change.1)
                } else {
                    Def::Value(module.poison(merge.ty))
                };
                self.entries.push((def, pred));
                needed.push(def);
            }
        }
        Some(())
    }

    fn settle(&mut self, cfg: &Cfg, merge: u32) {
        let entries = self.entries(&self.merges[merge as usize]).iter().filter(|&&(_, pred)| cfg.is_reachable(pred));
        let mut others = entries.map(|&(def, _)| self.resolve(def)).filter(|&def| def != Def::Merge(merge));
        let Some(first) = others.next() else { return };
        self.merges[merge as usize].outcome = if others.all(|other| other == first) {
            Outcome::Same(first)
        } else {
            self.phis.push(merge);
            Outcome::Phi(self.phis.len() as u32 - 1)
        };
    }
}

fn roles(body: &Body, slots: &Slots) -> Vec<Role> {
    let mut roles = vec![Role::None; body.inst_capacity()];
    for slot in slots.in_state(State::Ready) {
        // Each run of an `alloca` makes a new slot, and an address that passes no phi is that of the newest.
        let reset = Role::Reset(slot.first_piece as u32, (slot.first_piece + slot.pieces.len()) as u32);
        roles[slot.addresses[0].index()] = reset;
        for touch in &slot.touches {
            roles[touch.inst.index()] = match touch.kind {
                Kind::Load(_) => Role::Load(slot.piece_of(touch) as u32),
                Kind::Store(_) => Role::Store(slot.piece_of(touch) as u32),
                Kind::LifetimeStart => reset,
                _ => Role::None,
            };
        }
    }
    roles
}
