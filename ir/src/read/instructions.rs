//! Instructions, apart from calls and memory accesses.

use smallvec::SmallVec;

use super::fault::{Fault, Result, fault, require};
use super::parser::{Parser, typed};
use crate::{BinaryOp, CastOp, Flags, FloatPredicate, Indices, Inst, IntPredicate, Op, Tail, Type, TypeKind};

const NO_FLAGS: Flags = Flags::empty();

#[inline]
fn flag(word: &[u8]) -> Option<Flags> {
    Some(match word {
        b"nuw" => Flags::NUW,
        b"nsw" => Flags::NSW,
        b"exact" => Flags::EXACT,
        b"disjoint" => Flags::DISJOINT,
        b"nneg" => Flags::NNEG,
        b"samesign" => Flags::SAMESIGN,
        b"inbounds" => Flags::INBOUNDS,
        b"nusw" => Flags::NUSW,
        b"reassoc" => Flags::REASSOC,
        b"nnan" => Flags::NNAN,
        b"ninf" => Flags::NINF,
        b"nsz" => Flags::NSZ,
        b"arcp" => Flags::ARCP,
        b"contract" => Flags::CONTRACT,
        b"afn" => Flags::AFN,
        b"fast" => Flags::FAST,
        _ => return None,
    })
}

impl Parser<'_, '_> {
    /// Takes any of the `allowed` flags, in any order.
    pub(super) fn flags(&mut self, allowed: Flags) -> Flags {
        let mut flags = NO_FLAGS;
        // No flag starts as a pointer or an integer type does.
        while self.peek() != b'p'
            && self.byte(self.at + 1).is_ascii_lowercase()
            && let Some(flag) = self.eat_keyword(|word| flag(word).filter(|&flag| allowed.contains(flag)))
        {
            flags |= flag;
        }
        flags
    }

    /// Takes an instruction from its keyword to its last operand.
    #[inline]
    pub(super) fn instruction(&mut self) -> Result<Inst> {
        let (start, word) = (self.at, self.word());
        self.skip(word.len());
        let (op, flags) = match word {
            b"load" => return self.load(start),
            b"store" => return self.store(start),
            b"alloca" => return self.alloca(),
            b"call" => return self.call(None),
            b"invoke" => return self.invoke(),
            b"callbr" => return self.call_br(),
            b"phi" => return self.phi(start),
            b"landingpad" => return self.landing_pad(),
            b"br" => return self.branch().map(|op| self.emit(op, NO_FLAGS, Type::VOID)),
            b"getelementptr" => self.gep()?,
            b"icmp" => {
                let flags = self.flags(Flags::SAMESIGN);
                let predicate = self.keyword("an integer predicate such as 'eq'", IntPredicate::from_keyword)?;
                self.operand_pair()?;
                (Op::ICmp(predicate), flags)
            }
            b"fcmp" => {
                let flags = self.flags(Flags::FAST);
                let predicate =
                    self.keyword("a floating-point predicate such as 'oeq'", FloatPredicate::from_keyword)?;
                self.operand_pair()?;
                (Op::FCmp(predicate), flags)
            }
            b"ret" => {
                let ty = self.type_or_void()?;
                if ty != Type::VOID {
                    self.operand(ty)?;
                }
                (Op::Ret, NO_FLAGS)
            }
            b"select" => {
                let flags = self.flags(Flags::FAST);
                self.typed_operands(3)?;
                self.check_fast_math(flags, self.scratch.locals.operand_types[1], start)?;
                (Op::Select, flags)
            }
            b"fneg" => {
                let flags = self.flags(Flags::FAST);
                self.typed_operand()?;
                (Op::FNeg, flags)
            }
            b"cmpxchg" => self.cmpxchg()?,
            b"atomicrmw" => self.atomic_rmw()?,
            b"va_arg" => {
                self.typed_operand()?;
                self.expect(b',')?;
                return self.value_type().map(|ty| self.emit(Op::VaArg, NO_FLAGS, ty));
            }
            _ => {
                if let Some(op) = BinaryOp::from_keyword(word) {
                    self.binary(op)?
                } else if let Some(op) = CastOp::from_keyword(word) {
                    return self.cast(op, start);
                } else if let Some(tail) = Tail::from_keyword(word) {
                    self.expect_word("call")?;
                    return self.call(Some(tail));
                } else {
                    (self.flagless(word, start)?, NO_FLAGS)
                }
            }
        };
        let locals = &self.scratch.locals;
        let ty = typed(start, self.module.infer_type(&op, &locals.operands, |index| locals.operand_types[index]))?;
        Ok(self.emit(op, flags, ty.expect("an instruction that states its type returns it")))
    }

