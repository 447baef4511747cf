//! Which stack slots can be promoted, and what their pieces are.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use crate::analysis::fold::read_constant;
use crate::metadata::MdKind;
use crate::{Block, Body, EntityRef, Flags, FloatKind, Inst, Intrinsic, Module, Op, Type, TypeKind, Value};

const MOST_PIECES: usize = 32;
/// Each piece of a slot that is copied to or from costs an access where there was one call.
const MOST_COPIED_PIECES: usize = 8;

/// The stack slots in the reachable code of a body.
pub(super) struct Slots {
    slots: Vec<StackSlot>,
    addresses: Vec<Option<Address>>,
    /// How many pieces the slots that are ready have between them.
    pub(super) piece_count: usize,
}

#[derive(Clone, Copy)]
struct Address {
    slot: u32,
    offset: u32,
}

pub(super) struct StackSlot {
    pub(super) state: State,
    pub(super) size: u32,
    /// The `alloca`, and then the `getelementptr`s into it.
    pub(super) addresses: SmallVec<[Inst; 4]>,
    pub(super) touches: SmallVec<[Touch; 4]>,
    /// Sorted by offset.
    pub(super) pieces: SmallVec<[Piece; 1]>,
    /// The number of the first piece among those of all slots that are ready.
    pub(super) first_piece: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum State {
    /// Each access is a load or a store of one piece, with that piece's type.
    Ready,
    /// The accesses can be rewritten so that the slot is ready.
    Uneven,
    /// It stays in memory.
    Kept,
}

/// What an instruction does to the bytes from `start` to `end`.
#[derive(Clone, Copy)]
pub(super) struct Touch {
    pub(super) inst: Inst,
    pub(super) start: u32,
    pub(super) end: u32,
    pub(super) kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Load(Type),
    Store(Type),
    Fill(u8),
    CopyIn,
    CopyOut,
    LifetimeStart,
    LifetimeEnd,
}

#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub(super) start: u32,
    pub(super) end: u32,
    pub(super) ty: Type,
}

impl Slots {
    /// `blocks` are the reachable ones, each after its dominators.
    pub(super) fn find(module: &Module, body: &Body, blocks: &[Block]) -> Self {
        let mut found = Self { slots: Vec::new(), addresses: vec![None; body.inst_capacity()], piece_count: 0 };
        let insts = blocks.iter().flat_map(|&block| body.block_insts(block));
        // A phi may name an address that comes later.
        let phis = blocks.iter().flat_map(|&block| body.phis(block));
        for inst in insts.chain(phis) {
            if let Some(size) = slot_size(module, body, inst) {
                found.addresses[inst.index()] = Some(Address { slot: found.slots.len() as u32, offset: 0 });
                let (addresses, touches, pieces) = (smallvec![inst], SmallVec::new(), SmallVec::new());
                found.slots.push(StackSlot { state: State::Ready, size, addresses, touches, pieces, first_piece: 0 });
            }
            for (index, &operand) in body.operands(inst).iter().enumerate() {
                if let Some(address) = found.address(operand)
                    && found.slots[address.slot as usize].state != State::Kept
                    && found.note_use(module, body, inst, index, address).is_none()
                {
                    found.slots[address.slot as usize].state = State::Kept;
                }
            }
        }
        for slot in found.slots.iter_mut().filter(|slot| slot.state != State::Kept) {
            slot.state = slot.cut(module).unwrap_or(State::Kept);
            if slot.state == State::Ready {
                slot.first_piece = found.piece_count;
                found.piece_count += slot.pieces.len();
            }
        }
        found
    }

    pub(super) fn in_state(&self, state: State) -> impl Iterator<Item = &StackSlot> {
        self.slots.iter().filter(move |slot| slot.state == state)
    }

    /// The slot that `value` points into, if that is ready, and the offset.
    pub(super) fn ready_at(&self, value: Value) -> Option<(&StackSlot, u32)> {
        let Address { slot, offset } = self.address(value)?;
        Some((&self.slots[slot as usize], offset)).filter(|(slot, _)| slot.state == State::Ready)
    }

    /// Whether the address of a slot is stored in one that is ready.
    pub(super) fn holds_an_address(&self, body: &Body) -> bool {
        let mut touches = self.in_state(State::Ready).flat_map(|slot| &slot.touches);
        touches
            .any(|touch| matches!(touch.kind, Kind::Store(_)) && self.address(body.operands(touch.inst)[0]).is_some())
    }

