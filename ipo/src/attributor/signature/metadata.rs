//! What a function's metadata says of its signature.

use surmise_ir::metadata::{Field, Fields, Md, MdKind, MdOperand, Node, NodeKind};
use surmise_ir::{Module, Type};

use super::Shape;

/// `DW_CC_nocall`: a debugger must not call the function as its source declares it.
const NO_CALL: MdOperand = MdOperand::Int(3);

impl Shape<'_> {
    pub(super) fn edit_metadata(&self, module: &mut Module) {
        let func = self.change.func;
        if let Some(subprogram) = module[func].header.attachments.get(MdKind::DBG) {
            forbid_calls(module, subprogram);
        }
        if let Some(callbacks) = module[func].header.attachments.get(MdKind::CALLBACK) {
            let callbacks = module.metadata.tuple(callbacks).unwrap_or_default().iter();
            let kept: Vec<_> = callbacks.filter_map(|callback| self.callback(module, callback.as_node()?)).collect();
            let list = module.metadata.intern(Node::tuple(&kept));
            module[func].header.attachments.remove(MdKind::CALLBACK);
            if !kept.is_empty() {
                module[func].header.attachments.push(MdKind::CALLBACK, list);
            }
        }
    }

    /// One `!callback` encoding with the new places, unless the parameter that is called has gone.
    fn callback(&self, module: &Module, encoding: Md) -> Option<MdOperand> {
        let (forwards_rest, indexes) = module.metadata.tuple(encoding)?.split_last()?;
        let moved =
            |index: &MdOperand| *self.places.get(usize::try_from(module.as_signed(index.as_value()?)?).ok()?)?;
        moved(indexes.first()?)?;
        let numbers = indexes.iter().map(|index| module.int(Type::I64, moved(index).map_or(-1, i128::from)).into());
        let fields: Vec<_> = numbers.chain([*forwards_rest]).collect();
        Some(module.metadata.intern(Node::tuple(&fields)).into())
    }
}

fn forbid_calls(module: &mut Module, subprogram: Md) {
    let ty = module.metadata.node(subprogram).get(Field::Type).as_node().map(|ty| module.metadata.node(ty));
    if let Some(ty) = ty.filter(|ty| ty.kind == NodeKind::SubroutineType && ty.get(Field::Cc) != NO_CALL)
        && !subprogram.is_interned()
    {
        // Other functions may share the type.
        let mut fields = Fields::of(ty);
        fields.set(Field::Cc, NO_CALL);
        let ty = module.metadata.intern(fields.node());
        module.metadata.set_field(subprogram, Field::Type, ty);
    }
}
