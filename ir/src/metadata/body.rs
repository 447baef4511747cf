//! The metadata of one body: attachments, debug records and `metadata` operands.

use std::iter::successors;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{PrimaryMap, SecondaryMap};
use smallvec::SmallVec;

use super::{ArgList, Md, MdKind, MdOperand, MetadataArg};
use crate::prefetch::prefetch;
use crate::{Inst, Value, entity, keywords};

keywords! {
    /// What a debug record says. IR text puts a `#` before the keyword.
    RecordKind {
        Value = "dbg_value",
        Declare = "dbg_declare",
        DeclareValue = "dbg_declare_value",
        Assign = "dbg_assign",
        Label = "dbg_label",
    }
}

/// A statement about a source variable or label that stands before an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DebugRecord {
    /// What it says.
    pub kind: RecordKind,
    /// The variable's value or address: a value, an argument list or `!{}`. Null for a label.
    pub value: MdOperand,
    /// The `DILocalVariable` or `DILabel`.
    pub variable: Md,
    /// The `DIExpression` applied to `value`. Empty for a label.
    pub expression: Md,
    /// The `DILocation`.
    pub location: Md,
    /// The rest of a `#dbg_assign`.
    pub assignment: Option<Assignment>,
}

/// What ties a `#dbg_assign` to a store.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Assignment {
    /// The `DIAssignID`.
    pub id: Md,
    /// Where the store writes.
    pub address: MdOperand,
    /// The `DIExpression` applied to `address`.
    pub expression: Md,
}

impl DebugRecord {
    /// A `#dbg_value`, `#dbg_declare` or `#dbg_declare_value`.
    pub const fn new(kind: RecordKind, value: MdOperand, variable: Md, expression: Md, location: Md) -> Self {
        Self { kind, value, variable, expression, location, assignment: None }
    }

    /// A `#dbg_label`.
    pub const fn label(label: Md, location: Md) -> Self {
        Self::new(RecordKind::Label, MdOperand::Null, label, Md::EMPTY_EXPRESSION, location)
    }

    /// The operands, in the order that they are written.
    #[inline]
    pub fn operands(&self) -> SmallVec<[MdOperand; 7]> {
        let (variable, expression, location) = (self.variable.into(), self.expression.into(), self.location.into());
        let null = MdOperand::Null;
        let (operands, len) = match (self.kind, self.assignment) {
            (RecordKind::Label, _) => ([variable, location, null, null, null, null, null], 2),
            (_, None) => ([self.value, variable, expression, location, null, null, null], 4),
            (_, Some(store)) => (
                [self.value, variable, expression, store.id.into(), store.address, store.expression.into(), location],
                7,
            ),
        };
        SmallVec::from_buf_and_len(operands, len)
    }
}

entity! {
    /// A place in the buffer of `Lists`.
    Link "link";
}

/// A list for each instruction, all linked through one buffer.
#[derive(Clone, Debug)]
struct Lists<T> {
    /// The last link of each list. Lists are rings, so its successor is the first.
    last: SecondaryMap<Inst, PackedOption<Link>>,
    links: PrimaryMap<Link, (T, Link)>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { last: SecondaryMap::new(), links: PrimaryMap::new() }
    }
}

impl<T: Copy> Lists<T> {
    fn prefetch(&self) {
        prefetch(self.last.values().as_slice(), Clone::clone);
        prefetch(self.links.as_values_slice(), |link| link.1);
    }

    fn clear(&mut self) {
        self.last.clear();
        self.links.clear();
    }

