//! Debug info that cannot be dropped.
//!
//! LLVM strips broken debug info with a warning, so code that uses it is valid. Nodes that an ordinary named list
//! holds are not stripped, and a fault in them is an error.

use fixedbitset::FixedBitSet;

use super::metadata::place_of;
use super::{At, Checked, Verifier, VerifyError};
use crate::metadata::{Field, Md, MdOperand, Node, NodeKind, Vocabulary, operation_arguments};

const TYPES: &[NodeKind] = &[
    NodeKind::BasicType,
    NodeKind::FixedPointType,
    NodeKind::StringType,
    NodeKind::SubrangeType,
    NodeKind::DerivedType,
    NodeKind::CompositeType,
    NodeKind::SubroutineType,
];
const BOUNDS: &[NodeKind] = &[NodeKind::LocalVariable, NodeKind::GlobalVariable, NodeKind::Expression];
const LOCAL_SCOPES: &[NodeKind] = &[NodeKind::Subprogram, NodeKind::LexicalBlock, NodeKind::LexicalBlockFile];

/// The kinds of node that a field may name, where that is restricted.
fn allowed_kinds(kind: NodeKind, field: Field) -> Option<&'static [NodeKind]> {
    use NodeKind::*;
    Some(match (kind, field) {
        (DerivedType | CompositeType | Subprogram | CompileUnit | MacroFile, Field::File)
        | (GlobalVariable | LocalVariable | Label, Field::File) => &[File],
        (DerivedType | CompositeType, Field::BaseType) | (GlobalVariable | LocalVariable, Field::Type) => TYPES,
        (Subprogram, Field::Type) => &[SubroutineType],
        (Subrange | GenericSubrange, _) => BOUNDS,
        (Location | LocalVariable | Label | LexicalBlock | LexicalBlockFile, Field::Scope) => LOCAL_SCOPES,
        (Location, Field::InlinedAt) => &[Location],
        (CompositeType, Field::Elements) | (SubroutineType, Field::Types) | (_, Field::TemplateParams) => &[Tuple],
        _ => return None,
    })
}

impl Verifier<'_> {
    /// Checks the nodes that `pending` reaches.
    pub(super) fn debug_info_under(&self, mut pending: Vec<Md>) -> Result<(), VerifyError> {
        let metadata = &self.module.metadata;
        let mut seen = FixedBitSet::with_capacity(metadata.slot_count());
        pending.reverse();
        while let Some(md) = pending.pop() {
            if !seen.put(metadata.slot(md)) {
                let node = metadata.node(md);
                self.debug_node(node).at(place_of(md))?;
                pending.extend(node.operands().iter().rev().filter_map(|operand| operand.as_node()));
            }
        }
        Ok(())
    }

    fn debug_node(&self, node: Node<'_>) -> Checked {
        let (metadata, kind) = (&self.module.metadata, node.kind);
        for (spec, operand) in node.fields() {
            let Some(allowed) = allowed_kinds(kind, spec.field) else { continue };
            let fits = match operand {
                MdOperand::Node(md) => allowed.contains(&metadata.kind(md)),
                MdOperand::Null => true,
                MdOperand::String(_) => false,
                _ => allowed == BOUNDS,
            };
            ensure!(fits, "the `{}` of a `{kind}` names the wrong kind of metadata", spec.field);
        }
        let has = |field| node.get(field) != MdOperand::Null;
        let members = |field| node.get(field).as_node().and_then(|md| metadata.tuple(md)).unwrap_or_default();
        let tag = if let MdOperand::Int(tag) = node.get(Field::Tag) { Vocabulary::Tag.word(tag) } else { None };
        let tag = tag.map_or("", |tag| tag.trim_start_matches("DW_TAG_"));
        let is_parameter =
            |md| matches!(metadata.kind(md), NodeKind::TemplateTypeParameter | NodeKind::TemplateValueParameter);
        let are_parameters =
            members(Field::TemplateParams).iter().all(|member| member.as_node().is_some_and(is_parameter));
        ensure!(are_parameters, "`templateParams` must list template parameters");
        match kind {
            NodeKind::Expression => ensure!(is_expression(node.operands()), "a `DIExpression` is malformed"),
            NodeKind::Subrange | NodeKind::GenericSubrange => {
                ensure!(
                    !has(Field::Count) || !has(Field::UpperBound),
                    "a `{kind}` cannot have both `count` and `upperBound`"
                );
                ensure!(
                    kind == NodeKind::Subrange || has(Field::LowerBound) && has(Field::Stride),
                    "a `{kind}` needs `lowerBound` and `stride`"
                );
            }
            NodeKind::DerivedType => {
                let is_pointer = matches!(tag, "pointer_type" | "reference_type" | "rvalue_reference_type");
                ensure!(
                    is_pointer || node.get(Field::DwarfAddressSpace) == MdOperand::Int(u32::MAX),
                    "only a pointer or reference type can have a `dwarfAddressSpace`"
                );
            }
            NodeKind::CompositeType => {
                ensure!(
                    !members(Field::Elements).contains(&MdOperand::Null),
                    "the `elements` of a type cannot be null"
                );
                for field in [Field::DataLocation, Field::Associated, Field::Allocated, Field::Rank] {
                    ensure!(tag == "array_type" || !has(field), "only an array type can have `{field}`");
                }
            }
            _ => {}
        }
        Ok(())
    }
}

/// Whether each operation has its arguments, and those that must come first or last do.
fn is_expression(operands: &[MdOperand]) -> bool {
    const STACK_VALUE: u32 = 0x9f;
    const FRAGMENT: u32 = 0x1000;
    const ENTRY_VALUE: u32 = 0x1003;
    const ARG: u32 = 0x1005;
    let mut rest = operands;
    while let Some((&first, after)) = rest.split_first() {
        let MdOperand::Int(operation) = first else { return false };
        let Some((arguments, after)) = after.split_at_checked(operation_arguments(operation)) else { return false };
        let before = &operands[..operands.len() - rest.len()];
        let is_placed = match operation {
            // LLVM looks no further than a register.
            0x50..=0x8f => return true,
            // DWARF's own entry_value is not allowed.
            0xa3 => false,
            FRAGMENT => after.is_empty(),
            STACK_VALUE => matches!(after, [] | [MdOperand::Int(FRAGMENT), ..]),
            ENTRY_VALUE => {
                return arguments == [MdOperand::Int(1)]
                    && matches!(before, [] | [MdOperand::Int(ARG), MdOperand::Int(0)]);
            }
            _ => Vocabulary::Operation.word(operation).is_some(),
        };
        if !is_placed {
            return false;
        }
        rest = after;
    }
    true
}