    fn flagless(&mut self, word: &[u8], start: usize) -> Result<Op> {
        let (op, operands) = match word {
            b"unreachable" => (Op::Unreachable, 0),
            b"resume" => (Op::Resume, 1),
            b"freeze" => (Op::Freeze, 1),
            b"extractelement" => (Op::ExtractElement, 2),
            b"insertelement" => (Op::InsertElement, 3),
            b"shufflevector" => (Op::ShuffleVector, 3),
            b"extractvalue" => return self.index_path(1).map(Op::ExtractValue),
            b"insertvalue" => return self.index_path(2).map(Op::InsertValue),
            b"switch" => return self.switch(),
            b"indirectbr" => return self.indirect_branch(),
            b"fence" => return self.fence(),
            b"cleanupret" => {
                self.pad_after("from")?;
                self.unwind_target()?;
                return Ok(Op::CleanupRet);
            }
            b"catchret" => {
                self.pad_after("from")?;
                self.expect_word("to")?;
                return self.label_operand().map(|()| Op::CatchRet);
            }
            b"catchswitch" => return self.catch_switch(),
            b"catchpad" => return self.pad().map(|()| Op::CatchPad),
            b"cleanuppad" => return self.pad().map(|()| Op::CleanupPad),
            _ => return Err(self.no_instruction(start)),
        };
        self.typed_operands(operands).map(|()| op)
    }

    #[cold]
    fn no_instruction(&mut self, start: usize) -> Box<Fault> {
        self.at = start;
        if self.peek() == b'}' || matches!(self.cursor.clone().eat_label(), Ok(Some(_))) {
            return fault(start, format_args!("expected an instruction: the block before this has no terminator"));
        }
        self.expected("an instruction")
    }

    /// Takes the type of an instruction's result.
    #[inline]
    pub(super) fn value_type(&mut self) -> Result<Type> {
        let (start, ty) = (self.at, self.ty()?);
        let is_valid = ty != Type::LABEL && ty != Type::METADATA && !self.is_function_type(ty);
        require!(is_valid, start, "an instruction cannot give '{}'", self.show(ty));
        Ok(ty)
    }

    /// Takes `count` typed operands with commas between them.
    pub(super) fn typed_operands(&mut self, count: usize) -> Result<()> {
        for index in 0..count {
            if index > 0 {
                self.expect(b',')?;
            }
            self.typed_operand()?;
        }
        Ok(())
    }

    /// Takes `type left, right`.
    fn operand_pair(&mut self) -> Result<()> {
        let ty = self.typed_operand()?;
        self.expect(b',')?;
        self.operand(ty)
    }

    fn binary(&mut self, op: BinaryOp) -> Result<(Op, Flags)> {
        use BinaryOp::*;
        let flags = self.flags(match op {
            Add | Sub | Mul | Shl => Flags::NUW | Flags::NSW,
            UDiv | SDiv | LShr | AShr => Flags::EXACT,
            Or => Flags::DISJOINT,
            FAdd | FSub | FMul | FDiv | FRem => Flags::FAST,
            URem | SRem | And | Xor => NO_FLAGS,
        });
        self.operand_pair().map(|()| (Op::Binary(op), flags))
    }

    fn cast(&mut self, op: CastOp, start: usize) -> Result<Inst> {
        let flags = self.flags(match op {
            CastOp::Trunc => Flags::NUW | Flags::NSW,
            CastOp::ZExt | CastOp::UiToFp => Flags::NNEG,
            CastOp::FpTrunc | CastOp::FpExt => Flags::FAST,
            _ => NO_FLAGS,
        });
        let from = self.typed_operand()?;
        self.expect_word("to")?;
        let to = self.ty()?;
        self.check_cast(op, from, to, start)?;
        Ok(self.emit(Op::Cast(op), flags, to))
    }

    /// Rejects fast-math flags on a result that is not made of floating-point numbers of one type.
    #[inline]
    pub(super) fn check_fast_math(&self, flags: Flags, mut ty: Type, start: usize) -> Result<()> {
        if flags.is_empty() {
            return Ok(());
        }
        if let TypeKind::Struct(body) = &self.module[ty] {
            ty = body.fields.first().copied().filter(|first| body.fields.iter().all(|ty| ty == first)).unwrap_or(ty);
        } else {
            while let TypeKind::Array { element, .. } = self.module[ty] {
                ty = element;
            }
        }
        require!(self.module.is_float_like(ty), start, "fast-math flags need a floating-point result");
        Ok(())
    }

