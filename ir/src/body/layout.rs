//! Where blocks and instructions stand. Each block is a doubly linked list, so edits take constant time.

use std::iter::successors;

use cranelift_entity::PrimaryMap;
use cranelift_entity::packed_option::PackedOption;

use crate::prefetch::prefetch;
use crate::{Block, Body, Inst};

#[derive(Clone, Debug, Default)]
pub(super) struct Layout {
    insts: PrimaryMap<Inst, InstLinks>,
    blocks: PrimaryMap<Block, BlockLinks>,
    first: PackedOption<Block>,
    last: PackedOption<Block>,
}

#[derive(Clone, Copy, Debug, Default)]
struct InstLinks {
    block: PackedOption<Block>,
    prev: PackedOption<Inst>,
    next: PackedOption<Inst>,
}

#[derive(Clone, Copy, Debug, Default)]
struct BlockLinks {
    first: PackedOption<Inst>,
    last: PackedOption<Inst>,
    prev: PackedOption<Block>,
    next: PackedOption<Block>,
}

impl Layout {
    pub(super) fn prefetch(&self) {
        prefetch(self.blocks.as_values_slice(), |links| links.first);
        prefetch(self.insts.as_values_slice(), |links| links.next);
    }

    pub(super) fn clear(&mut self) {
        self.insts.clear();
        self.blocks.clear();
        (self.first, self.last) = Default::default();
    }

    #[inline]
    pub(super) fn add_inst(&mut self) {
        self.insts.push(InstLinks::default());
    }

    /// Makes `next` follow `prev` in `block`, where `None` is an end of the block.
    #[inline]
    fn join_insts(&mut self, block: Block, prev: Option<Inst>, next: Option<Inst>) {
        *prev.map_or(&mut self.blocks[block].first, |prev| &mut self.insts[prev].next) = next.into();
        *next.map_or(&mut self.blocks[block].last, |next| &mut self.insts[next].prev) = prev.into();
    }

    #[inline]
    fn place_inst(&mut self, inst: Inst, block: Block, prev: Option<Inst>, next: Option<Inst>) {
        assert!(self.insts[inst].block.is_none(), "an instruction stands in one place");
        self.insts[inst].block = block.into();
        self.join_insts(block, prev, Some(inst));
        self.join_insts(block, Some(inst), next);
    }

    fn join_blocks(&mut self, prev: Option<Block>, next: Option<Block>) {
        *prev.map_or(&mut self.first, |prev| &mut self.blocks[prev].next) = next.into();
        *next.map_or(&mut self.last, |next| &mut self.blocks[next].prev) = prev.into();
    }

    fn add_block(&mut self, prev: Option<Block>, next: Option<Block>) -> Block {
        let block = self.blocks.push(BlockLinks::default());
        self.join_blocks(prev, Some(block));
        self.join_blocks(Some(block), next);
        block
    }
}

impl Body {
    /// One more than the largest block id: the size of a side table. Removed blocks count.
    #[inline]
    pub fn block_capacity(&self) -> usize {
        self.layout.blocks.len()
    }

    /// The first block.
    ///
    /// # Panics
    /// If the body has no block yet.
    #[inline]
    pub fn entry(&self) -> Block {
        self.layout.first.expect("a body has an entry block")
    }

    /// The blocks in their order.
    #[inline]
    pub fn blocks(&self) -> impl Iterator<Item = Block> + '_ {
        successors(self.layout.first.expand(), |&block| self.layout.blocks[block].next.expand())
    }

    /// Whether `block` has not been removed.
    pub fn has_block(&self, block: Block) -> bool {
        self.layout.blocks.get(block).is_some_and(|links| links.prev.is_some() || self.layout.first == block.into())
    }

    /// The instructions of one block in their order.
    #[inline]
    pub fn block_insts(&self, block: Block) -> impl Iterator<Item = Inst> + '_ {
        successors(self.first_inst(block), |&inst| self.next_inst(inst))
    }

    /// All instructions in their order.
    #[inline]
    pub fn insts(&self) -> impl Iterator<Item = Inst> + '_ {
        self.blocks().flat_map(|block| self.block_insts(block))
    }

    /// The first instruction of a block.
    #[inline]
    pub fn first_inst(&self, block: Block) -> Option<Inst> {
        self.layout.blocks[block].first.expand()
    }

    /// The last instruction of a block: in valid IR, its terminator.
    #[inline]
    pub fn last_inst(&self, block: Block) -> Option<Inst> {
        self.layout.blocks[block].last.expand()
    }

    /// The instruction after `inst` in its block.
    #[inline]
    pub fn next_inst(&self, inst: Inst) -> Option<Inst> {
        self.layout.insts[inst].next.expand()
    }

    /// The instruction before `inst` in its block.
    #[inline]
    pub fn prev_inst(&self, inst: Inst) -> Option<Inst> {
        self.layout.insts[inst].prev.expand()
    }

    /// Whether `inst` stands in a block.
    #[inline]
    pub fn has_inst(&self, inst: Inst) -> bool {
        self.layout.insts.get(inst).is_some_and(|links| links.block.is_some())
    }

    /// The block that `inst` stands in.
    ///
    /// # Panics
    /// If it stands nowhere.
    #[inline]
    pub fn block_of(&self, inst: Inst) -> Block {
        self.layout.insts[inst].block.expect("the instruction stands in a block")
    }

    /// Adds an empty block at the end.
    pub fn append_block(&mut self) -> Block {
        self.layout.add_block(self.layout.last.expand(), None)
    }

    /// Adds an empty block after another.
    pub fn insert_block_after(&mut self, after: Block) -> Block {
        self.layout.add_block(Some(after), self.layout.blocks[after].next.expand())
    }

    /// Adds an empty block before another.
    pub fn insert_block_before(&mut self, before: Block) -> Block {
        self.layout.add_block(self.layout.blocks[before].prev.expand(), Some(before))
    }

    /// Puts an instruction that stands nowhere at the end of `block`.
    #[inline]
    pub fn append_inst(&mut self, inst: Inst, block: Block) {
        self.layout.place_inst(inst, block, self.last_inst(block), None);
    }

    /// Puts an instruction that stands nowhere before another.
    pub fn insert_inst_before(&mut self, inst: Inst, before: Inst) {
        self.layout.place_inst(inst, self.block_of(before), self.prev_inst(before), Some(before));
    }

    /// Takes an instruction out of its block, and nothing more: its uses and debug records are not touched.
    pub fn unlink_inst(&mut self, inst: Inst) {
        self.layout.join_insts(self.block_of(inst), self.prev_inst(inst), self.next_inst(inst));
        self.layout.insts[inst] = InstLinks::default();
    }

    /// Takes a block and its instructions out, and nothing more: branches and phis that name it are not touched.
    pub fn unlink_block(&mut self, block: Block) {
        assert!(self.has_block(block), "a block is removed once");
        while let Some(inst) = self.first_inst(block) {
            self.unlink_inst(inst);
        }
        let links = std::mem::take(&mut self.layout.blocks[block]);
        self.layout.join_blocks(links.prev.expand(), links.next.expand());
    }
}