    fn address(&self, value: Value) -> Option<Address> {
        *self.addresses.get(value.as_inst()?.index())?
    }

    /// `None` if the use keeps the slot in memory.
    fn note_use(&mut self, module: &Module, body: &Body, inst: Inst, index: usize, at: Address) -> Option<()> {
        let (slot, layout, operands) = (&mut self.slots[at.slot as usize], &module.data_layout, body.operands(inst));
        let size_of = |ty| layout.store_size(module, ty).filter(|&size| size > 0 && module[ty] != TypeKind::X86Amx);
        let (kind, size) = match (body[inst].op, index) {
            _ if body[inst].flags.contains(Flags::VOLATILE) => return None,
            (Op::Load(access), 0) if access.ordering.is_none() => (Kind::Load(body[inst].ty), size_of(body[inst].ty)?),
            (Op::Store(access), 1) if access.ordering.is_none() => {
                let ty = module.type_of(body, operands[0]);
                (Kind::Store(ty), size_of(ty)?)
            }
            (Op::Gep(source), 0) => {
                let step = layout.gep_offset(module, source, module.address_space(body[inst].ty)?, &operands[1..])?;
                let offset =
                    at.offset.checked_add_signed(step.try_into().ok()?).filter(|&offset| offset <= slot.size)?;
                self.addresses[inst.index()] = Some(Address { offset, ..at });
                slot.addresses.push(inst);
                return Some(());
            }
            (Op::Call(_), 0 | 1) => call_touch(module, body, inst, index)?,
            _ => return None,
        };
        let end = at.offset.checked_add(size.try_into().ok()?).filter(|&end| end <= slot.size)?;
        slot.touches.push(Touch { inst, start: at.offset, end, kind });
        Some(())
    }
}

fn slot_size(module: &Module, body: &Body, inst: Inst) -> Option<u32> {
    let Op::Alloca { ty, .. } = body[inst].op else { return None };
    // `inalloca`, `swifterror` and a place outside a coroutine's frame are part of a convention.
    if !body[inst].flags.is_empty() || body.metadata.attachment(inst, MdKind::CORO_OUTSIDE_FRAME).is_some() {
        return None;
    }
    let count = module.as_unsigned(body.operands(inst)[0])?;
    count.checked_mul(module.data_layout.alloc_size(module, ty)?.into())?.try_into().ok()
}

/// What a call does through the argument at `index`, and to how many bytes.
fn call_touch(module: &Module, body: &Body, inst: Inst, index: usize) -> Option<(Kind, u64)> {
    use Intrinsic::*;
    let (intrinsic, args) =
        module.intrinsic_call(body, inst).filter(|(_, args)| args.len() + 1 == body.operands(inst).len())?;
    let (kind, len) = match (intrinsic, args) {
        (LifetimeStart, [_]) => return Some((Kind::LifetimeStart, 0)),
        (LifetimeEnd, [_]) => return Some((Kind::LifetimeEnd, 0)),
        (Memset | MemsetInline, &[_, byte, len, Value::FALSE]) => (Kind::Fill(module.as_unsigned(byte)? as u8), len),
        (Memcpy | MemcpyInline | Memmove, &[_, _, len, Value::FALSE]) => ([Kind::CopyIn, Kind::CopyOut][index], len),
        _ => return None,
    };
    Some((kind, module.as_unsigned(len)?.try_into().ok()?))
}

impl Touch {
    pub(super) fn is_bulk(&self) -> bool {
        matches!(self.kind, Kind::Fill(_) | Kind::CopyIn | Kind::CopyOut)
    }
}

impl Piece {
    /// What the piece holds when each of its bytes is `byte`.
    pub(super) fn filled(&self, module: &Module, byte: u8) -> Option<Value> {
        read_constant(module, module.bytes([byte; 16].get(..(self.end - self.start) as usize)?), 0, self.ty)
    }
}

impl StackSlot {
    /// The places in `pieces` of those that start among the bytes from `start` to `end`.
    pub(super) fn pieces_in(&self, start: u32, end: u32) -> Range<usize> {
        let [first, last] = [start, end].map(|offset| self.pieces.partition_point(|piece| piece.start < offset));
        first..last
    }

    /// The number of the piece that a load or a store touches, in a slot that is ready.
    pub(super) fn piece_of(&self, touch: &Touch) -> usize {
        self.first_piece + self.pieces_in(touch.start, touch.end).start
    }

