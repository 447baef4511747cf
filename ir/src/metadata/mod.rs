//! Metadata: nodes, attachments and debug records.
//!
//! A node is a short header and a run of [`MdOperand`]s in a flat buffer. [`NodeKind::fields`] is the one table of
//! what each kind holds. There are two ways to make one:
//!
//! - *Listed* nodes have consecutive ids, may be distinct or cyclic, and can be changed. A parallel reader numbers the
//!   definitions in source order, fills one [`NodeBuffer`] on each thread, and appends the buffers in order.
//! - *Interned* nodes are made through a shared reference, and are equal when their ids are. They suit nodes written
//!   inline, such as `!DIExpression()`. Their ids depend on thread timing, so they must not decide an order.

mod attachment;
mod body;
mod node;
mod schema;
mod vocabulary;

use std::borrow::Borrow;

pub use attachment::*;
pub use body::*;
pub use node::*;
pub use schema::*;
use smallvec::SmallVec;
pub use vocabulary::*;

use crate::intern::Interner;
use crate::{Symbol, entity};

entity! {
    /// A metadata node. `Md::new(n)` is the listed node at position `n`.
    Md "md";
    /// An operand of type `metadata` in one body.
    MetadataArg "metadata";
    /// A `!DIArgList(...)` in one body.
    ArgList "arglist";
}

impl Md {
    const INTERNED: u32 = 1 << 31;
    /// `!{}`
    pub const EMPTY_TUPLE: Self = Self(Self::INTERNED);
    /// `!DIExpression()`
    pub const EMPTY_EXPRESSION: Self = Self(Self::INTERNED + 1);

    /// Whether the node is interned and not listed.
    #[inline]
    pub const fn is_interned(self) -> bool {
        self.0 >= Self::INTERNED
    }
}

/// `!name = !{nodes...}`
#[derive(Clone, Debug)]
pub struct NamedMetadata {
    /// The name, without the `!`.
    pub name: Symbol,
    /// The nodes.
    pub nodes: Vec<Md>,
}

/// A listed node, with the place of its operands.
#[derive(Clone, Copy, Debug)]
struct Entry {
    kind: NodeKind,
    distinct: bool,
    /// The length of a list, or else which fields are given.
    shape: u32,
    buffer: u32,
    start: u32,
}

impl Entry {
    #[inline]
    fn store(node: Node<'_>, buffer: usize, operands: &mut Vec<MdOperand>) -> Self {
        let start = operands.len();
        operands.extend_from_slice(node.operands);
        assert!(u32::try_from(operands.len()).is_ok(), "a buffer holds fewer than 2^32 operands");
        let shape = if node.kind.is_list() { node.operands.len() as u32 } else { node.given };
        Self { kind: node.kind, distinct: node.distinct, shape, buffer: buffer as u32, start: start as u32 }
    }

    #[inline]
    fn range(self) -> std::ops::Range<usize> {
        let len = if self.kind.is_list() { self.shape } else { self.shape.count_ones() };
        self.start as usize..self.start as usize + len as usize
    }
}

/// Listed nodes that one thread makes, for [`Metadata::append`].
#[derive(Debug, Default)]
pub struct NodeBuffer {
    entries: Vec<Entry>,
    operands: Vec<MdOperand>,
}

impl NodeBuffer {
    /// Adds a node. It may name nodes that do not exist yet.
    #[inline]
    pub fn push(&mut self, node: Node<'_>) {
        self.entries.push(Entry::store(node, 0, &mut self.operands));
    }
}

/// An interned node: its kind and given fields as two numbers, and then its operands.
#[derive(PartialEq, Eq, Hash)]
struct Interned(Box<[MdOperand]>);

impl Borrow<[MdOperand]> for Interned {
    fn borrow(&self) -> &[MdOperand] {
        &self.0
    }
}

/// A module's nodes and named lists.
pub struct Metadata {
    entries: Vec<Entry>,
    /// The first takes the nodes that are added one by one.
    buffers: Vec<Vec<MdOperand>>,
    interned: Interner<Interned>,
    /// The named lists, in source order. No two share a name.
    pub named: Vec<NamedMetadata>,
}

impl Default for Metadata {
    fn default() -> Self {
        let metadata =
            Self { entries: Vec::new(), buffers: vec![Vec::new()], interned: Interner::default(), named: Vec::new() };
        // These come first, so that their ids are the associated constants.
        metadata.intern_slowly(Node::tuple(&[]));
        metadata.intern_slowly(Node::expression(&[]));
        metadata
    }
}

