//! From a failed fact to its nearest root cause.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use surmise_attributor::Cx;

use crate::blame::{Blocker, Root, Verdict, Want, judge};

/// The verdicts so far. Each costs several replays, and many chains share it.
#[derive(Default)]
pub struct Verdicts(FxHashMap<Want, Verdict>);

/// Each link is blocked by the next, and the last by the root.
pub struct Chain {
    pub links: Vec<(Want, Blocker)>,
    pub last: Want,
    pub root: Root,
}

impl Verdicts {
    pub fn of(&mut self, cx: &Cx<'_>, want: Want) -> &Verdict {
        self.0.entry(want).or_insert_with(|| judge(cx, want))
    }

    /// A chain with the fewest links. One that ends in an unknown cause is taken only if there is no other.
    pub fn shortest_chain(&mut self, cx: &Cx<'_>, start: Want) -> Chain {
        let mut came_from: FxHashMap<Want, Option<(Want, Blocker)>> = [(start, None)].into_iter().collect();
        let (mut queue, mut end) = (VecDeque::from([start]), None);
        while let Some(want) = queue.pop_front() {
            match self.of(cx, want) {
                Verdict::Root(Root::Unknown) => end = end.or(Some((want, Root::Unknown))),
                Verdict::Root(root) => {
                    end = Some((want, root.clone()));
                    break;
                }
                Verdict::Blocked(blockers) => blockers.iter().for_each(|&blocker| {
                    if let Entry::Vacant(entry) = came_from.entry(blocker.want) {
                        entry.insert(Some((want, blocker)));
                        queue.push_back(blocker.want);
                    }
                }),
            }
        }
        let (last, root) = end.unwrap_or_else(|| self.circle_behind(cx, start));
        let mut links: Vec<_> = std::iter::successors(came_from[&last], |(want, _)| came_from[want]).collect();
        links.reverse();
        Chain { links, last, root }
    }

    /// Follows first blockers from a fact that no root blocks, to where they begin to go round.
    pub fn circle_behind(&mut self, cx: &Cx<'_>, start: Want) -> (Want, Root) {
        let (mut path, mut places, mut want) = (Vec::new(), FxHashMap::default(), start);
        loop {
            if let Some(first) = places.insert(want, path.len()) {
                return (want, Root::Circle(path.split_off(first)));
            }
            path.push(want.fact);
            match self.of(cx, want) {
                Verdict::Root(root) => return (want, root.clone()),
                Verdict::Blocked(blockers) => want = blockers[0].want,
            }
        }
    }
}
