//! Moves small heap blocks into their function's frame.

use surmise_attributor::attributes::Object;
use surmise_attributor::cache::{CallGraph, SeenRecursion};
use surmise_attributor::queries::OnStack;
use surmise_attributor::{Cx, Edits, FlowEdit};
use surmise_ir::metadata::MdKind;
use surmise_ir::{Call, CastOp, Flags, Func, Inst, Module, Op, Type, Value};

use crate::Remarks;

/// How many bytes one round may add to a frame, and to one that unknown code may enter again while it runs.
/// Nothing is added to a function that is seen to recurse, since the stack is much smaller than the heap.
const MAX_BYTES: u64 = 512;
const MAX_REENTRANT_BYTES: u64 = 128;

/// One allocation that becomes a slot.
pub struct Move {
    pub func: Func,
    call: Inst,
    slot: OnStack,
}

/// Picks the allocations, in source order.
pub fn plan(cx: &Cx<'_>, objects: &[Object]) -> Vec<Move> {
    let (mut moves, mut spent) = (Vec::<Move>::new(), 0);
    for &object in objects {
        let Object::Heap(func, call) = object else { continue };
        spent = if moves.last().is_some_and(|last| last.func == func) { spent } else { 0 };
        let Some(slot) = cx.body(func).and_then(|code| code.on_stack(call, MAX_BYTES - spent)) else { continue };
        let (graph, bytes) = (cx.entry::<CallGraph>(), slot.size.next_multiple_of(slot.align.bytes()));
        let limit = if graph.may_recurse(func) { MAX_REENTRANT_BYTES } else { MAX_BYTES };
        if spent + bytes > limit || graph.may_recurse(func) && cx.entry::<SeenRecursion>().contains(func) {
            continue;
        }
        spent += bytes;
        moves.push(Move { func, call, slot });
    }
    moves
}

impl Move {
    pub fn report(&self, module: &Module, remarks: &mut Remarks) {
        let text = || format!("this block of {} bytes moves to the stack", self.slot.size);
        remarks.passed(module, (self.func, self.call), "HeapToStack", text);
    }

    pub fn remove_frees(&self, cx: &Cx<'_>, edits: &mut Edits) {
        for &(func, inst) in self.slot.frees.iter().chain([&(self.func, self.call)]) {
            if cx.indexed(func).is_some_and(|(body, _)| matches!(body[inst].op, Op::Invoke(_))) {
                edits.edit_flow(func, FlowEdit::NeverUnwinds(inst));
            }
        }
        self.slot.frees.iter().for_each(|&(func, free)| edits.remove_inst(func, free));
    }

    /// The slot goes in the entry block, so that a loop does not pile up instances.
    pub fn apply(&self, module: &mut Module) {
        let Self { func, call, ref slot } = *self;
        let fill_type = module.function_type(Type::VOID, &[Type::PTR, Type::I8, Type::I64, Type::I1]);
        let fill = slot.is_zeroed.then(|| module.declare_intrinsic("llvm.memset", fill_type)).flatten();
        let bytes = module.array_type(slot.size, Type::I8);
        let slot_type = module.ptr_type(module.data_layout.alloca_address_space());
        let [one, zero, size] =
            [(Type::I32, 1), (Type::I8, 0), (Type::I64, slot.size.into())].map(|(ty, n)| module.int(ty, n));
        let Some(body) = module[func].body.as_mut().filter(|body| body.has_inst(call)) else { return };
        for &user in &slot.users {
            if body.has_inst(user)
                && let Some(user) = body[user].op.call_mut().filter(|user| user.tail == Some(surmise_ir::Tail::May))
            {
                user.tail = None;
            }
        }
        if let Some((fill, next)) = fill.zip(body.next_inst(call)) {
            let operands = [call.into(), zero, size, Value::FALSE, fill.into()];
            let zeroing = body.make_inst(Op::Call(Call::plain(fill_type)), Flags::empty(), Type::VOID, &operands);
            body.insert_inst_before(zeroing, next);
            body.metadata.location(call).inspect(|&at| body.metadata.set_attachment(zeroing, MdKind::DBG, at));
        }
        let alloca = Op::Alloca { ty: bytes, align: slot.align };
        let made = if slot_type == Type::PTR {
            body.remove_inst(call);
            body.replace_inst(call, alloca, Flags::empty(), slot_type, &[one]);
            body.metadata.remove_attachment(call, MdKind::DBG);
            call
        } else {
            let made = body.make_inst(alloca, Flags::empty(), slot_type, &[one]);
            body.replace_inst(call, Op::Cast(CastOp::AddrSpaceCast), Flags::empty(), Type::PTR, &[made.into()]);
            made
        };
        body.insert_inst_before(made, body.first_inst(body.entry()).expect("a block ends in a terminator"));
    }
}