impl Metadata {
    /// What a node holds.
    #[inline]
    pub fn node(&self, md: Md) -> Node<'_> {
        if md.is_interned() {
            let [MdOperand::Int(kind), MdOperand::Int(given), ref operands @ ..] =
                *self.interned.get(md.0 - Md::INTERNED).0
            else {
                unreachable!("an interned node starts with its kind and given fields")
            };
            return Node { kind: NodeKind::ALL[kind as usize], distinct: false, given, operands };
        }
        let entry = self.entries[md.0 as usize];
        let given = if entry.kind.is_list() { 0 } else { entry.shape };
        let operands = &self.buffers[entry.buffer as usize][entry.range()];
        Node { kind: entry.kind, distinct: entry.distinct, given, operands }
    }

    /// The kind of a node.
    #[inline]
    pub fn kind(&self, md: Md) -> NodeKind {
        if md.is_interned() { self.node(md).kind } else { self.entries[md.0 as usize].kind }
    }

    /// The members of a node, if it is a tuple.
    #[inline]
    pub fn tuple(&self, md: Md) -> Option<&[MdOperand]> {
        let node = self.node(md);
        (node.kind == NodeKind::Tuple).then_some(node.operands)
    }

    /// The number of listed nodes. The next one gets this id, so a node can be made to name itself.
    #[inline]
    pub fn listed_count(&self) -> usize {
        self.entries.len()
    }

    /// The listed nodes, in order.
    pub fn listed(&self) -> impl ExactSizeIterator<Item = Md> + use<> {
        (0..self.entries.len() as u32).map(Md)
    }

    /// The interned nodes, in an order that differs between runs.
    pub fn interned(&self) -> impl ExactSizeIterator<Item = Md> + use<> {
        (0..self.interned.len() as u32).map(|index| Md(Md::INTERNED + index))
    }

    /// The size of a side table with a place for every node.
    pub fn slot_count(&self) -> usize {
        self.entries.len() + self.interned.len()
    }

    /// A node's place in a side table, until another is listed.
    #[inline]
    pub fn slot(&self, md: Md) -> usize {
        if md.is_interned() { self.entries.len() + (md.0 - Md::INTERNED) as usize } else { md.0 as usize }
    }

    /// Interns a node.
    ///
    /// # Panics
    /// If it is distinct.
    #[inline]
    pub fn intern(&self, node: Node<'_>) -> Md {
        assert!(!node.distinct, "a distinct node is listed, not interned");
        match (node.kind, node.operands) {
            (NodeKind::Tuple, []) => Md::EMPTY_TUPLE,
            (NodeKind::Expression, []) => Md::EMPTY_EXPRESSION,
            _ => self.intern_slowly(node),
        }
    }

    fn intern_slowly(&self, node: Node<'_>) -> Md {
        let mut key = SmallVec::<[_; 16]>::from_slice(&[MdOperand::Int(node.kind as u32), MdOperand::Int(node.given)]);
        key.extend_from_slice(node.operands);
        Md(Md::INTERNED + self.interned.intern_with::<_, [MdOperand]>(&key[..], |key| Interned(key.into())))
    }

    /// Lists a node.
    pub fn add(&mut self, node: Node<'_>) -> Md {
        let md = Md(self.entries.len() as u32);
        assert!(!md.is_interned(), "a module lists fewer than 2^31 nodes");
        self.entries.push(Entry::store(node, 0, &mut self.buffers[0]));
        md
    }

    /// Lists the nodes of a buffer, in the order that they were pushed.
    pub fn append(&mut self, mut nodes: NodeBuffer) {
        let buffer = self.buffers.len() as u32;
        self.entries.extend(nodes.entries.iter().map(|&entry| Entry { buffer, ..entry }));
        assert!(self.entries.len() <= Md::INTERNED as usize, "a module lists fewer than 2^31 nodes");
        nodes.operands.shrink_to_fit();
        self.buffers.push(nodes.operands);
    }

    /// Makes a listed node hold something else.
    ///
    /// # Panics
    /// If `md` is interned.
    pub fn replace(&mut self, md: Md, node: Node<'_>) {
        assert!(!md.is_interned(), "an interned node never changes");
        self.entries[md.0 as usize] = Entry::store(node, 0, &mut self.buffers[0]);
    }

    /// The members or given fields of a listed node, to change in place.
    ///
    /// # Panics
    /// If `md` is interned.
    pub fn operands_mut(&mut self, md: Md) -> &mut [MdOperand] {
        assert!(!md.is_interned(), "an interned node never changes");
        let entry = self.entries[md.0 as usize];
        &mut self.buffers[entry.buffer as usize][entry.range()]
    }

    /// Gives one field of a listed node a value.
    ///
    /// # Panics
    /// If `md` is interned, or its kind has no such field.
    pub fn set_field(&mut self, md: Md, field: Field, value: impl Into<MdOperand>) {
        let node = self.node(md);
        let (mut fields, distinct) = (Fields::of(node), node.distinct);
        fields.set(field, value);
        self.replace(md, fields.node().with_distinct(distinct));
    }

    /// The nodes of a named list; none if there is no such list.
    pub fn named_nodes(&self, name: Symbol) -> &[Md] {
        self.named.iter().find(|list| list.name == name).map_or(&[], |list| &list.nodes)
    }

    /// The nodes of a named list, which is added if it is missing.
    pub fn named_nodes_mut(&mut self, name: Symbol) -> &mut Vec<Md> {
        let at = self.named.iter().position(|list| list.name == name).unwrap_or_else(|| {
            self.named.push(NamedMetadata { name, nodes: Vec::new() });
            self.named.len() - 1
        });
        &mut self.named[at].nodes
    }
}