    /// Works out the pieces. `None` if there are no good ones.
    fn cut(&mut self, module: &Module) -> Option<State> {
        let mut mixed = false;
        for &Touch { start, end, kind, .. } in &self.touches {
            let (Kind::Load(ty) | Kind::Store(ty)) = kind else { continue };
            let (at, count) = (self.pieces.partition_point(|piece| piece.end <= start), self.pieces.len());
            match self.pieces.get_mut(at).filter(|piece| piece.start < end) {
                Some(piece) if (piece.start, piece.end) != (start, end) => return None,
                Some(piece) if piece.ty != ty => (piece.ty, mixed) = (common_type(module, piece.ty, ty)?, true),
                Some(_) => {}
                None if count == MOST_PIECES => return None,
                None => self.pieces.insert(at, Piece { start, end, ty }),
            }
        }
        if mixed {
            // A float and a pointer may each have met only an integer.
            let fits = |touch: &Touch| match touch.kind {
                Kind::Load(ty) | Kind::Store(ty) => {
                    let own = self.pieces[self.pieces_in(touch.start, touch.end).start].ty;
                    own == ty || common_type(module, own, ty).is_some()
                }
                _ => true,
            };
            // A copy would have to give the piece a type that its bytes may not have.
            return (self.touches.iter().all(fits) && !self.touches.iter().any(Touch::is_bulk))
                .then_some(State::Uneven);
        }
        if !self.touches.iter().any(Touch::is_bulk) {
            return Some(State::Ready);
        }
        self.cut_for_bulk(module).then_some(State::Uneven)
    }

    fn cut_for_bulk(&mut self, module: &Module) -> bool {
        let bulk: SmallVec<[Touch; 4]> = self.touches.iter().copied().filter(Touch::is_bulk).collect();
        let mut edges: SmallVec<[u32; 8]> = bulk.iter().flat_map(|touch| [touch.start, touch.end]).collect();
        edges.sort_unstable();
        let next_edge = |offset| edges.get(edges.partition_point(|&edge| edge <= offset)).copied().unwrap_or(u32::MAX);
        let [copied_in, copied_out] =
            [Kind::CopyIn, Kind::CopyOut].map(|kind| bulk.iter().any(|touch| touch.kind == kind));
        // Bytes that only pass through would lose provenance, or spread poison, if they were given a type.
        if copied_in && copied_out || self.pieces.iter().any(|piece| next_edge(piece.start) < piece.end) {
            return false;
        }
        // Bytes that no load or store touches are copied out as well, with their fill or with `undef`.
        for touch in bulk.iter().filter(|touch| touch.kind == Kind::CopyOut) {
            let mut start = touch.start;
            while start < touch.end && self.pieces.len() <= MOST_COPIED_PIECES {
                let at = self.pieces.partition_point(|piece| piece.start < start);
                let gap = self.pieces.get(at).map_or(u32::MAX, |piece| piece.start).min(next_edge(start)) - start;
                if let Some(size) = gap.min(8).checked_ilog2().map(|log| 1 << log) {
                    self.pieces.insert(at, Piece { start, end: start + size, ty: module.int_type(8 * size) });
                }
                start = self.pieces[at].end;
            }
        }
        let can_fill = |touch: &Touch| match touch.kind {
            Kind::Fill(byte) => self.pieces[self.pieces_in(touch.start, touch.end)]
                .iter()
                .all(|piece| piece.filled(module, byte).is_some()),
            _ => true,
        };
        (!copied_in && !copied_out || self.pieces.len() <= MOST_COPIED_PIECES) && bulk.iter().all(can_fill)
    }
}

/// A type that can stand for both without loss. A pointer holds any integer, but no integer holds provenance.
fn common_type(module: &Module, a: Type, b: Type) -> Option<Type> {
    let layout = &module.data_layout;
    let common = match (&module[a], &module[b]) {
        (&TypeKind::Ptr(space), TypeKind::Int(_)) if !layout.is_non_integral(space) => a,
        (TypeKind::Int(_), &TypeKind::Ptr(space)) if !layout.is_non_integral(space) => b,
        (TypeKind::Int(_), TypeKind::Float(_)) => a,
        (TypeKind::Float(_), TypeKind::Int(_)) => b,
        _ => return None,
    };
    // The halves of a `ppc_fp128` lie in memory in another order than a `bitcast` gives them.
    let is_plain = |ty| module[ty] != TypeKind::Float(FloatKind::PpcFp128);
    (is_plain(a) && is_plain(b) && layout.size_in_bits(module, a) == layout.size_in_bits(module, b)).then_some(common)
}
