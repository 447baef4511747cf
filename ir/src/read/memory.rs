//! Instructions that allocate, access or order memory.

use super::fault::{Result, fail, require};
use super::parser::Parser;
use crate::{Access, Align, Flags, Inst, Op, Ordering, RmwOp, Symbol, Type};

impl Parser<'_, '_> {
    #[inline]
    fn flag_word(&mut self, word: &str, flag: Flags) -> Flags {
        if self.eat_word(word) { flag } else { Flags::empty() }
    }

    /// Takes `, align N`. Of several, the last counts.
    #[inline(always)]
    fn trailing_align(&mut self) -> Result<Option<Align>> {
        let mut align = None;
        while self.eat_operand_comma() {
            self.expect_word("align")?;
            align = Some(self.alignment()?);
        }
        Ok(align)
    }

    fn ordering(&mut self) -> Result<Ordering> {
        self.keyword("an atomic ordering", Ordering::from_keyword)
    }

    fn scope_and_ordering(&mut self) -> Result<(Symbol, Ordering)> {
        let scope = if self.eat_word("syncscope") { self.in_parens(Self::symbol)? } else { Symbol::EMPTY };
        Ok((scope, self.ordering()?))
    }

    /// Takes the end of a `load` or `store` of `ty`.
    #[inline(always)]
    fn access(&mut self, is_atomic: bool, ty: Type, start: usize) -> Result<Access> {
        let atomic = if is_atomic { Some(self.scope_and_ordering()?) } else { None };
        let align = match self.trailing_align()? {
            Some(align) => align,
            None if is_atomic => fail!(start, "an atomic 'load' or 'store' must state its alignment"),
            None => {
                self.check_sized(ty, start)?;
                self.module.data_layout.abi_align(self.module, ty)
            }
        };
        Ok(atomic.map_or(Access::plain(align), |(scope, ordering)| Access { align, ordering: Some(ordering), scope }))
    }

    pub(super) fn load(&mut self, start: usize) -> Result<Inst> {
        let (is_atomic, flags) = (self.eat_word("atomic"), self.flag_word("volatile", Flags::VOLATILE));
        let ty = self.value_type()?;
        self.expect(b',')?;
        self.typed_operand()?;
        self.access(is_atomic, ty, start).map(|access| self.emit(Op::Load(access), flags, ty))
    }

    pub(super) fn store(&mut self, start: usize) -> Result<Inst> {
        let (is_atomic, flags) = (self.eat_word("atomic"), self.flag_word("volatile", Flags::VOLATILE));
        let ty = self.typed_operand()?;
        self.expect(b',')?;
        self.typed_operand()?;
        self.access(is_atomic, ty, start).map(|access| self.emit(Op::Store(access), flags, Type::VOID))
    }

    pub(super) fn alloca(&mut self) -> Result<Inst> {
        let flags = self.flag_word("inalloca", Flags::INALLOCA) | self.flag_word("swifterror", Flags::SWIFTERROR);
        let (start, ty) = (self.at, self.ty()?);
        require!(self.has_address(ty) && !self.is_function_type(ty), start, "'{}' cannot be in memory", self.show(ty));
        let mut has_more = self.eat_operand_comma();
        if has_more && !self.at_word("align") && !self.at_word("addrspace") {
            self.typed_operand()?;
            has_more = self.eat_operand_comma();
        } else {
            let one = self.int(Type::I32, 1);
            self.push_operand(one, Type::I32);
        }
        let align = if has_more && self.eat_word("align") {
            let align = self.alignment()?;
            has_more = self.eat_operand_comma();
            align
        } else {
            self.check_sized(ty, start)?;
            self.module.data_layout.preferred_align(self.module, ty)
        };
        let space = if has_more { self.address_space()?.ok_or_else(|| self.expected("'addrspace'"))? } else { 0 };
        let address_type = self.pointer_type(space);
        Ok(self.emit(Op::Alloca { ty, align }, flags, address_type))
    }

    pub(super) fn fence(&mut self) -> Result<Op> {
        let (scope, ordering) = self.scope_and_ordering()?;
        Ok(Op::Fence { ordering, scope })
    }

    /// Takes the alignment of a `cmpxchg` or an `atomicrmw`, which is by default the size of its value.
    fn update_access(&mut self, scope: Symbol, ordering: Ordering) -> Result<Access> {
        let size = self.module.data_layout.store_size(self.module, self.scratch.locals.operand_types[1]);
        // The verifier rejects a size that is no power of two.
        let align = self.trailing_align()?.or(size.and_then(Align::new)).unwrap_or(Align::ONE);
        Ok(Access { align, ordering: Some(ordering), scope })
    }

    pub(super) fn cmpxchg(&mut self) -> Result<(Op, Flags)> {
        let flags = self.flag_word("weak", Flags::WEAK) | self.flag_word("volatile", Flags::VOLATILE);
        self.typed_operands(3)?;
        let ((scope, success), failure) = (self.scope_and_ordering()?, self.ordering()?);
        Ok((Op::CmpXchg(self.update_access(scope, success)?, failure), flags))
    }

    pub(super) fn atomic_rmw(&mut self) -> Result<(Op, Flags)> {
        let flags = self.flag_word("volatile", Flags::VOLATILE);
        let op = self.keyword("an atomic operation such as 'add'", RmwOp::from_keyword)?;
        self.typed_operands(2)?;
        let (scope, ordering) = self.scope_and_ordering()?;
        Ok((Op::AtomicRmw(self.update_access(scope, ordering)?, op), flags))
    }
}
