//! The unsettled nodes of one stage: who reads whom, and who runs next.

use std::collections::VecDeque;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{PrimaryMap, entity_impl};

/// A fact that may still change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Node(u32);
entity_impl!(Node);

#[derive(Clone, Copy, PartialEq, Eq)]
struct Edge(u32);
entity_impl!(Edge);

/// The only topic of a plain attribute.
pub(super) const WHOLE: u32 = 0;

/// Nodes wait in one queue for each factor of 16 in the cost of an update.
const QUEUES: usize = 6;

struct NodeData {
    table: u16,
    row: u32,
    queue: u8,
    is_queued: bool,
    readers: PackedOption<Edge>,
    mailbox: Option<Box<Mailbox>>,
}

/// What only a heavy node needs.
#[derive(Default)]
struct Mailbox {
    has_started: bool,
    wants_quiet: bool,
    tokens: Vec<u32>,
    readers_by_topic: Vec<PackedOption<Edge>>,
}

/// One link in a list of readers. It is used up when it wakes its reader, who then reads again.
#[derive(Clone, Copy)]
struct EdgeData {
    reader: Node,
    token: u32,
    next: PackedOption<Edge>,
}

#[derive(Default)]
pub(super) struct Graph {
    nodes: PrimaryMap<Node, NodeData>,
    edges: PrimaryMap<Edge, EdgeData>,
    queues: [VecDeque<Node>; QUEUES],
    waiting_for_quiet: Vec<Node>,
    /// How often anything was published.
    pub(super) changes: u64,
}

impl Graph {
    pub(super) fn add(&mut self, table: u16, row: u32, is_heavy: bool) -> Node {
        let mailbox = is_heavy.then(Box::default);
        self.nodes.push(NodeData { table, row, queue: 0, is_queued: false, readers: None.into(), mailbox })
    }

    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    /// The table and row that hold a node's fact.
    pub(super) fn place(&self, node: Node) -> (u16, u32) {
        (self.nodes[node].table, self.nodes[node].row)
    }

    pub(super) fn subscribe(&mut self, input: Node, topic: u32, reader: Node, token: u32) {
        let input = &mut self.nodes[input];
        let head = match &mut input.mailbox {
            None => &mut input.readers,
            Some(mailbox) => {
                let heads = &mut mailbox.readers_by_topic;
                heads.resize(heads.len().max(topic as usize + 1), None.into());
                &mut heads[topic as usize]
            }
        };
        if head.expand().is_none_or(|last| (self.edges[last].reader, self.edges[last].token) != (reader, token)) {
            *head = self.edges.push(EdgeData { reader, token, next: *head }).into();
        }
    }

    #[inline]
    pub(super) fn publish(&mut self, input: Node, topic: u32) {
        self.changes += 1;
        let input = &mut self.nodes[input];
        let mut next = match &mut input.mailbox {
            None => input.readers.take(),
            Some(mailbox) => mailbox.readers_by_topic.get_mut(topic as usize).and_then(PackedOption::take),
        };
        while let Some(edge) = next {
            let EdgeData { reader, token, next: rest } = self.edges[edge];
            if let Some(mailbox) = &mut self.nodes[reader].mailbox {
                mailbox.tokens.push(token);
            }
            self.enqueue(reader);
            next = rest.expand();
        }
    }

    pub(super) fn enqueue(&mut self, node: Node) {
        let data = &mut self.nodes[node];
        if !std::mem::replace(&mut data.is_queued, true) {
            self.queues[usize::from(data.queue)].push_back(node);
        }
    }

    /// The next node of the cheapest queue. `pick` is given that queue's length, and says which one.
    pub(super) fn dequeue(&mut self, pick: impl FnOnce(usize) -> usize) -> Option<Node> {
        let queue = self.queues.iter_mut().find(|queue| !queue.is_empty())?;
        let node = queue.swap_remove_front(pick(queue.len()))?;
        self.nodes[node].is_queued = false;
        Some(node)
    }

    /// Makes a node with many inputs wait until all cheaper nodes are quiet, so that it takes their changes in one
    /// run and not in one each. A heavy node pays only for what changed, and never waits.
    pub(super) fn set_cost(&mut self, node: Node, reads: u32) {
        if self.nodes[node].mailbox.is_none() {
            self.nodes[node].queue = ((reads / 2).max(1).ilog(16) as u8).min(QUEUES as u8 - 1);
        }
    }

    /// The tokens that a heavy node has been sent, or `None` before its first run and for a plain node.
    pub(super) fn take_tokens(&mut self, node: Node) -> Option<Vec<u32>> {
        let mailbox = self.nodes[node].mailbox.as_mut()?;
        std::mem::replace(&mut mailbox.has_started, true).then(|| std::mem::take(&mut mailbox.tokens))
    }

    pub(super) fn wake_when_quiet(&mut self, node: Node) {
        let mailbox = self.nodes[node].mailbox.as_mut().expect("only a heavy node waits for quiet");
        if !std::mem::replace(&mut mailbox.wants_quiet, true) {
            self.waiting_for_quiet.push(node);
        }
    }

    pub(super) fn take_waiting(&mut self) -> Vec<Node> {
        for &node in &self.waiting_for_quiet {
            self.nodes[node].mailbox.iter_mut().for_each(|mailbox| mailbox.wants_quiet = false);
        }
        std::mem::take(&mut self.waiting_for_quiet)
    }

    /// Forgets all nodes, after telling `settle` where each one's fact is.
    pub(super) fn clear(&mut self, mut settle: impl FnMut(u16, u32)) {
        self.nodes.values().for_each(|node| settle(node.table, node.row));
        self.nodes.clear();
        self.edges.clear();
        self.queues.iter_mut().for_each(VecDeque::clear);
    }
}
