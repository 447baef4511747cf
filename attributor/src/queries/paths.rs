//! What is sure to happen on every path from a function's entry.

use rustc_hash::FxHashMap;
use surmise_ir::Block;

use super::Code;
use crate::lattice::Lattice;

impl Code<'_> {
    /// Works backwards to the entry, in one pass over the blocks that paths reach before they stop.
    ///
    /// `at_start` gives the fact at the start of a block from those at its successors; a dead edge has the best.
    /// It must not ask about the successors of a block that `stops` accepts. A path may go round a loop for good,
    /// so a back edge has the fact `endless`. One that closes a cycle with several ways in has the worst.
    pub fn along_all_paths<L: Lattice>(
        &self,
        endless: &L,
        stops: impl Fn(Block) -> bool,
        mut at_start: impl FnMut(Block, &dyn Fn(Block) -> L) -> L,
    ) -> L {
        let successors = |block| if stops(block) { &[] } else { self.index.cfg.succs(block) };
        let entry = self.body.entry();
        if successors(entry).is_empty() {
            return at_start(entry, &|_| L::worst());
        }
        // A block on the stack has no fact yet.
        let mut facts: FxHashMap<Block, Option<L>> = [(entry, None)].into_iter().collect();
        let mut stack = vec![(entry, successors(entry))];
        while let Some((block, rest)) = stack.last_mut() {
            let block = *block;
            if let Some(&next) = rest.split_off_first() {
                if !facts.contains_key(&next) && self.is_edge_live(block, next) {
                    facts.insert(next, None);
                    stack.push((next, successors(next)));
                }
                continue;
            }
            let fact = at_start(block, &|next| match facts.get(&next) {
                _ if !self.is_edge_live(block, next) => L::best(),
                Some(Some(fact)) => fact.clone(),
                // A path that leaves the loop has a shorter one within it that never takes this edge.
                _ if *endless != L::worst() && self.index.dominators().dominates(next, block) => endless.clone(),
                _ => L::worst(),
            });
            facts.insert(block, Some(fact));
            stack.pop();
        }
        facts.remove(&entry).flatten().expect("the entry is the last block to get its fact")
    }
}
