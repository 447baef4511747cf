//! Tells the runtime of loads, stores and atomic operations.

use surmise_ir::metadata::MdKind;
use surmise_ir::{Flags, Inst, ModRef, Op, Ordering, Type, Value};

use super::checker::{Checker, built};
use super::runtime::{LOADED, LOST};
use super::tags::{Root, Tag};

impl Checker<'_> {
    pub fn access(&mut self, inst: Inst) {
        let body = self.b.body();
        let (op, operands) = (body[inst].op, body.operands(inst).to_vec());
        let ordering = match op {
            Op::Load(access) | Op::Store(access) => access.ordering,
            _ => Some(Ordering::SeqCst),
        };
        let is_ordinary = ordering.is_none() && !body[inst].flags.contains(Flags::VOLATILE);
        match op {
            Op::Load(_) => self.load(inst, operands[0], is_ordinary),
            Op::Store(_) => self.store(operands[0], operands[1], is_ordinary),
            Op::AtomicRmw(..) => {
                self.escape(operands[1]);
                self.touch(operands[0], ModRef::all(), self.size_of(operands[1]), false);
            }
            Op::CmpXchg(..) => {
                self.escape(operands[2]);
                let size = self.size_of(operands[2]);
                self.touch(operands[0], ModRef::READ, size, false);
                self.position_after(inst);
                let swapped = built(self.b.extract_value(inst.into(), &[1]));
                let written = size.map(|size| built(self.b.select(swapped, size, self.number(0))));
                self.touch(operands[0], ModRef::WRITE, written, false);
            }
            _ => {}
        }
        if !is_ordinary {
            // What other threads have written is seen from here on.
            self.tell(self.rt.clobber, &[self.number(0), Value::FALSE]);
        }
    }

    fn load(&mut self, inst: Inst, pointer: Value, is_ordinary: bool) {
        // Such memory counts as constant.
        if self.b.body().metadata.attachment(inst, MdKind::INVARIANT_LOAD).is_some() {
            return;
        }
        let tag = self.tag(pointer);
        let gives_pointer = self.is_tracked(inst.into());
        if gives_pointer && is_ordinary && self.is_tracked(pointer) {
            self.position_after(inst);
            self.tags[inst] = Some(Tag::of(self.call(self.rt.read_pointer, &[pointer, tag.bits, inst.into()])));
        } else {
            self.tags[inst] = gives_pointer.then(|| Tag::of(self.number(LOST | LOADED)));
            // No watcher that is live while a function runs has a say over that function's own stack.
            if tag.root != Some(Root::Local) {
                self.touch(pointer, ModRef::READ, self.size_of(inst.into()), is_ordinary);
            }
        }
    }

    fn store(&mut self, value: Value, pointer: Value, is_ordinary: bool) {
        let tag = self.tag(pointer);
        if is_ordinary && self.is_tracked(value) && self.is_tracked(pointer) {
            let stored = self.bounded_tag(value);
            self.tell(self.rt.write_pointer, &[pointer, tag.bits, value, stored]);
            return;
        }
        self.escape(value);
        // A store to the function's own stack matters only if it may replace a pointer with an equal one.
        let ty = self.type_of(value);
        let is_too_small = self.b.int_bits(ty).is_some_and(|bits| bits < 64) || self.b.is_float_like(ty);
        if tag.root != Some(Root::Local) || !is_too_small {
            self.touch(pointer, ModRef::WRITE, self.size_of(value), is_ordinary);
        }
    }

    /// Reports an access of `size` bytes, or of a size that is not known.
    pub fn touch(&mut self, pointer: Value, kind: ModRef, size: Option<Value>, is_ordinary: bool) {
        self.touch_tagged(pointer, self.tag(pointer).bits, kind, size, is_ordinary);
    }

    pub fn touch_tagged(&mut self, pointer: Value, tag: Value, kind: ModRef, size: Option<Value>, is_ordinary: bool) {
        match size.filter(|_| self.is_tracked(pointer)) {
            Some(size) => {
                if kind.contains(ModRef::READ) {
                    self.tell(self.rt.read, &[pointer, tag, size]);
                }
                if kind.contains(ModRef::WRITE) {
                    self.tell(self.rt.write, &[pointer, tag, size, self.b.bool(is_ordinary)]);
                }
            }
            None if kind.contains(ModRef::WRITE) => self.tell(self.rt.clobber, &[tag, Value::FALSE]),
            None => {}
        }
    }

    fn size_of(&self, value: Value) -> Option<Value> {
        self.size_of_type(self.type_of(value))
    }

    /// How many bytes an access of a type touches, unless that depends on the processor.
    pub fn size_of_type(&self, ty: Type) -> Option<Value> {
        self.b.data_layout.store_size(&self.b, ty).map(|size| self.number(size))
    }
}
