//! Marks variables that are never written, and loads that read only such memory.

use surmise_attributor::Cx;
use surmise_attributor::attributes::{Accessor, Manner, Object};
use surmise_attributor::queries::Offset;
use surmise_ir::metadata::{MdKind, Node};
use surmise_ir::{Attr, Func, Inst, ModRef, Module, Op, Slot, Type, Var};

use super::Objects;

/// The variables that become `constant`, and the loads that get `!invariant.load`.
#[derive(Default)]
pub struct Marks {
    pub vars: Vec<Var>,
    pub loads: Vec<(Func, Inst)>,
}

pub fn plan(cx: &Cx<'_>, objects: &Objects) -> Marks {
    let mut marks = Marks::default();
    for (object, accessed) in objects {
        let &Object::Var(var) = object else { continue };
        let (variable, accessors) = (&cx.module[var], &accessed.accessors);
        if variable.constant {
            let loads = accessors.iter().filter(|accessor| is_hidden_invariant(cx, accessor));
            marks.loads.extend(loads.map(|load| (load.func, load.inst)));
            continue;
        }
        // Other address spaces may have no read-only part.
        let is_ordinary = variable.header.address_type == Type::PTR && variable.header.thread_local.is_none();
        if is_ordinary && !accessed.is_brokered && accessors.iter().all(|accessor| only_reads(cx, accessor)) {
            marks.vars.push(var);
        }
    }
    marks.loads.sort_unstable();
    marks.loads.dedup();
    marks
}

/// A wide atomic load may be a `cmpxchg` to the machine, and `writable` allows stores that are not there yet.
fn only_reads(cx: &Cx<'_>, accessor: &Accessor) -> bool {
    let call = cx.body(accessor.func).and_then(|code| code.call(accessor.inst));
    !accessor.kind.contains(ModRef::WRITE)
        && accessor.manner != Manner::Atomic
        && !call.is_some_and(|call| call.states(Slot::Param(accessor.operand), Attr::Writable))
}

/// Whether an access is an invariant load whose own function does not show that.
fn is_hidden_invariant(cx: &Cx<'_>, accessor: &Accessor) -> bool {
    let Some(code) = cx.body(accessor.func).filter(|_| accessor.manner == Manner::Plain) else { return false };
    let pointer = code.body.operands(accessor.inst)[0];
    matches!(code.body[accessor.inst].op, Op::Load(_))
        && code.body.metadata.attachment(accessor.inst, MdKind::INVARIANT_LOAD).is_none()
        && !Offset::strip(cx.module, code.body, pointer).0.is_constant()
        && code.is_invariant(pointer)
}

impl Marks {
    pub fn apply(&self, module: &mut Module) {
        self.vars.iter().for_each(|&var| module[var].constant = true);
        for &(func, load) in &self.loads {
            let empty = module.metadata.intern(Node::tuple(&[]));
            if let Some(body) = module[func].body.as_mut().filter(|body| body.has_inst(load)) {
                body.metadata.set_attachment(load, MdKind::INVARIANT_LOAD, empty);
            }
        }
    }
}
