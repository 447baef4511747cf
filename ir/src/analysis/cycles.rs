//! Which blocks can run more than once in a call.

use super::Cfg;
use crate::{Block, EntityRef};

const NONE: u32 = u32::MAX;
const UNSEEN: u32 = NONE - 1;

/// The strongly connected components of the reachable blocks, irreducible ones included.
#[derive(Clone, Debug)]
pub struct Cycles {
    /// For a block on a cycle, the id of its component's first block. Empty if there is no cycle.
    leaders: Vec<u32>,
}

impl Cycles {
    /// Finds the components by Kosaraju's method, whose first pass the graph has already made.
    pub fn new(cfg: &Cfg) -> Self {
        if !cfg.has_cycle() {
            return Self { leaders: Vec::new() };
        }
        let mut leaders = vec![NONE; cfg.block_capacity()];
        cfg.rpo().iter().for_each(|block| leaders[block.index()] = UNSEEN);
        let mut pending = Vec::new();
        for &leader in cfg.rpo() {
            if leaders[leader.index()] != UNSEEN {
                continue;
            }
            // The leader is marked only if the search comes back to it.
            pending.push(leader);
            while let Some(block) = pending.pop() {
                for &pred in cfg.preds(block) {
                    if leaders[pred.index()] == UNSEEN {
                        leaders[pred.index()] = leader.as_u32();
                        pending.push(pred);
                    }
                }
            }
            if leaders[leader.index()] == UNSEEN {
                leaders[leader.index()] = NONE;
            }
        }
        Self { leaders }
    }

    /// Whether `block` is reachable and can reach itself.
    #[inline]
    pub fn in_cycle(&self, block: Block) -> bool {
        self.component(block).is_some()
    }

    /// For a block on a cycle, the first in reverse postorder of the blocks that share a cycle with it.
    #[inline]
    pub fn component(&self, block: Block) -> Option<Block> {
        self.leaders.get(block.index()).filter(|&&leader| leader != NONE).map(|&leader| Block::from_u32(leader))
    }
}
