//! Function bodies: blocks, local names and forward references.

use super::cursor::Name;
use super::fault::{Result, fail, require};
use super::parser::Parser;
use super::table::Table;
use crate::metadata::DebugRecord;
use crate::{Block, Body, EntityRef, Flags, Inst, Op, Signature, Type, Value};

/// A use of a name that is not defined yet.
struct Forward<'a> {
    name: Name<'a>,
    ty: Type,
    offset: usize,
    user: Inst,
}

/// A forward reference stands in as an argument from this index on.
const FIRST_FORWARD: u32 = 1 << 31;

/// The body that is being read.
#[derive(Default)]
pub(super) struct Locals<'a> {
    pub body: Body,
    pub is_variadic: bool,
    pub names: Table<'a, (Value, Type)>,
    /// The operands of the instruction that is being read.
    pub operands: Vec<Value>,
    /// The type that each of those was written with.
    pub operand_types: Vec<Type>,
    /// Where each instruction starts, if somebody asks.
    pub offsets: Option<Vec<usize>>,
    forwards: Vec<Forward<'a>>,
    resolved: Vec<Value>,
    records: Vec<DebugRecord>,
}

impl<'a> Locals<'a> {
    #[inline(always)]
    fn define(&mut self, name: Name<'a>, offset: usize, value: Value, ty: Type) -> Result<()> {
        if let Name::Text(text @ [_, ..]) = name {
            self.body.set_name(value, text);
        }
        self.names.define_in_order('%', name, offset, (value, ty))
    }

    /// Starts a body with these arguments.
    pub fn begin(&mut self, signature: &Signature, args: &[(Name<'a>, usize)]) -> Result<()> {
        self.body.reset(&signature.params);
        self.is_variadic = signature.variadic;
        self.names.clear();
        self.forwards.clear();
        for (index, (&ty, &(name, offset))) in signature.params.iter().zip(args).enumerate() {
            self.define(name, offset, Value::Arg(index as u32), ty)?;
        }
        Ok(())
    }
}

impl<'a> Parser<'a, '_> {
    /// Takes `{ blocks... }`, after [`Locals::begin`].
    pub(super) fn body(&mut self) -> Result<Body> {
        self.expect(b'{')?;
        require!(self.peek() != b'}', self.at, "a function body needs at least one block");
        loop {
            self.block()?;
            if self.peek() == b'}' || self.at_word("uselistorder") && self.byte(self.at + 12) <= b' ' {
                break;
            }
        }
        while self.eat_word("uselistorder") {
            let ty = self.ty()?;
            self.value(ty)?;
            self.use_list_indexes()?;
        }
        self.expect(b'}')?;
        self.resolve_forwards()?;
        // The copy has no spare room, and the next body need not grow its buffers again.
        Ok(self.scratch.locals.body.clone())
    }

    fn block(&mut self) -> Result<()> {
        let (start, name) = (self.at, self.eat_label()?.unwrap_or(Name::NONE));
        let block = self.scratch.locals.body.append_block();
        self.scratch.locals.define(name, start, block.into(), Type::LABEL)?;
        while !self.statement(block)? {}
        Ok(())
    }

    /// Takes an instruction with its debug records, name and attachments. Tells whether it ends the block.
    #[inline]
    fn statement(&mut self, block: Block) -> Result<bool> {
        while self.peek() == b'#' {
            let record = self.debug_record()?;
            self.scratch.locals.records.push(record);
        }
        let (start, mut name) = (self.at, Name::NONE);
        if self.peek() == b'%' {
            name = self.name()?;
            self.expect(b'=')?;
        }
        self.scratch.locals.operands.clear();
        self.scratch.locals.operand_types.clear();
        let inst = self.instruction()?;

        let locals = &mut self.scratch.locals;
        let (ty, is_last) = (locals.body[inst].ty, locals.body[inst].op.is_terminator());
        locals.body.append_inst(inst, block);
        if ty != Type::VOID {
            locals.define(name, start, inst.into(), ty)?;
        } else {
            require!(name == Name::NONE, start, "'%{name}' names an instruction that has no result");
        }
        if let Some(offsets) = &mut locals.offsets {
            offsets.push(start);
        }
        if !locals.records.is_empty() {
            locals.records.drain(..).for_each(|record| locals.body.metadata.push_record(inst, record));
        }
        while self.eat(b',') {
            let (kind, md) = self.attachment()?;
            self.scratch.locals.body.metadata.set_attachment(inst, kind, md);
        }
        Ok(is_last)
    }

    /// Makes an instruction of the operands that were just read. Inlined, it writes each field straight to its place.
    #[inline(always)]
    pub(super) fn emit(&mut self, op: Op, flags: Flags, ty: Type) -> Inst {
        let locals = &mut self.scratch.locals;
        locals.body.make_inst(op, flags, ty, &locals.operands)
    }

    /// Takes `%name`.
    pub(super) fn local_name(&mut self) -> Result<Name<'a>> {
        if self.peek() == b'%' { self.name() } else { Err(self.expected("a local name")) }
    }

