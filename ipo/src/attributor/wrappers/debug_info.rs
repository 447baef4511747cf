//! Debug information for the copy of a function, which may not share a subprogram with its original.

use rustc_hash::{FxHashMap, FxHashSet};
use surmise_ir::metadata::{Md, MdKind, MdOperand, Metadata, NodeBuffer, NodeKind};
use surmise_ir::{Body, EntityRef, Function, Inst};

/// Gives `copy` its own subprogram and assignment ids, and its own copy of each node that leads to one of those.
pub(super) fn duplicate(metadata: &mut Metadata, copy: &mut Function) {
    let Some(body) = &mut copy.body else { return };
    let subprogram = copy.header.attachments.get(MdKind::DBG);
    let mut roots = Vec::from_iter(subprogram);
    for_each_node(body, |node| roots.push(*node));

    let (own, first, mut buffer) =
        (own_nodes(metadata, subprogram, roots), metadata.listed_count(), NodeBuffer::default());
    own.iter().for_each(|&old| buffer.push(metadata.node(old)));
    metadata.append(buffer);
    let copies: FxHashMap<Md, Md> = own.into_iter().zip((first..).map(Md::new)).collect();
    let map = |node: Md| copies.get(&node).copied().unwrap_or(node);
    for &new in copies.values() {
        for operand in metadata.operands_mut(new) {
            *operand = operand.as_node().map_or(*operand, |node| MdOperand::from(map(node)));
        }
    }
    for_each_node(body, |node| *node = map(*node));
    subprogram.inspect(|&old| copy.header.attachments.set(MdKind::DBG, map(old)));
}

/// The nodes that belong to one function alone, in the order that they are found.
fn own_nodes(metadata: &Metadata, subprogram: Option<Md>, mut pending: Vec<Md>) -> Vec<Md> {
    use NodeKind::*;
    let is_local = |node: &Md| {
        Some(*node) == subprogram
            || matches!(
                metadata.kind(*node),
                Tuple | Location | LexicalBlock | LexicalBlockFile | LocalVariable | Label | ImportedEntity | AssignId
            )
    };
    let (mut seen, mut users, mut own) = (FxHashSet::default(), FxHashMap::<Md, Vec<Md>>::default(), Vec::new());
    while let Some(node) = pending.pop() {
        if is_local(&node) && seen.insert(node) {
            own.extend((Some(node) == subprogram || metadata.kind(node) == AssignId).then_some(node));
            for operand in
                metadata.node(node).operands().iter().filter_map(|operand| operand.as_node()).filter(is_local)
            {
                users.entry(operand).or_default().push(node);
                pending.push(operand);
            }
        }
    }
    let (mut is_own, mut next): (FxHashSet<Md>, _) = (own.iter().copied().collect(), 0);
    while let Some(node) = own.get(next) {
        let users = users.remove(node).unwrap_or_default();
        own.extend(users.into_iter().filter(|&user| is_own.insert(user)));
        next += 1;
    }
    own
}

/// Visits each mention of a node that may lead to the body's subprogram or to an assignment id.
fn for_each_node(body: &mut Body, mut visit: impl FnMut(&mut Md)) {
    for inst in body.insts().collect::<Vec<Inst>>() {
        for kind in [MdKind::DBG, MdKind::LOOP, MdKind::ASSIGN_ID] {
            if let Some(mut node) = body.metadata.attachment(inst, kind) {
                visit(&mut node);
                body.metadata.set_attachment(inst, kind, node);
            }
        }
        body.metadata.retain_records(inst, |record| {
            let id = record.assignment.as_mut().map(|assignment| &mut assignment.id);
            [&mut record.variable, &mut record.location].into_iter().chain(id).for_each(&mut visit);
            true
        });
    }
}
