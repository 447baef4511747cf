//! The code of one function.
//!
//! What an instruction is and where it stands are stored apart, so ids survive edits.

mod args;
mod edit;
mod layout;
mod view;

use std::ops::{Index, IndexMut};

use cranelift_entity::{EntityRef, PrimaryMap};
pub use view::CallSite;

use crate::metadata::BodyMetadata;
use crate::prefetch::prefetch;
use crate::{Flags, Op, Type, Value, entity};

entity! {
    /// An instruction of one body. In a body fresh from the reader, ids follow source order.
    Inst "inst";
    /// A basic block of one body. In a body fresh from the reader, ids follow source order.
    Block "block";
}

/// What an [`Inst`] is. [`Body::operands`] has its operands.
#[derive(Clone, Debug)]
pub struct Instruction {
    /// The operation.
    pub op: Op,
    /// The type of the result, or `void`.
    pub ty: Type,
    /// Its modifiers.
    pub flags: Flags,
    operands: Span,
}

/// A run within one of a body's shared buffers.
#[derive(Clone, Copy, Debug, Default)]
struct Span {
    start: u32,
    len: u32,
}

impl Span {
    #[inline]
    fn append<T: Copy>(buffer: &mut Vec<T>, items: &[T]) -> Self {
        let start = buffer.len();
        buffer.extend_from_slice(items);
        assert!(u32::try_from(buffer.len()).is_ok(), "a body's buffers hold fewer than 2^32 items");
        Self { start: start as u32, len: items.len() as u32 }
    }

    #[inline]
    fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

/// The names of a body's values. A table is as long as its last named entry, so unnamed code pays nothing.
#[derive(Clone, Debug, Default)]
struct Names {
    text: Vec<u8>,
    args: Vec<Span>,
    insts: Vec<Span>,
    blocks: Vec<Span>,
}

/// Blocks of instructions. Index it with an [`Inst`] for the [`Instruction`].
#[derive(Clone, Debug, Default)]
pub struct Body {
    arg_types: Vec<Type>,
    insts: PrimaryMap<Inst, Instruction>,
    operands: Vec<Value>,
    layout: layout::Layout,
    names: Names,
    /// Attachments, debug records and `metadata` operands.
    pub metadata: BodyMetadata,
}

impl Body {
    /// A body with no blocks, for a function with these parameters.
    pub fn new(params: &[Type]) -> Self {
        Self { arg_types: params.to_vec(), ..Self::default() }
    }

    /// Makes this what [`Body::new`] gives, but keeps its buffers.
    pub(crate) fn reset(&mut self, params: &[Type]) {
        let Self { arg_types, insts, operands, layout, names, metadata } = self;
        params.clone_into(arg_types);
        insts.clear();
        operands.clear();
        layout.clear();
        names.text.clear();
        [&mut names.args, &mut names.insts, &mut names.blocks].into_iter().for_each(Vec::clear);
        metadata.clear();
    }

    /// Readies the cache for a walk over the instructions and their metadata.
    pub(crate) fn prefetch_insts(&self) {
        self.layout.prefetch();
        prefetch(self.insts.as_values_slice(), |inst| inst.ty);
        self.metadata.prefetch();
    }

    /// Readies the cache for a walk over the operands.
    pub(crate) fn prefetch_operands(&self) {
        prefetch(&self.operands, Clone::clone);
    }

    /// Readies the cache for a walk over the names.
    pub(crate) fn prefetch_names(&self) {
        prefetch(&self.names.text, Clone::clone);
        for spans in [&self.names.args, &self.names.insts, &self.names.blocks] {
            prefetch(spans, Clone::clone);
        }
    }

    /// The types of the arguments.
    #[inline]
    pub fn arg_types(&self) -> &[Type] {
        &self.arg_types
    }

    /// One more than the largest instruction id: the size of a side table. Removed instructions count.
    #[inline]
    pub fn inst_capacity(&self) -> usize {
        self.insts.len()
    }

    /// Makes an instruction that stands nowhere yet.
    #[inline(always)]
    pub fn make_inst(&mut self, op: Op, flags: Flags, ty: Type, operands: &[Value]) -> Inst {
        let operands = Span::append(&mut self.operands, operands);
        self.layout.add_inst();
        self.insts.push(Instruction { op, ty, flags, operands })
    }

    /// An instruction's operands, in the order that its [`Op`] documents.
    #[inline]
    pub fn operands(&self, inst: Inst) -> &[Value] {
        &self.operands[self.insts[inst].operands.range()]
    }

    /// An instruction's operands, to change in place.
    #[inline]
    pub fn operands_mut(&mut self, inst: Inst) -> &mut [Value] {
        &mut self.operands[self.insts[inst].operands.range()]
    }

    /// Replaces all operands of an instruction.
    pub fn set_operands(&mut self, inst: Inst, operands: &[Value]) {
        let span = &mut self.insts[inst].operands;
        if operands.len() <= span.len as usize {
            span.len = operands.len() as u32;
            self.operands[span.range()].copy_from_slice(operands);
        } else {
            *span = Span::append(&mut self.operands, operands);
        }
    }

    /// The type of a value that belongs to this body, or `None` for a constant.
    #[inline]
    pub fn local_type(&self, value: Value) -> Option<Type> {
        match value {
            Value::Inst(inst) => Some(self[inst].ty),
            Value::Arg(index) => Some(self.arg_types[index as usize]),
            Value::Block(_) => Some(Type::LABEL),
            Value::Metadata(_) => Some(Type::METADATA),
            Value::Const(_) | Value::Global(_) => None,
        }
    }

    /// The name of an argument, instruction or block, without the `%`; empty if IR text numbers it.
    #[inline]
    pub fn name(&self, value: impl Into<Value>) -> &[u8] {
        let span = match value.into() {
            Value::Arg(index) => self.names.args.get(index as usize),
            Value::Inst(inst) => self.names.insts.get(inst.index()),
            Value::Block(block) => self.names.blocks.get(block.index()),
            _ => None,
        };
        span.map_or(&[], |span| &self.names.text[span.range()])
    }

    /// Names an argument, instruction or block. No two of them in a body may share a name.
    ///
    /// A name of over 1,024 bytes gives way to a number. LLVM's passes make such names, but its parser refuses them.
    pub fn set_name(&mut self, value: impl Into<Value>, name: impl AsRef<[u8]>) {
        const MAX_BYTES: usize = 1024;
        let name = Some(name.as_ref()).filter(|name| name.len() <= MAX_BYTES).unwrap_or_default();
        let (table, index) = match value.into() {
            Value::Arg(index) => (&mut self.names.args, index as usize),
            Value::Inst(inst) => (&mut self.names.insts, inst.index()),
            Value::Block(block) => (&mut self.names.blocks, block.index()),
            other => panic!("{other:?} cannot have a local name"),
        };
        if table.len() <= index {
            table.resize(index + 1, Span::default());
        }
        table[index] = Span::append(&mut self.names.text, name);
    }
}

impl Index<Inst> for Body {
    type Output = Instruction;
    #[inline]
    fn index(&self, inst: Inst) -> &Instruction {
        &self.insts[inst]
    }
}

impl IndexMut<Inst> for Body {
    #[inline]
    fn index_mut(&mut self, inst: Inst) -> &mut Instruction {
        &mut self.insts[inst]
    }
}