    /// Takes a local value or a constant of type `ty`.
    #[inline(always)]
    pub(super) fn value(&mut self, ty: Type) -> Result<Value> {
        if self.peek() != b'%' {
            return self.constant(ty);
        }
        let (offset, name) = (self.at, self.name()?);
        match self.scratch.locals.names.get(name) {
            Some((value, found)) if found == ty => Ok(value),
            _ => Ok(self.forward(name, ty, offset)),
        }
    }

    /// Leaves a use to the end of the body. One with the wrong type is then reported like any other.
    #[inline(never)]
    fn forward(&mut self, name: Name<'a>, ty: Type, offset: usize) -> Value {
        let locals = &mut self.scratch.locals;
        let index = locals.forwards.len() as u32;
        locals.forwards.push(Forward { name, ty, offset, user: Inst::new(locals.body.inst_capacity()) });
        Value::Arg(FIRST_FORWARD | index)
    }

    /// Takes a value of type `ty` as the next operand.
    pub(super) fn operand(&mut self, ty: Type) -> Result<()> {
        let value = self.value(ty)?;
        self.push_operand(value, ty);
        Ok(())
    }

    #[inline]
    pub(super) fn push_operand(&mut self, value: Value, ty: Type) {
        self.scratch.locals.operands.push(value);
        self.scratch.locals.operand_types.push(ty);
    }

    /// Takes a type and a value as the next operand.
    #[inline]
    pub(super) fn typed_operand(&mut self) -> Result<Type> {
        let ty = self.ty()?;
        self.operand(ty).map(|()| ty)
    }

    /// Takes `label %name` as the next operand.
    pub(super) fn label_operand(&mut self) -> Result<()> {
        self.expect_word("label")?;
        self.operand(Type::LABEL)
    }

    fn resolve_forwards(&mut self) -> Result<()> {
        self.scratch.locals.resolved.clear();
        for index in 0..self.scratch.locals.forwards.len() {
            let Forward { name, ty, offset, .. } = self.scratch.locals.forwards[index];
            match self.scratch.locals.names.get(name) {
                Some((value, found)) if found == ty => self.scratch.locals.resolved.push(value),
                Some((_, found)) => return Err(self.mismatch(offset, format_args!("'%{name}'"), found, ty)),
                None => fail!(offset, "'%{name}' is not defined"),
            }
        }
        let Locals { body, forwards, resolved, .. } = &mut self.scratch.locals;
        let resolve = |value| match value {
            Value::Arg(index @ FIRST_FORWARD..) => resolved[(index - FIRST_FORWARD) as usize],
            _ => value,
        };
        for uses in forwards.chunk_by(|a, b| a.user == b.user) {
            // A `uselistorder` comes after the last instruction.
            if uses[0].user.index() < body.inst_capacity() {
                body.operands_mut(uses[0].user).iter_mut().for_each(|operand| *operand = resolve(*operand));
            }
        }
        body.metadata.map_values(resolve);
        Ok(())
    }

    /// Takes the `, { 1, 0 }` of a `uselistorder`. Nothing here depends on the order of uses, so it is only checked.
    pub(super) fn use_list_indexes(&mut self) -> Result<()> {
        self.expect(b',')?;
        let (start, mut indexes) = (self.at, Vec::<usize>::new());
        self.list(b'{', b'}', |parser| parser.number().map(|index| indexes.push(index)))?;
        require!(!indexes.is_sorted(), start, "a 'uselistorder' must change the order of two or more uses");
        indexes.sort_unstable();
        let count = indexes.len();
        require!(indexes.into_iter().eq(0..count), start, "a 'uselistorder' lists each index below {count} once");
        Ok(())
    }
}
