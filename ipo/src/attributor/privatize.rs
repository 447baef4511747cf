//! Passes what a [`Privatizable`] pointer points to, in place of the pointer.

use surmise_attributor::attributes::{Piece, Privatizable};
use surmise_attributor::queries::Offset;
use surmise_attributor::{Arg, Cx, Key};
use surmise_ir::metadata::MdKind;
use surmise_ir::{Access, Align, Attr, Body, Flags, Func, Inst, Module, Op, SecondaryMap, Slot, Type, Value};

use super::{Replacement, Session, SignatureChange, Unsound};

impl Session<'_> {
    /// Privatizes pointer parameters, and promotes the slots that this makes or frees. Returns whether there were any.
    pub fn privatize(&mut self) -> Result<bool, Unsound> {
        let mut changes: Vec<_> =
            self.ask(|solver| solver.ask(|cx| cx.module.bodies().filter_map(|(func, _)| change(cx, func)).collect()))?;
        self.cx.bisect.retain(self.module, &mut changes, "pointer parameters become values", |change| change.func);
        if changes.is_empty() {
            return Ok(false);
        }
        self.change_signatures(&changes);
        let mut is_edited = SecondaryMap::new();
        changes.iter().flat_map(SignatureChange::bodies).for_each(|func| is_edited[func] = true);
        self.promote(|func| is_edited[func]);
        self.count("functions with privatized pointers", changes.len());
        Ok(true)
    }
}

fn change(cx: &Cx<'_>, func: Func) -> Option<SignatureChange> {
    let mut change = None;
    for arg in Arg::within(cx, func) {
        let copy = cx.get::<Privatizable>(arg);
        let Some(pieces) = copy.pieces() else { continue };
        let private = Private {
            pieces: pieces.to_vec(),
            bytes: copy.bytes.0,
            align: Align::new(copy.align.0).unwrap_or(Align::ONE),
            is_copy_already: cx.module.func_attrs(func, Slot::Param(arg.index)).has(Attr::ByVal),
        };
        let begin = || SignatureChange::new(cx, func).expect("only a rewritable function has private pointers");
        change.get_or_insert_with(begin).replace_param(arg.index, private);
    }
    change
}

struct Private {
    pieces: Vec<Piece>,
    bytes: u64,
    align: Align,
    is_copy_already: bool,
}

impl Replacement for Private {
    fn types(&self) -> Vec<Type> {
        self.pieces.iter().map(|piece| piece.ty).collect()
    }

    fn pass(&self, module: &Module, caller: &mut Body, call: Inst, old: Value) -> Vec<Value> {
        let (base, offset) = Offset::strip(module, caller, old);
        let align = match base {
            Value::Inst(slot) if let Op::Alloca { align, .. } = caller[slot].op => align.min(offset.align()),
            _ => Align::ONE,
        };
        let mut cursor = Cursor { module, body: caller, before: call, is_located: true };
        let load = |piece: &Piece| {
            let (address, access) = cursor.locate(old, align, piece);
            cursor.insert(Op::Load(access), piece.ty, &[address])
        };
        self.pieces.iter().map(load).collect()
    }

    fn receive(&self, module: &Module, callee: &mut Body, old: Value, new: &[Value]) -> Value {
        let pointer = module.type_of(callee, old);
        if !self.is_copy_already {
            // The source's pointer never had the slot's address.
            callee.metadata.map_values(|value| if value == old { module.poison(pointer) } else { value });
        }
        let before = callee.first_inst(callee.entry()).expect("a block ends in a terminator");
        let mut cursor = Cursor { module, body: callee, before, is_located: false };
        let alloca = Op::Alloca { ty: module.array_type(self.bytes, Type::I8), align: self.align };
        let slot = cursor.insert(alloca, pointer, &[module.int(Type::I32, 1)]);
        for (piece, &value) in self.pieces.iter().zip(new) {
            let (address, access) = cursor.locate(slot, self.align, piece);
            cursor.insert(Op::Store(access), Type::VOID, &[value, address]);
        }
        slot
    }
}

struct Cursor<'a> {
    module: &'a Module,
    body: &'a mut Body,
    before: Inst,
    is_located: bool,
}

impl Cursor<'_> {
    fn insert(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        let inst = self.body.make_inst(op, Flags::empty(), ty, operands);
        self.body.insert_inst_before(inst, self.before);
        if let Some(location) = self.body.metadata.location(self.before).filter(|_| self.is_located) {
            self.body.metadata.set_attachment(inst, MdKind::DBG, location);
        }
        inst.into()
    }

    /// The address of a piece, and a plain access to it.
    fn locate(&mut self, base: Value, align: Align, piece: &Piece) -> (Value, Access) {
        let access = Access::plain(align.min(Align::of_offset(piece.offset.into())));
        if piece.offset == 0 {
            return (base, access);
        }
        let (pointer, offset) = (self.module.type_of(self.body, base), self.module.int(Type::I32, piece.offset.into()));
        (self.insert(Op::Gep(Type::I8), pointer, &[base, offset]), access)
    }
}