    #[inline]
    fn links(&self, inst: Inst) -> impl Iterator<Item = Link> + '_ {
        let last = self.last[inst].expand();
        successors(last.map(|last| self.links[last].1), move |&link| (Some(link) != last).then(|| self.links[link].1))
    }

    #[inline]
    fn iter(&self, inst: Inst) -> impl Iterator<Item = &T> {
        self.links(inst).map(|link| &self.links[link].0)
    }

    #[inline]
    fn push(&mut self, inst: Inst, item: T) {
        let ring = self.links.push((item, self.links.next_key()));
        self.last[inst] = self.join(self.last[inst].expand(), ring).into();
    }

    /// Puts the ring that ends in `front` before the one that ends in `back`.
    #[inline]
    fn join(&mut self, front: Option<Link>, back: Link) -> Link {
        if let Some(front) = front {
            let first = self.links[front].1;
            self.links[front].1 = std::mem::replace(&mut self.links[back].1, first);
        }
        back
    }

    fn take(&mut self, inst: Inst) -> Option<Link> {
        self.last[inst].expand().inspect(|_| self.last[inst] = None.into())
    }

    fn retain(&mut self, inst: Inst, mut keep: impl FnMut(&mut T) -> bool) {
        let links: SmallVec<[Link; 8]> = self.links(inst).collect();
        self.take(inst);
        for link in links {
            if keep(&mut self.links[link].0) {
                self.links[link].1 = link;
                self.last[inst] = self.join(self.last[inst].expand(), link).into();
            }
        }
    }
}

/// A body's attachments, debug records and `metadata` operands. Tables grow only as they are filled.
#[derive(Clone, Debug, Default)]
pub struct BodyMetadata {
    locations: SecondaryMap<Inst, PackedOption<Md>>,
    attachments: Lists<(MdKind, Md)>,
    records: Lists<DebugRecord>,
    args: PrimaryMap<MetadataArg, MdOperand>,
    arg_lists: PrimaryMap<ArgList, SmallVec<[Value; 2]>>,
}

impl BodyMetadata {
    /// Forgets everything, but keeps the buffers.
    pub(crate) fn clear(&mut self) {
        let Self { locations, attachments, records, args, arg_lists } = self;
        locations.clear();
        attachments.clear();
        records.clear();
        args.clear();
        arg_lists.clear();
    }

    pub(crate) fn prefetch(&self) {
        prefetch(self.locations.values().as_slice(), Clone::clone);
        self.attachments.prefetch();
        self.records.prefetch();
    }

    /// Whether the body has never had any metadata.
    pub fn is_empty(&self) -> bool {
        self.locations.is_empty() && self.attachments.links.is_empty() && !self.has_records() && self.args.is_empty()
    }

    /// Whether the body has ever had a debug record.
    #[inline]
    pub fn has_records(&self) -> bool {
        !self.records.links.is_empty()
    }

    /// Whether the body has ever had an operand of type `metadata`.
    #[inline]
    pub fn has_args(&self) -> bool {
        !self.args.is_empty()
    }

    /// An instruction's `!dbg`.
    #[inline]
    pub fn location(&self, inst: Inst) -> Option<Md> {
        self.locations[inst].expand()
    }

    /// The node of one kind that is attached to an instruction.
    #[inline]
    pub fn attachment(&self, inst: Inst, kind: MdKind) -> Option<Md> {
        if kind == MdKind::DBG {
            return self.location(inst);
        }
        self.attachments.iter(inst).find(|&&(other, _)| other == kind).map(|&(_, md)| md)
    }

