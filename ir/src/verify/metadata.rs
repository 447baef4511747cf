//! That metadata names only what exists, and the named lists of a module.

use rayon::prelude::*;

use super::body::BodyVerifier;
use super::{At, Checked, Verifier, VerifyError};
use crate::metadata::{Md, MdOperand};
use crate::{EntityRef, Inst, Place, Value};

/// Fewer nodes than this are not worth another thread.
const NODES_PER_TASK: usize = 4096;

impl Verifier<'_> {
    #[inline]
    pub(super) fn node_id(&self, md: Md) -> Checked {
        let metadata = &self.module.metadata;
        let end = if md.is_interned() { metadata.slot_count() } else { metadata.listed_count() };
        ensure!(metadata.slot(md) < end, "a metadata node belongs to another module");
        Ok(())
    }

    /// Checks the ids in every node, so that other checks can follow them.
    pub(super) fn metadata_ids(&self) -> Result<(), VerifyError> {
        let metadata = &self.module.metadata;
        let check = |md| metadata.node(md).operands().iter().try_for_each(|&operand| self.node_operand(operand));
        let listed = (0..metadata.listed_count()).into_par_iter().with_min_len(NODES_PER_TASK).map(Md::new);
        listed.find_map_first(|md| check(md).at(Place::Metadata(md)).err()).map_or(Ok(()), Err)?;
        // Interned nodes have no fixed order, so the least message stands for them all.
        metadata.interned().filter_map(|md| check(md).err()).min().map_or(Ok(()), Err).at(Place::Module)
    }

    /// Checks an operand that stands outside a function. A global that it names may have been removed.
    #[inline]
    fn node_operand(&self, operand: MdOperand) -> Checked {
        match operand {
            MdOperand::Null | MdOperand::Int(_) => {}
            MdOperand::Node(md) => self.node_id(md)?,
            MdOperand::String(text) => drop(self.symbol(text)?),
            MdOperand::WideInt(id) | MdOperand::Value(Value::Const(id)) => {
                ensure!(id.index() < self.constants.len(), "a constant belongs to another module");
            }
            MdOperand::Value(Value::Global(global)) => {
                ensure!(self.has_global(global), "a global belongs to another module")
            }
            MdOperand::Value(_) | MdOperand::ArgList(_) => {
                return Err("a metadata node cannot hold a value of a function".into());
            }
        }
        Ok(())
    }

    pub(super) fn named_metadata(&self) -> Result<(), VerifyError> {
        let metadata = &self.module.metadata;
        let mut kept = Vec::new();
        for list in &metadata.named {
            let name = self.symbol(list.name).at(Place::Module)?;
            list.nodes.iter().try_for_each(|&md| self.node_id(md)).at(Place::Module)?;
            match name {
                b"llvm.module.flags" => self.module_flags(&list.nodes)?,
                b"llvm.ident" | b"llvm.commandline" => {
                    if let Some(&md) =
                        list.nodes.iter().find(|&&md| !matches!(metadata.tuple(md), Some([MdOperand::String(_)])))
                    {
                        return Err(format!("each node of `!{}` must hold one string", name.escape_ascii()).into())
                            .at(place_of(md));
                    }
                }
                _ => {}
            }
            if !name.starts_with(b"llvm.dbg.") && name != b"llvm.gcov" {
                kept.extend(&list.nodes);
            }
        }
        self.debug_info_under(kept)
    }
}

/// Where to report a node. An interned one has no place of its own, and its id differs between runs.
pub(super) fn place_of(md: Md) -> Place {
    if md.is_interned() { Place::Module } else { Place::Metadata(md) }
}

impl BodyVerifier<'_, '_> {
    /// Checks the attachments of an instruction that has passed, and the records before it.
    #[inline]
    pub(super) fn metadata_of(&self, inst: Inst) -> Checked {
        let metadata = &self.body.metadata;
        metadata.location(inst).map_or(Ok(()), |md| self.verifier.node_id(md))?;
        for (kind, md) in metadata.other_attachments(inst) {
            self.verifier.node_id(md)?;
            self.attachment(inst, kind, md)?;
        }
        for record in metadata.records(inst) {
            ensure!(!matches!(self.body[inst].op, crate::Op::Phi), "a debug record cannot stand before a phi");
            record.operands().into_iter().try_for_each(|operand| self.local_operand(operand))?;
        }
        Ok(())
    }

    /// Checks an operand that stands in a function. An instruction that it names may have been removed.
    #[inline]
    pub(super) fn local_operand(&self, operand: MdOperand) -> Checked {
        match operand {
            MdOperand::Value(value) => self.mentioned_value(value),
            MdOperand::ArgList(list) => {
                let values =
                    self.body.metadata.try_arg_list(list).ok_or("an argument list belongs to another function")?;
                values.iter().try_for_each(|&value| self.mentioned_value(value))
            }
            _ => self.verifier.node_operand(operand),
        }
    }

    fn mentioned_value(&self, value: Value) -> Checked {
        let exists = match value {
            Value::Inst(inst) => inst.index() < self.body.inst_capacity(),
            Value::Arg(index) => (index as usize) < self.body.arg_types().len(),
            Value::Block(block) => block.index() < self.body.block_capacity(),
            Value::Metadata(_) => false,
            Value::Const(_) | Value::Global(_) => return self.verifier.node_operand(value.into()),
        };
        ensure!(exists, "metadata names a value of another function");
        Ok(())
    }
}
