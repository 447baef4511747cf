//! Rewrites the accesses of a slot until each is a load or a store of one piece, with that piece's type.

use super::slots::{Kind, Piece, Slots, StackSlot, State, Touch};
use crate::metadata::MdKind;
use crate::{Access, Align, Body, CastOp, Flags, Inst, Module, Op, Slot, Type, Value};

/// Says whether there was anything to rewrite.
pub(super) fn rewrite(module: &Module, body: &mut Body, slots: &Slots) -> bool {
    for slot in slots.in_state(State::Uneven) {
        for touch in &slot.touches {
            // A copy between two slots is cut up for the first of them.
            if body.has_inst(touch.inst) {
                Rewriter { module, body, before: touch.inst }.rewrite(slot, touch);
            }
        }
    }
    slots.in_state(State::Uneven).next().is_some()
}

struct Rewriter<'a> {
    module: &'a Module,
    body: &'a mut Body,
    before: Inst,
}

impl Rewriter<'_> {
    fn rewrite(&mut self, slot: &StackSlot, touch: &Touch) {
        let (module, inst, pieces) = (self.module, touch.inst, &slot.pieces[slot.pieces_in(touch.start, touch.end)]);
        let cast = |from, to| match (module.is_ptr(from), module.is_ptr(to)) {
            (true, _) => Op::Cast(CastOp::PtrToInt),
            (_, true) => Op::Cast(CastOp::IntToPtr),
            _ => Op::Cast(CastOp::BitCast),
        };
        let first_operand = self.body.operands(inst)[0];
        match (touch.kind, pieces) {
            (Kind::Load(ty), [piece]) if ty != piece.ty => {
                let value = self.add(self.body[inst].op, Flags::empty(), piece.ty, &[first_operand]);
                self.body.replace_inst(inst, cast(piece.ty, ty), Flags::empty(), ty, &[value]);
            }
            (Kind::Store(ty), [piece]) if ty != piece.ty => {
                self.body.operands_mut(inst)[0] =
                    self.add(cast(ty, piece.ty), Flags::empty(), piece.ty, &[first_operand]);
            }
            _ if touch.is_bulk() => {
                pieces.iter().for_each(|piece| self.transfer(touch, piece));
                self.body.remove_inst(inst);
            }
            _ => {}
        }
    }

    /// Does to one piece what a `memset` or a `memcpy` does.
    fn transfer(&mut self, touch: &Touch, piece: &Piece) {
        let offset = piece.start - touch.start;
        let value = if let Kind::Fill(byte) = touch.kind {
            piece.filled(self.module, byte).expect("a slot is cut only where its pieces can be filled")
        } else {
            let (source, access) = self.argument_at(1, offset);
            self.add(Op::Load(access), Flags::empty(), piece.ty, &[source])
        };
        let (target, access) = self.argument_at(0, offset);
        self.add(Op::Store(access), Flags::empty(), Type::VOID, &[value, target]);
    }

    /// The address `offset` bytes past an argument of the call, and its alignment.
    fn argument_at(&mut self, index: u32, offset: u32) -> (Value, Access) {
        let (module, base) = (self.module, self.body.operands(self.before)[index as usize]);
        let stated =
            self.body[self.before].op.call().and_then(|call| module.attrs(call.attrs, Slot::Param(index)).align());
        let access = Access::plain(stated.unwrap_or(Align::ONE).min(Align::of_offset(offset.into())));
        if offset == 0 {
            return (base, access);
        }
        let (ty, step) = (module.type_of(self.body, base), module.int(Type::I64, offset.into()));
        (self.add(Op::Gep(Type::I8), Flags::INBOUNDS | Flags::NUW, ty, &[base, step]), access)
    }

    fn add(&mut self, op: Op, flags: Flags, ty: Type, operands: &[Value]) -> Value {
        let inst = self.body.make_inst(op, flags, ty, operands);
        self.body.insert_inst_before(inst, self.before);
        self.body.metadata.move_records(self.before, inst);
        if let Some(location) = self.body.metadata.location(self.before) {
            self.body.metadata.set_attachment(inst, MdKind::DBG, location);
        }
        inst.into()
    }
}