    /// An instruction's `!dbg`, and then its other attachments in the order that they were added.
    #[inline]
    pub fn attachments(&self, inst: Inst) -> impl Iterator<Item = (MdKind, Md)> + '_ {
        self.location(inst).map(|md| (MdKind::DBG, md)).into_iter().chain(self.other_attachments(inst))
    }

    /// An instruction's attachments apart from `!dbg`.
    #[inline]
    pub fn other_attachments(&self, inst: Inst) -> impl Iterator<Item = (MdKind, Md)> + '_ {
        self.attachments.iter(inst).copied()
    }

    /// Attaches a node, in place of any other of its kind.
    #[inline]
    pub fn set_attachment(&mut self, inst: Inst, kind: MdKind, md: Md) {
        if kind == MdKind::DBG {
            self.locations[inst] = md.into();
            return;
        }
        let existing = self.attachments.links(inst).find(|&link| self.attachments.links[link].0.0 == kind);
        match existing {
            Some(link) => self.attachments.links[link].0.1 = md,
            None => self.attachments.push(inst, (kind, md)),
        }
    }

    /// Removes the attachment of one kind, if there is one.
    pub fn remove_attachment(&mut self, inst: Inst, kind: MdKind) {
        self.retain_attachments(inst, |other, _| other != kind);
    }

    /// Keeps the attachments of an instruction that `keep` accepts, `!dbg` among them.
    pub fn retain_attachments(&mut self, inst: Inst, mut keep: impl FnMut(MdKind, Md) -> bool) {
        if self.location(inst).is_some_and(|md| !keep(MdKind::DBG, md)) {
            self.locations[inst] = None.into();
        }
        self.attachments.retain(inst, |&mut (kind, md)| keep(kind, md));
    }

    /// Gives `to` each attachment of `from`.
    pub fn copy_attachments(&mut self, from: Inst, to: Inst) {
        for (kind, md) in self.attachments(from).collect::<SmallVec<[_; 8]>>() {
            self.set_attachment(to, kind, md);
        }
    }

    /// The records that stand before an instruction, in order.
    #[inline]
    pub fn records(&self, inst: Inst) -> impl Iterator<Item = &DebugRecord> {
        self.records.iter(inst)
    }

    /// Puts a record directly before an instruction, after those that are there.
    #[inline]
    pub fn push_record(&mut self, inst: Inst, record: DebugRecord) {
        self.records.push(inst, record);
    }

    /// Moves the records of `from` ahead of those of `to`, in constant time.
    pub fn move_records(&mut self, from: Inst, to: Inst) {
        if let Some(moved) = self.records.take(from) {
            let last = self.records.take(to).map_or(moved, |own| self.records.join(Some(moved), own));
            self.records.last[to] = last.into();
        }
    }

    /// Keeps the records before an instruction that `keep` accepts. It may also change them.
    pub fn retain_records(&mut self, inst: Inst, keep: impl FnMut(&mut DebugRecord) -> bool) {
        self.records.retain(inst, keep);
    }

    /// Makes an operand of type `metadata`, for [`Value::Metadata`].
    pub fn add_arg(&mut self, operand: MdOperand) -> MetadataArg {
        self.args.push(operand)
    }

    /// What an operand of type `metadata` holds.
    #[inline]
    pub fn arg(&self, arg: MetadataArg) -> MdOperand {
        self.args[arg]
    }

    /// Like [`arg`](Self::arg), for an id that may come from another body.
    pub(crate) fn try_arg(&self, arg: MetadataArg) -> Option<MdOperand> {
        self.args.get(arg).copied()
    }

    /// Makes a `!DIArgList(values...)`, for [`MdOperand::ArgList`].
    pub fn add_arg_list(&mut self, values: &[Value]) -> ArgList {
        self.arg_lists.push(values.into())
    }

    /// The values of a `!DIArgList`.
    #[inline]
    pub fn arg_list(&self, list: ArgList) -> &[Value] {
        &self.arg_lists[list]
    }

    /// Like [`arg_list`](Self::arg_list), for an id that may come from another body.
    pub(crate) fn try_arg_list(&self, list: ArgList) -> Option<&[Value]> {
        self.arg_lists.get(list).map(|values| &values[..])
    }

    /// Replaces each value that a record, an argument list or a `metadata` operand mentions.
    pub fn map_values(&mut self, mut map: impl FnMut(Value) -> Value) {
        let in_records = self.records.links.values_mut().flat_map(|(record, _)| {
            std::iter::once(&mut record.value).chain(record.assignment.as_mut().map(|store| &mut store.address))
        });
        for operand in in_records.chain(self.args.values_mut()) {
            if let MdOperand::Value(value) = operand {
                *value = map(*value);
            }
        }
        for value in self.arg_lists.values_mut().flatten() {
            *value = map(*value);
        }
    }
}
