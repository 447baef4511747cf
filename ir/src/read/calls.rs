//! `call`, `invoke` and `callbr`.

use super::cursor::Name;
use super::fault::{Result, fail, require};
use super::parser::Parser;
use crate::{AttrPlaces, Bundle, Bundles, Call, CallConv, Flags, Inst, Op, Tail, Type, TypeKind, Value};

enum Callee<'a> {
    Value(Value),
    /// An intrinsic that the text does not declare. The call gives it its signature.
    Undeclared(&'a [u8]),
}

impl<'a> Parser<'a, '_> {
    pub(super) fn call(&mut self, tail: Option<Tail>) -> Result<Inst> {
        let (start, flags) = (self.at, self.flags(Flags::FAST));
        let (call, ty) = self.call_site(tail)?;
        self.check_fast_math(flags, ty, start)?;
        Ok(self.emit(Op::Call(call), flags, ty))
    }

    pub(super) fn invoke(&mut self) -> Result<Inst> {
        let (call, ty) = self.call_site(None)?;
        for word in ["to", "unwind"] {
            self.expect_word(word)?;
            self.label_operand()?;
        }
        Ok(self.emit(Op::Invoke(call), Flags::empty(), ty))
    }

    pub(super) fn call_br(&mut self) -> Result<Inst> {
        let (call, ty) = self.call_site(None)?;
        self.expect_word("to")?;
        self.label_operand()?;
        self.list(b'[', b']', Self::label_operand)?;
        Ok(self.emit(Op::CallBr(call), Flags::empty(), ty))
    }

    /// Takes a calling convention, if one is next.
    pub(super) fn call_conv(&mut self) -> Result<CallConv> {
        const LARGEST: u16 = 1023;
        let (start, word) = (self.at, self.word());
        let number = match word {
            b"fastcc" => {
                self.skip(word.len());
                return Ok(CallConv::FAST);
            }
            b"void" | b"noundef" | b"ptr" | [b'i', b'0'..=b'9', ..] | [] => return Ok(CallConv::C),
            b"cc" | [b'c', b'c', b'0'..=b'9', ..] => {
                self.skip(2);
                self.number()?
            }
            b"riscv_vls_cc" => {
                self.skip(word.len());
                let width: u32 = if self.peek() == b'(' { self.number_in_parens()? } else { 128 };
                let conv = CallConv::from_keyword(format!("riscv_vls_cc({width})").as_bytes());
                let Some(conv) = conv else { fail!(start, "the vector length is a power of two from 32 to 65536") };
                conv.0
            }
            _ => self.eat_keyword(CallConv::from_keyword).unwrap_or_default().0,
        };
        require!(number <= LARGEST, start, "the number of a calling convention is at most {LARGEST}");
        Ok(CallConv(number))
    }

    /// Takes what all calls have in common, and gives the type of the result too.
    fn call_site(&mut self, tail: Option<Tail>) -> Result<(Call, Type)> {
        let (conv, ret_attrs) = (self.call_conv()?, self.value_attrs(AttrPlaces::RETURN)?);
        let space = self.address_space()?.unwrap_or(self.module.data_layout.program_address_space());
        let (type_start, written) = (self.at, self.type_or_void()?);
        let (callee_start, callee_type) = (self.at, self.pointer_type(space));
        let callee = self.callee(callee_type)?;

        let args_start = self.at;
        let forwards_varargs = self.parameter_list(Self::argument)?;
        let must_forward = tail == Some(Tail::Must) && self.scratch.locals.is_variadic;
        let rule = "'...' ends the arguments of each 'musttail' call in a variadic function, and of no other call";
        require!(forwards_varargs == must_forward, args_start, "{rule}");
        let (ty, ret) = self.call_type(written, type_start, args_start)?;
        let function_attrs = self.function_attrs()?;
        let attrs = self.intern_attr_list(function_attrs, ret_attrs);
        let bundles = if self.peek() == b'[' { self.bundles()? } else { Bundles::NONE };

        let callee = match callee {
            Callee::Value(value) => value,
            Callee::Undeclared(name) => match self.scope.undeclared.get(name, ty) {
                Some(func) => func.into(),
                None => {
                    self.scratch.missing.intrinsics.push((name, ty, callee_start));
                    Value::NULL
                }
            },
        };
        self.push_operand(callee, callee_type);
        Ok((Call { ty, attrs, bundles, conv, tail }, ret))
    }

    fn callee(&mut self, ty: Type) -> Result<Callee<'a>> {
        if self.peek() != b'@' {
            return if self.eat_word("asm") { self.inline_asm() } else { self.value(ty) }.map(Callee::Value);
        }
        let (start, name) = (self.at, self.name()?);
        match name {
            Name::Text(text) if text.starts_with(b"llvm.") && self.scope.globals.get(name).is_none() => {
                Ok(Callee::Undeclared(text))
            }
            _ => self.global_address(name, ty, start).map(Callee::Value),
        }
    }

    #[inline]
    fn argument(&mut self) -> Result<()> {
        let ty = self.parameter_type()?;
        if ty == Type::METADATA {
            self.scratch.sets.push(crate::AttrSet::EMPTY);
            return self.metadata_operand();
        }
        let attrs = self.value_attrs(AttrPlaces::PARAM)?;
        self.scratch.sets.push(attrs);
        self.operand(ty)
    }

    /// The signature and result type of a call whose arguments were just read. `written` is either of the two.
    fn call_type(&mut self, written: Type, type_start: usize, args_start: usize) -> Result<(Type, Type)> {
        let args = &self.scratch.locals.operand_types;
        let TypeKind::Function(signature) = &self.module[written] else {
            self.check_result_type(written, type_start)?;
            let base = self.scratch.types.len();
            self.scratch.types.extend_from_slice(args);
            return Ok((self.intern_signature(written, base, false), written));
        };
        let (given, wanted) = (args.len(), signature.params.len());
        let is_enough = given == wanted || signature.variadic && given > wanted;
        require!(is_enough, args_start, "this call passes {given} arguments, but its type has {wanted}");
        match args.iter().zip(&signature.params).position(|(arg, param)| arg != param) {
            Some(at) => {
                Err(self.mismatch(args_start, format_args!("argument {}", at + 1), args[at], signature.params[at]))
            }
            None => Ok((written, signature.ret)),
        }
    }

    fn bundles(&mut self) -> Result<Bundles> {
        let (start, mut bundles) = (self.at, Vec::new());
        self.list(b'[', b']', |parser| {
            let (tag, before) = (parser.symbol()?, parser.scratch.locals.operands.len());
            parser.list(b'(', b')', Self::operand_or_metadata)?;
            bundles.push(Bundle { tag, len: (parser.scratch.locals.operands.len() - before) as u32 });
            Ok(())
        })?;
        require!(!bundles.is_empty(), start, "a list of operand bundles cannot be empty");
        Ok(self.module.bundles(&bundles))
    }

    /// Takes a typed operand, which may have the type `metadata`.
    pub(super) fn operand_or_metadata(&mut self) -> Result<()> {
        match self.ty()? {
            Type::METADATA => self.metadata_operand(),
            ty => self.operand(ty),
        }
    }

    fn metadata_operand(&mut self) -> Result<()> {
        let operand = self.local_metadata()?;
        let arg = self.scratch.locals.body.metadata.add_arg(operand);
        self.push_operand(Value::Metadata(arg), Type::METADATA);
        Ok(())
    }
}
