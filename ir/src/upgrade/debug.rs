//! Calls to `llvm.dbg.*` have become debug records.

use super::{Change, Plan, Uses, body, body_mut, erase};
use crate::metadata::{
    Assignment, DW_OP_DEREF, DW_OP_LLVM_FRAGMENT, DW_OP_STACK_VALUE, DebugRecord, MdOperand, Node, NodeKind, RecordKind,
};
use crate::{Func, Inst, Module, Op, Value};

/// One of the `llvm.dbg.*` intrinsics.
#[derive(Clone, Copy)]
pub(super) enum OldRecord {
    /// One that has a record of its own.
    Same(RecordKind),
    /// `llvm.dbg.addr`: a value that is read through its address.
    Addr,
}

impl OldRecord {
    pub(super) fn named(name: &[u8]) -> Option<Self> {
        Some(match name.strip_prefix(b"llvm.dbg.")? {
            b"value" => Self::Same(RecordKind::Value),
            b"declare" => Self::Same(RecordKind::Declare),
            b"assign" => Self::Same(RecordKind::Assign),
            b"label" => Self::Same(RecordKind::Label),
            b"addr" => Self::Addr,
            _ => return None,
        })
    }

    /// The record for a call, or none if LLVM drops the call. The outer `None` is a call that no record can hold.
    fn translate(self, module: &Module, caller: Func, inst: Inst) -> Option<Option<DebugRecord>> {
        let body = body(module, caller);
        let args = body.call_site(module, inst).filter(|_| matches!(body[inst].op, Op::Call(_)))?.args;
        let location = body.metadata.location(inst).filter(|_| body.next_inst(inst).is_some())?;
        let operand = |at: usize| if let Value::Metadata(arg) = args[at] { Some(body.metadata.arg(arg)) } else { None };
        let node = |at| operand(at)?.as_node();
        let record =
            |kind, variable| Some(DebugRecord::new(kind, operand(0)?, node(variable)?, node(variable + 1)?, location));
        Some(Some(match (self, args.len()) {
            (Self::Same(RecordKind::Label), 1) => DebugRecord::label(node(0)?, location),
            (Self::Same(kind @ (RecordKind::Value | RecordKind::Declare)), 3) => record(kind, 1)?,
            // The second operand was once an offset into the variable.
            (Self::Same(RecordKind::Value), 4) if module.as_unsigned(args[1]) != Some(0) => return Some(None),
            (Self::Same(RecordKind::Value), 4) => record(RecordKind::Value, 2)?,
            (Self::Same(RecordKind::Assign), 6) => {
                let assignment = Assignment { id: node(3)?, address: operand(4)?, expression: node(5)? };
                DebugRecord { assignment: Some(assignment), ..record(RecordKind::Assign, 1)? }
            }
            (Self::Addr, 3) => {
                let record = record(RecordKind::Value, 1)?;
                let expression =
                    Some(module.metadata.node(record.expression)).filter(|node| node.kind == NodeKind::Expression)?;
                let expression = module.metadata.intern(Node::expression(&with_deref(expression.operands())));
                DebugRecord { expression, ..record }
            }
            _ => return None,
        }))
    }
}

/// An expression that ends by reading memory. `DW_OP_stack_value` and a fragment stay last.
fn with_deref(expression: &[MdOperand]) -> Vec<MdOperand> {
    let mut at = 0;
    while let Some(&operation @ MdOperand::Int(number)) = expression.get(at)
        && operation != DW_OP_STACK_VALUE
        && operation != DW_OP_LLVM_FRAGMENT
    {
        at += 1 + crate::metadata::operation_arguments(number);
    }
    let (front, back) = expression.split_at(at.min(expression.len()));
    [front, &[DW_OP_DEREF], back].concat()
}

/// Whether the module has no records yet, and each call can become one.
pub(super) fn can_replace_all(module: &Module, work: &[(Plan, Uses)]) -> bool {
    work.iter().all(|(plan, uses)| match plan.change {
        Change::Record(record) if !uses.calls.is_empty() => {
            uses.calls.iter().all(|&(caller, inst)| record.translate(module, caller, inst).is_some())
                && !module.bodies().any(|(_, body)| body.metadata.has_records())
        }
        _ => true,
    })
}

pub(super) fn replace(module: &mut Module, old: OldRecord, calls: &[(Func, Inst)]) -> Option<()> {
    for &(caller, inst) in calls {
        let record = old.translate(module, caller, inst)?;
        let body = body_mut(module, caller);
        if let Some(record) = record {
            body.metadata.push_record(inst, record);
        }
        erase(body, inst);
    }
    Some(())
}
