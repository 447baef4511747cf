//! The control-flow graph.

use smallvec::{SmallVec, smallvec};

use super::lists::Lists;
use crate::{Block, Body, EntityRef};

/// Stands for the number of a block that the entry does not reach.
pub(super) const UNREACHED: u32 = u32::MAX;

/// The edges between a body's blocks, and an order to visit them in.
#[derive(Clone, Debug)]
pub struct Cfg {
    succs: Lists<Block>,
    preds: Lists<Block>,
    rpo: Vec<Block>,
    rpo_index: Vec<u32>,
    has_cycle: bool,
}

impl Cfg {
    /// The graph of a body whose blocks all end in terminators.
    pub fn new(body: &Body) -> Self {
        let capacity = body.block_capacity();
        let succs = Lists::from_lists((0..capacity).map(Block::new).map(|block| {
            // A removed block is empty.
            body.last_inst(block).into_iter().flat_map(move |_| body.successors(block))
        }));
        let preds = Lists::group(capacity, || {
            body.blocks().flat_map(|from| succs.get(from.index()).iter().map(move |to| (to.index(), from)))
        });
        let mut cfg = Self {
            succs,
            preds,
            rpo: Vec::with_capacity(capacity),
            rpo_index: vec![UNREACHED; capacity],
            has_cycle: false,
        };
        cfg.order_from(body.entry());
        cfg
    }

    fn order_from(&mut self, entry: Block) {
        const OPEN: u32 = UNREACHED - 1;
        const CLOSED: u32 = UNREACHED - 2;
        let state = &mut self.rpo_index;
        let mut path: SmallVec<[_; 32]> = smallvec![(entry, self.succs.get(entry.index()).iter())];
        state[entry.index()] = OPEN;
        while let Some((block, rest)) = path.last_mut() {
            // Last successor first, so that the reversed order tends to follow the source.
            match rest.next_back() {
                Some(&next) if state[next.index()] == UNREACHED => {
                    state[next.index()] = OPEN;
                    path.push((next, self.succs.get(next.index()).iter()));
                }
                Some(next) => self.has_cycle |= state[next.index()] == OPEN,
                None => {
                    state[block.index()] = CLOSED;
                    self.rpo.push(*block);
                    path.pop();
                }
            }
        }
        self.rpo.reverse();
        for (index, block) in self.rpo.iter().enumerate() {
            state[block.index()] = index as u32;
        }
    }

    /// The source of each edge into `block`, in source order, unreachable ones included. A source may repeat.
    #[inline]
    pub fn preds(&self, block: Block) -> &[Block] {
        self.preds.get(block.index())
    }

    /// The target of each edge out of `block`, in the order of [`Body::successors`].
    #[inline]
    pub fn succs(&self, block: Block) -> &[Block] {
        self.succs.get(block.index())
    }

    /// The blocks that the entry reaches, in reverse postorder: only an edge that closes a cycle leads backwards.
    #[inline]
    pub fn rpo(&self) -> &[Block] {
        &self.rpo
    }

    /// The place of `block` in [`Cfg::rpo`], if the entry reaches it.
    #[inline]
    pub fn rpo_index(&self, block: Block) -> Option<u32> {
        Some(self.rpo_index[block.index()]).filter(|&index| index != UNREACHED)
    }

    /// Whether the entry reaches `block`.
    #[inline]
    pub fn is_reachable(&self, block: Block) -> bool {
        self.rpo_index(block).is_some()
    }

    /// The source of each edge into `block` that leads backwards in [`Cfg::rpo`], and so closes a cycle.
    pub fn latches(&self, block: Block) -> impl Iterator<Item = Block> + '_ {
        let own = self.rpo_index[block.index()];
        self.preds(block).iter().copied().filter(move |&pred| self.rpo_index(pred).is_some_and(|index| index >= own))
    }

    /// Whether the entry reaches a cycle.
    #[inline]
    pub fn has_cycle(&self) -> bool {
        self.has_cycle
    }

    /// The size of a side table for the blocks.
    #[inline]
    pub fn block_capacity(&self) -> usize {
        self.rpo_index.len()
    }
}
