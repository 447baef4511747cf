//! Cuts a stack slot down to the prefix that is used.

use surmise_attributor::Cx;
use surmise_attributor::attributes::{Accessor, Object};
use surmise_ir::{Attr, Func, Inst, Module, Op, Slot, Type};

use super::Objects;

/// A slot and its new size.
pub struct Shrink {
    pub func: Func,
    slot: Inst,
    bytes: u64,
}

pub fn plan(cx: &Cx<'_>, objects: &Objects) -> Vec<Shrink> {
    let shrunk = objects.iter().filter_map(|(object, accessed)| {
        let &Object::Slot(func, slot) = object else { return None };
        let (body, _) = cx.indexed(func)?;
        let Op::Alloca { ty, .. } = body[slot].op else { return None };
        let count = cx.module.as_unsigned(body.operands(slot)[0])?;
        let size = count.checked_mul(cx.module.data_layout.alloc_size(cx.module, ty)?.into())?;
        let bytes = accessed.used_bytes().filter(|&used| used > 0 && u128::from(used) < size)?;
        // A debugger would show the neighbors as the rest of the variable.
        let is_safe = !body.metadata.has_records()
            && !accessed.is_brokered
            && !accessed.accessors.iter().any(|accessor| promises_size(cx, accessor));
        is_safe.then_some(Shrink { func, slot, bytes })
    });
    shrunk.collect()
}

fn promises_size(cx: &Cx<'_>, accessor: &Accessor) -> bool {
    use Attr::*;
    let call = cx.body(accessor.func).and_then(|code| code.call(accessor.inst));
    let promises = [Dereferenceable, DereferenceableOrNull, SRet, ByRef, Initializes];
    call.is_some_and(|call| promises.iter().any(|&attr| call.states(Slot::Param(accessor.operand), attr)))
}

impl Shrink {
    pub fn apply(&self, module: &mut Module) {
        let (prefix, one) = (module.array_type(self.bytes, Type::I8), module.int(Type::I32, 1));
        if let Some(body) = module[self.func].body.as_mut().filter(|body| body.has_inst(self.slot))
            && let Op::Alloca { ty, .. } = &mut body[self.slot].op
        {
            *ty = prefix;
            body.operands_mut(self.slot)[0] = one;
        }
    }
}