    fn gep(&mut self) -> Result<(Op, Flags)> {
        let flags = self.flags(Flags::INBOUNDS | Flags::NUSW | Flags::NUW);
        let source = self.ty()?;
        self.expect(b',')?;
        self.typed_operand()?;
        while self.eat_operand_comma() {
            self.typed_operand()?;
        }
        Ok((Op::Gep(source), flags))
    }

    fn phi(&mut self, start: usize) -> Result<Inst> {
        let (flags, ty) = (self.flags(Flags::FAST), self.value_type()?);
        self.check_fast_math(flags, ty, start)?;
        let mut has_more = self.peek() == b'[';
        while has_more {
            self.expect(b'[')?;
            self.operand(ty)?;
            self.expect(b',')?;
            self.operand(Type::LABEL)?;
            self.expect(b']')?;
            has_more = self.eat_operand_comma();
        }
        Ok(self.emit(Op::Phi, flags, ty))
    }

    /// Takes the operands and indices of an `extractvalue` or an `insertvalue`.
    fn index_path(&mut self, operands: usize) -> Result<Indices> {
        self.typed_operands(operands)?;
        self.expect(b',')?;
        let mut path = SmallVec::<[u32; 8]>::new();
        while path.is_empty() || self.eat_operand_comma() {
            path.push(self.number()?);
        }
        Ok(self.module.indices(&path))
    }

    fn branch(&mut self) -> Result<Op> {
        if self.eat_word("label") {
            return self.operand(Type::LABEL).map(|()| Op::Br);
        }
        let (start, ty) = (self.at, self.typed_operand()?);
        if ty != Type::I1 {
            return Err(self.mismatch(start, "this condition", ty, Type::I1));
        }
        for _ in 0..2 {
            self.expect(b',')?;
            self.label_operand()?;
        }
        Ok(Op::CondBr)
    }

    fn switch(&mut self) -> Result<Op> {
        self.typed_operand()?;
        self.expect(b',')?;
        self.label_operand()?;
        self.expect(b'[')?;
        while !self.eat(b']') {
            self.typed_operand()?;
            self.expect(b',')?;
            self.label_operand()?;
        }
        Ok(Op::Switch)
    }

    fn indirect_branch(&mut self) -> Result<Op> {
        self.typed_operand()?;
        self.expect(b',')?;
        self.list(b'[', b']', Self::label_operand).map(|()| Op::IndirectBr)
    }

    fn landing_pad(&mut self) -> Result<Inst> {
        let (ty, cleanup) = (self.value_type()?, self.eat_word("cleanup"));
        while let is_filter = self.eat_word("filter")
            && (is_filter || self.eat_word("catch"))
        {
            let (start, clause_type) = (self.at, self.ty()?);
            let is_array = matches!(self.module[clause_type], TypeKind::Array { .. });
            require!(is_array == is_filter, start, "a 'filter' takes an array, and a 'catch' anything else");
            let clause = self.constant(clause_type)?;
            self.push_operand(clause, clause_type);
        }
        Ok(self.emit(Op::LandingPad { cleanup }, NO_FLAGS, ty))
    }

    /// Takes `word` and the token of a pad.
    fn pad_after(&mut self, word: &str) -> Result<()> {
        self.expect_word(word)?;
        self.operand(Type::TOKEN)
    }

    /// Takes `unwind to caller` or `unwind label %name`, and tells whether it was the first.
    fn unwind_target(&mut self) -> Result<bool> {
        self.expect_word("unwind")?;
        if self.eat_word("to") {
            self.expect_word("caller").map(|()| true)
        } else {
            self.label_operand().map(|()| false)
        }
    }

    fn catch_switch(&mut self) -> Result<Op> {
        self.pad_after("within")?;
        let start = self.at;
        self.list(b'[', b']', Self::label_operand)?;
        require!(self.scratch.locals.operands.len() > 1, start, "a 'catchswitch' needs a handler");
        Ok(Op::CatchSwitch { unwinds_to_caller: self.unwind_target()? })
    }

    fn pad(&mut self) -> Result<()> {
        self.pad_after("within")?;
        self.list(b'[', b']', Self::operand_or_metadata)
    }
}
