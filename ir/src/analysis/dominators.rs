//! The dominator tree, by Lengauer and Tarjan's algorithm with path compression: `O(e log n)` on any graph.

use cranelift_entity::packed_option::PackedOption;
use smallvec::{SmallVec, smallvec};

use super::cfg::{Cfg, UNREACHED};
use super::lists::Lists;
use crate::{Block, EntityRef};

/// Which blocks lie on every path from the entry to which others.
#[derive(Clone, Debug)]
pub struct Dominators {
    nodes: Vec<Node>,
    children: Lists<Block>,
}

/// A block's subtree is the run of `size` numbers from `first`, in a preorder of the dominator tree.
#[derive(Clone, Copy, Debug)]
struct Node {
    idom: PackedOption<Block>,
    first: u32,
    size: u32,
}

impl Dominators {
    /// The tree of the blocks that the entry reaches.
    pub fn new(cfg: &Cfg) -> Self {
        let mut nodes = vec![Node { idom: None.into(), first: UNREACHED, size: 0 }; cfg.block_capacity()];
        let vertices = Search::new(cfg).find_idoms(cfg);
        for vertex in &vertices[1..] {
            nodes[vertex.block.index()].idom = vertices[vertex.idom as usize].block.into();
        }
        // A dominator comes before what it dominates, so sizes add up backwards and numbers are dealt forwards.
        for block in cfg.rpo().iter().rev() {
            nodes[block.index()].size += 1;
            if let Some(idom) = nodes[block.index()].idom.expand() {
                nodes[idom.index()].size += nodes[block.index()].size;
            }
        }
        let children = Lists::group(nodes.len(), || {
            cfg.rpo().iter().filter_map(|&block| Some((nodes[block.index()].idom.expand()?.index(), block)))
        });
        nodes[cfg.rpo()[0].index()].first = 0;
        for block in cfg.rpo() {
            let mut next = nodes[block.index()].first + 1;
            for child in children.get(block.index()) {
                nodes[child.index()].first = next;
                next += nodes[child.index()].size;
            }
        }
        Self { nodes, children }
    }

    /// The closest block that strictly dominates `block`. The entry and unreachable blocks have none.
    #[inline]
    pub fn idom(&self, block: Block) -> Option<Block> {
        self.nodes[block.index()].idom.expand()
    }

    /// Whether every path from the entry to `b` goes through `a`.
    ///
    /// A block dominates itself, and as in LLVM every block dominates an unreachable one.
    #[inline]
    pub fn dominates(&self, a: Block, b: Block) -> bool {
        let (a, b) = (self.nodes[a.index()], self.nodes[b.index()]);
        b.first == UNREACHED || b.first.wrapping_sub(a.first) < a.size
    }

    /// The place of a reachable block in a preorder of the tree: the blocks that it dominates follow it directly.
    #[inline]
    pub fn preorder(&self, block: Block) -> u32 {
        self.nodes[block.index()].first
    }

    /// The blocks whose immediate dominator is `block`, in reverse postorder.
    #[inline]
    pub fn children(&self, block: Block) -> &[Block] {
        self.children.get(block.index())
    }
}

const NONE: u32 = u32::MAX;

/// A block of the depth-first tree. All other fields are preorder numbers.
struct Vertex {
    block: Block,
    parent: u32,
    semi: u32,
    idom: u32,
    /// The parent in the forest of finished vertices, moved up by compression.
    ancestor: u32,
    /// The vertex with the least `semi` from here up to `ancestor`, which is left out.
    least: u32,
    /// The vertices whose semidominator this is, as a linked list.
    bucket: u32,
    next_in_bucket: u32,
}

struct Search {
    vertices: Vec<Vertex>,
    number: Vec<u32>,
    path: Vec<u32>,
}

impl Search {
    fn new(cfg: &Cfg) -> Self {
        let mut vertices = Vec::with_capacity(cfg.rpo().len());
        let mut number = vec![UNREACHED; cfg.block_capacity()];
        let mut pending: SmallVec<[_; 32]> = smallvec![(cfg.rpo()[0], 0)];
        while let Some((block, parent)) = pending.pop() {
            if number[block.index()] == UNREACHED {
                let own = vertices.len() as u32;
                number[block.index()] = own;
                let (bucket, next_in_bucket) = (NONE, NONE);
                vertices.push(Vertex {
                    block,
                    parent,
                    semi: own,
                    idom: 0,
                    ancestor: NONE,
                    least: own,
                    bucket,
                    next_in_bucket,
                });
                pending.extend(cfg.succs(block).iter().map(|&next| (next, own)));
            }
        }
        Self { vertices, number, path: Vec::new() }
    }

    fn find_idoms(mut self, cfg: &Cfg) -> Vec<Vertex> {
        for own in (1..self.vertices.len()).rev() {
            let Vertex { block, parent, mut semi, .. } = self.vertices[own];
            for pred in cfg.preds(block) {
                let from = self.number[pred.index()];
                if from != UNREACHED {
                    let least = self.least_above(from);
                    semi = semi.min(self.semi(least));
                }
            }
            let next_in_bucket = std::mem::replace(&mut self.vertices[semi as usize].bucket, own as u32);
            self.vertices[own] = Vertex { semi, ancestor: parent, next_in_bucket, ..self.vertices[own] };

            let mut waiting = std::mem::replace(&mut self.vertices[parent as usize].bucket, NONE);
            while waiting != NONE {
                let least = self.least_above(waiting);
                self.vertices[waiting as usize].idom =
                    if self.semi(least) < self.semi(waiting) { least } else { parent };
                waiting = self.vertices[waiting as usize].next_in_bucket;
            }
        }
        // Where the semidominator is not the answer, `idom` names an earlier vertex that shares the answer.
        for own in 1..self.vertices.len() {
            let Vertex { idom, semi, .. } = self.vertices[own];
            if idom != semi {
                self.vertices[own].idom = self.vertices[idom as usize].idom;
            }
        }
        self.vertices
    }

    fn semi(&self, vertex: u32) -> u32 {
        self.vertices[vertex as usize].semi
    }

    /// The vertex with the least semidominator on the way from `start` to the root of its finished tree.
    fn least_above(&mut self, start: u32) -> u32 {
        let mut top = start;
        while let above = self.vertices[top as usize].ancestor
            && above != NONE
            && self.vertices[above as usize].ancestor != NONE
        {
            self.path.push(top);
            top = above;
        }
        while let Some(below) = self.path.pop() {
            let Vertex { ancestor, least, .. } = self.vertices[top as usize];
            if self.semi(least) < self.semi(self.vertices[below as usize].least) {
                self.vertices[below as usize].least = least;
            }
            self.vertices[below as usize].ancestor = ancestor;
            top = below;
        }
        self.vertices[start as usize].least
    }
}
