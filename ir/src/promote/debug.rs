//! A source variable that lived in a slot follows the values of its pieces.
//!
//! Where that cannot be said, the variable has no location, and a debugger shows it as optimized out.

use smallvec::SmallVec;

use super::slots::{Kind, Piece, Slots, StackSlot, State};
use crate::metadata::{
    DW_OP_DEREF, DW_OP_LLVM_FRAGMENT, DebugRecord, Field, Md, MdOperand, Node, NodeKind, RecordKind,
};
use crate::{Body, Inst, Module, Op, Type, Value};

/// How many variables may follow one piece.
const MOST_VARIABLES: usize = 4;
/// How many typedefs and qualifiers are looked through for the size of a type.
const MOST_TYPE_LEVELS: usize = 16;

/// For each piece, the records that wait for its values.
pub(super) struct Variables(Vec<SmallVec<[DebugRecord; 1]>>);

impl Variables {
    /// Takes away the records that place a variable in a slot that is ready.
    pub(super) fn take_over(module: &Module, body: &mut Body, slots: &Slots) -> Self {
        if !body.metadata.has_records() {
            return Self(Vec::new());
        }
        let mut variables = Self(vec![SmallVec::new(); slots.piece_count]);
        let ready_at = |operand: MdOperand| slots.ready_at(operand.as_value()?);
        for inst in body.insts().filter(|&inst| body.metadata.records(inst).next().is_some()).collect::<Vec<_>>() {
            body.metadata.retain_records(inst, |record| {
                if record.assignment.is_some_and(|store| ready_at(store.address).is_some()) {
                    (record.kind, record.assignment) = (RecordKind::Value, None);
                } else if let (RecordKind::Declare, Some((slot, offset))) = (record.kind, ready_at(record.value)) {
                    record.kind = RecordKind::Value;
                    // If nothing else will name the variable, this record stays, and its value becomes poison.
                    return !variables.follow(module, record, slot, offset);
                }
                true
            });
        }
        variables
    }

    /// Says whether the variable that starts at `offset` gets a record at some store.
    fn follow(&mut self, module: &Module, declare: &DebugRecord, slot: &StackSlot, offset: u32) -> bool {
        let mut follows = false;
        for (piece, records) in slot.pieces.iter().zip(&mut self.0[slot.first_piece..]) {
            if records.len() < MOST_VARIABLES
                && let Some(expression) = expression(module, declare, slot, offset, piece)
            {
                records.push(DebugRecord { expression, ..*declare });
                let mut stores = slot.touches.iter().filter(|touch| matches!(touch.kind, Kind::Store(_)));
                follows = follows || stores.any(|touch| touch.start == piece.start);
            }
        }
        follows
    }

    /// Adds a record at each store, and after each new phi, which comes with its piece.
    pub(super) fn describe(&self, body: &mut Body, slots: &Slots, phis: impl Iterator<Item = (usize, Inst)>) {
        if self.0.is_empty() {
            return;
        }
        for slot in slots.in_state(State::Ready) {
            for touch in slot.touches.iter().filter(|touch| matches!(touch.kind, Kind::Store(_))) {
                self.note(body, slot.piece_of(touch), body.operands(touch.inst)[0], touch.inst);
            }
        }
        // The phis of a block come one after another, and share the search for its first other instruction.
        let mut top: Option<Inst> = None;
        for (piece, phi) in phis {
            let block = body.block_of(phi);
            let is_plain = |&inst: &Inst| body[inst].op != Op::Phi && !body[inst].op.is_eh_pad();
            top = top.filter(|&top| body.block_of(top) == block).or_else(|| body.block_insts(block).find(is_plain));
            if let Some(top) = top {
                self.note(body, piece, phi.into(), phi);
                body.metadata.move_records(phi, top);
            }
        }
    }

    fn note(&self, body: &mut Body, piece: usize, value: Value, before: Inst) {
        for &record in &self.0[piece] {
            body.metadata.push_record(before, DebugRecord { value: value.into(), ..record });
        }
    }
}

/// How the value of `piece` describes a variable that was declared at `offset`, if it does.
fn expression(module: &Module, declare: &DebugRecord, slot: &StackSlot, offset: u32, piece: &Piece) -> Option<Md> {
    let bits = |bytes: u32| 8 * i128::from(bytes);
    let (start, size) = (bits(piece.start.checked_sub(offset)?), bits(piece.end - piece.start));
    let (base, whole) = match *module.metadata.node(declare.expression).operands() {
        [] => (0, variable_bits(module, declare.variable)),
        [DW_OP_LLVM_FRAGMENT, base, size] => (base.as_number(module)?, size.as_number(module)),
        // The slot holds the variable's address.
        [DW_OP_DEREF] if start == 0 && piece.ty == Type::PTR => return Some(declare.expression),
        _ => return None,
    };
    let padded = module.data_layout.alloc_size(module, piece.ty).filter(|&padded| padded == slot.size.into());
    if start == 0 && (whole == Some(size) || padded.is_some() && whole.is_none_or(|whole| whole == bits(slot.size))) {
        return Some(declare.expression);
    }
    let fragment = [DW_OP_LLVM_FRAGMENT, MdOperand::number(module, base + start), MdOperand::number(module, size)];
    (start + size <= whole?).then(|| module.metadata.intern(Node::expression(&fragment)))
}

fn variable_bits(module: &Module, variable: Md) -> Option<i128> {
    let field = |node, field| module.metadata.node(node).get(field);
    let types = std::iter::successors(field(variable, Field::Type).as_node(), |&ty| {
        let is_alias = module.metadata.kind(ty) == NodeKind::DerivedType;
        field(ty, Field::BaseType).as_node().filter(|_| is_alias)
    });
    types.take(MOST_TYPE_LEVELS).find_map(|ty| field(ty, Field::Size).as_number(module).filter(|&bits| bits > 0))
}
