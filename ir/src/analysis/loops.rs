//! Natural loops.

use super::{Cfg, Dominators};
use crate::{Block, EntityRef};

const NONE: u32 = u32::MAX;

/// The nest of loops in a reducible graph. A loop is named by its header.
#[derive(Clone, Debug)]
pub struct Loops {
    nodes: Vec<Node>,
}

/// A loop's blocks are the run of `size` numbers from its header's `first`.
#[derive(Clone, Copy, Debug)]
struct Node {
    /// The header of the innermost loop around the block, other than its own.
    parent: u32,
    first: u32,
    size: u32,
    is_header: bool,
}

impl Loops {
    /// `None` if the entry reaches a cycle that has more than one way in.
    pub fn new(cfg: &Cfg, dominators: &Dominators) -> Option<Self> {
        let mut nodes = vec![Node { parent: NONE, first: NONE, size: 1, is_header: false }; cfg.block_capacity()];
        // A union-find forest in which each finished loop has shrunk to its header.
        let mut outermost: Vec<u32> = (0..nodes.len() as u32).collect();
        let mut pending = Vec::new();
        for &header in cfg.rpo().iter().rev() {
            for latch in cfg.latches(header) {
                if !dominators.dominates(header, latch) {
                    return None;
                }
                nodes[header.index()].is_header = true;
                pending.push(latch);
            }
            while let Some(block) = pending.pop() {
                let mut root = block.index();
                while outermost[root] as usize != root {
                    outermost[root] = outermost[outermost[root] as usize];
                    root = outermost[root] as usize;
                }
                if root != header.index() {
                    (outermost[root], nodes[root].parent) = (header.as_u32(), header.as_u32());
                    nodes[header.index()].size += nodes[root].size;
                    pending.extend(cfg.preds(Block::new(root)).iter().filter(|&&pred| cfg.is_reachable(pred)));
                }
            }
        }
        let (mut next_inside, mut next_outside) = (outermost, 0);
        for block in cfg.rpo() {
            let node = &mut nodes[block.index()];
            let next = next_inside.get_mut(node.parent as usize).unwrap_or(&mut next_outside);
            node.first = *next;
            *next += node.size;
            next_inside[block.index()] = node.first + 1;
        }
        Some(Self { nodes })
    }

    /// Whether a loop starts at `block`.
    #[inline]
    pub fn is_header(&self, block: Block) -> bool {
        self.nodes[block.index()].is_header
    }

    /// Whether `block` lies in the loop of `header`, or in one within it.
    #[inline]
    pub fn contains(&self, header: Block, block: Block) -> bool {
        let header = self.nodes[header.index()];
        header.is_header && self.nodes[block.index()].first.wrapping_sub(header.first) < header.size
    }

    /// The headers of the loops that `block` lies in, innermost first.
    pub fn around(&self, block: Block) -> impl Iterator<Item = Block> + '_ {
        let parent =
            |block: &Block| Some(self.nodes[block.index()].parent).filter(|&id| id != NONE).map(Block::from_u32);
        std::iter::successors(Some(block), parent).skip(usize::from(!self.is_header(block)))
    }
}
