//! Constants.

use num_bigint::BigInt;

use super::cursor::{Name, unescape};
use super::fault::{Result, fail, require};
use super::number::Integer;
use super::parser::{Parser, typed};
use crate::{
    BinaryOp, Block, CastOp, ConstExpr, Constant, Flags, Func, Global, InlineAsm, Op, Type, TypeKind, Value, truncate,
};

/// Recent integer constants. Each has one slot, which others may take over.
pub(super) struct IntCache(Box<[(i64, Type, Value); Self::SLOTS]>);

impl IntCache {
    const SLOTS: usize = 2048;

    #[inline]
    fn slot(&mut self, ty: Type, number: i64) -> &mut (i64, Type, Value) {
        let hash = (number as u64 ^ (ty.index() as u64) << 40).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        &mut self.0[(hash >> (u64::BITS - Self::SLOTS.ilog2())) as usize]
    }
}

impl Default for IntCache {
    fn default() -> Self {
        Self(Box::new([(0, Type::I1, Value::FALSE); Self::SLOTS]))
    }
}

impl<'a> Parser<'a, '_> {
    /// Takes a type and a constant of that type.
    pub(super) fn typed_constant(&mut self) -> Result<Value> {
        let ty = self.ty()?;
        self.constant(ty)
    }

    /// Takes a constant of type `ty`.
    pub(super) fn constant(&mut self, ty: Type) -> Result<Value> {
        match self.peek() {
            b'0'..=b'9' | b'-' | b'+' => self.literal(ty),
            b'@' => {
                let (start, name) = (self.at, self.name()?);
                self.global_address(name, ty, start)
            }
            _ => self.other_constant(ty),
        }
    }

    #[inline]
    fn literal(&mut self, ty: Type) -> Result<Value> {
        let bits = match ty {
            Type::I32 => 32,
            Type::I64 => 64,
            _ => match self.module[ty] {
                TypeKind::Int(bits) => bits,
                TypeKind::Float(kind) => return Ok(self.module.constant(Constant::Float(ty, self.float(kind)?))),
                _ => return Err(self.not_of_type(ty)),
            },
        };
        Ok(match self.integer()? {
            Integer::Small(number) => self.int(ty, number),
            Integer::Big(number) => self.big_int(ty, bits, number),
        })
    }

    #[inline]
    pub(super) fn int(&mut self, ty: Type, number: i64) -> Value {
        let slot = self.scratch.caches.ints.slot(ty, number);
        if (slot.0, slot.1) != (number, ty) {
            *slot = (number, ty, self.module.int(ty, number.into()));
        }
        slot.2
    }

    /// `number`, wrapped to the type `ty` of `bits` bits.
    pub(super) fn big_int(&self, ty: Type, bits: u32, mut number: BigInt) -> Value {
        if bits <= 128 {
            let low = u128::try_from(number & BigInt::from(u128::MAX)).expect("128 bits are left");
            return self.module.constant(Constant::Int(ty, truncate(low, bits)));
        }
        if number.bits() >= u64::from(bits) {
            let modulus = BigInt::from(1) << bits;
            number &= &modulus - 1;
            if number.bit(u64::from(bits) - 1) {
                number -= modulus;
            }
        }
        self.module.constant(Constant::WideInt(ty, Box::new(number)))
    }

    /// The global that is named at `start`, as a value of type `ty`.
    #[inline]
    pub(super) fn global_address(&mut self, name: Name<'a>, ty: Type, start: usize) -> Result<Value> {
        match self.scope.globals.get(name) {
            Some((global, found)) if found == ty => Ok(global.into()),
            Some((_, found)) => Err(self.mismatch(start, format_args!("'@{name}'"), found, ty)),
            None => {
                require!(self.module.is_ptr(ty), start, "'@{name}' is a pointer, but '{}' is expected", self.show(ty));
                self.undefined(start, format_args!("@{name}"));
                Ok(self.module.poison(ty))
            }
        }
    }

    #[cold]
    fn not_of_type(&self, ty: Type) -> Box<super::fault::Fault> {
        self.expected(&format!("a constant of type '{}'", self.show(ty)))
    }

    fn other_constant(&mut self, ty: Type) -> Result<Value> {
        let (start, word, module) = (self.at, self.word(), self.module);
        let has_values = || !matches!(module[ty], TypeKind::Label | TypeKind::Metadata | TypeKind::Function(_));
        let value = match word {
            b"null" if ty == Type::PTR => Value::NULL,
            b"true" if ty == Type::I1 => Value::TRUE,
            b"false" if ty == Type::I1 => Value::FALSE,
            b"null" if module.is_ptr(ty) => module.zero(ty),
            b"none" if ty == Type::TOKEN => module.zero(ty),
            b"zeroinitializer" if has_values() => module.zero(ty),
            b"undef" if has_values() => module.undef(ty),
            b"poison" if has_values() => module.poison(ty),
            [b'u' | b's', b'0', b'x', ..] => return self.literal(ty),
            _ => {
                let value = self.nested(|parser| parser.compound_constant(ty))?;
                let found = module.constant_type(value);
                return if found == ty { Ok(value) } else { Err(self.mismatch(start, "this constant", found, ty)) };
            }
        };
        self.skip(word.len());
        Ok(value)
    }

    /// Takes a constant that has parts. The caller checks that it has type `ty`.
    fn compound_constant(&mut self, ty: Type) -> Result<Value> {
        let start = self.at;
        if matches!(self.peek(), b'[' | b'{' | b'<') {
            return self.aggregate(ty);
        }
        if self.eat_word("c") {
            let bytes = unescape(self.raw_string()?);
            let ty = self.intern_type(TypeKind::Array { len: bytes.len() as u64, element: Type::I8 });
            return Ok(self.byte_array(ty, bytes.into()));
        }
        if self.eat_word("splat") {
            require!(self.module.lanes(ty).is_some(), start, "'splat' makes a vector, not '{}'", self.show(ty));
            let lane = self.in_parens(|parser| parser.member(parser.module.scalar_type(ty)))?;
            return Ok(self.uniform(ty, lane).unwrap_or_else(|| self.module.constant(Constant::Splat(ty, lane))));
        }
        let constant = match self.word() {
            b"blockaddress" => self.block_address(ty)?,
            b"dso_local_equivalent" => {
                self.expect_word("dso_local_equivalent")?;
                let Some((global, ty)) = self.global()? else { return Ok(self.module.poison(ty)) };
                let is_function = self.is_function_type(self.module[global].value_type);
                require!(is_function, start, "'dso_local_equivalent' takes a function, an alias of one or an ifunc");
                Constant::DsoLocalEquivalent(ty, global)
            }
            b"no_cfi" => {
                self.expect_word("no_cfi")?;
                self.global()?.map_or(Constant::Poison(ty), |(global, ty)| Constant::NoCfi(ty, global))
            }
            b"ptrauth" => self.ptr_auth()?,
            _ => return self.expression()?.ok_or_else(|| self.not_of_type(ty)),
        };
        Ok(self.module.constant(constant))
    }

    /// Takes `@name`, and gives the global with the type of its address if it is defined.
    pub(super) fn global(&mut self) -> Result<Option<(Global, Type)>> {
        if self.peek() != b'@' {
            return Err(self.expected("a global"));
        }
        let (start, name) = (self.at, self.name()?);
        let found = self.scope.globals.get(name);
        if found.is_none() {
            self.undefined(start, format_args!("@{name}"));
        }
        Ok(found)
    }

    /// Takes a typed constant that must have type `wanted`.
    #[inline]
    fn member(&mut self, wanted: Type) -> Result<Value> {
        let (start, ty) = (self.at, self.ty()?);
        if ty == wanted { self.constant(ty) } else { Err(self.mismatch(start, "this member", ty, wanted)) }
    }

    fn aggregate(&mut self, ty: Type) -> Result<Value> {
        let (start, module, base) = (self.at, self.module, self.scratch.values.len());
        let is_packed = self.peek() == b'<' && self.at_struct();
        let (len, element, close) = match (self.peek(), &module[ty], module.struct_body(ty)) {
            (b'[', &TypeKind::Array { len, element }, _) => (len, Some(element), b']'),
            (b'<', &TypeKind::Vector { len, scalable: false, element }, _) if !is_packed => {
                (len.into(), Some(element), b'>')
            }
            (b'{' | b'<', _, Some(body)) if body.packed == is_packed => (body.fields.len() as u64, None, b'}'),
            _ => return Err(self.not_of_type(ty)),
        };
        if is_packed {
            self.skip(1);
        }
        let open = if close == b'}' { b'{' } else { self.peek() };
        self.list(open, close, |parser| {
            let index = (parser.scratch.values.len() - base) as u64;
            let member = match element.or_else(|| module.member_type(ty, index)) {
                Some(wanted) => parser.member(wanted)?,
                None => parser.typed_constant()?,
            };
            parser.scratch.values.push(member);
            Ok(())
        })?;
        if is_packed {
            self.expect(b'>')?;
        }
        let members = &self.scratch.values[base..];
        let count = members.len();
        require!(count as u64 == len, start, "this constant has {count} members, but '{}' has {len}", self.show(ty));
        let value = self.canonical_aggregate(ty, members);
        self.scratch.values.truncate(base);
        Ok(value)
    }

    /// Picks one form for each aggregate, so that equal constants get equal ids.
    fn canonical_aggregate(&self, ty: Type, members: &[Value]) -> Value {
        let module = self.module;
        let Some(&first) = members.first() else {
            // LLVM reads `[]` as poison, and `{}` as zero.
            return if module.struct_body(ty).is_some() { module.zero(ty) } else { module.poison(ty) };
        };
        if let Some(whole) = self.uniform(ty, first)
            && members.iter().all(|&member| member == first || self.uniform(ty, member) == Some(whole))
        {
            return whole;
        }
        let byte = |&member| module.as_unsigned(member).map(|byte| byte as u8);
        match module[ty] {
            TypeKind::Vector { .. } if members.iter().all(|&lane| lane == first) => {
                module.constant(Constant::Splat(ty, first))
            }
            TypeKind::Array { element: Type::I8, .. } if members.iter().all(|member| byte(member).is_some()) => {
                self.byte_array(ty, members.iter().filter_map(byte).collect())
            }
            _ => module.constant(Constant::Aggregate(ty, members.into())),
        }
    }

    /// The `zeroinitializer`, `undef` or `poison` of type `ty`, if that is made of such members.
    fn uniform(&self, ty: Type, member: Value) -> Option<Value> {
        Some(self.module.constant(match self.module.as_constant(member)? {
            Constant::Int(_, 0) | Constant::Float(_, 0) | Constant::Null(_) | Constant::Zero(_) => Constant::Zero(ty),
            Constant::WideInt(_, number) if number.bits() == 0 => Constant::Zero(ty),
            Constant::Undef(_) => Constant::Undef(ty),
            Constant::Poison(_) => Constant::Poison(ty),
            _ => return None,
        }))
    }

    fn byte_array(&self, ty: Type, bytes: Box<[u8]>) -> Value {
        let is_zero = bytes.iter().all(|&byte| byte == 0);
        self.module.constant(if is_zero { Constant::Zero(ty) } else { Constant::Bytes(ty, bytes) })
    }

    fn block_address(&mut self, wanted: Type) -> Result<Constant> {
        self.expect_word("blockaddress")?;
        self.expect(b'(')?;
        let (start, global) = (self.at, self.global()?);
        self.expect(b',')?;
        let address = match global {
            Some((Global::Func(func), ty)) => {
                self.label_in(func)?.map_or(Constant::Poison(ty), |block| Constant::BlockAddress(ty, func, block))
            }
            Some(_) => fail!(start, "'blockaddress' takes a function"),
            None => self.local_name().map(|_| Constant::Poison(wanted))?,
        };
        self.expect(b')').map(|()| address)
    }

    /// Takes the name of a block of `func`, and gives the block once that function's labels are known.
    pub(super) fn label_in(&mut self, func: Func) -> Result<Option<Block>> {
        let (start, label) = (self.at, self.local_name()?);
        match self.scope.locals.get(&func).map(|locals| locals.get(label)) {
            Some(Some((Value::Block(block), _))) => Ok(Some(block)),
            Some(_) => fail!(start, "the function has no block '%{label}'"),
            None => {
                self.scratch.missing.labels_of.push(func);
                Ok(None)
            }
        }
    }

    /// Takes `(constant, ...)` after any leading items that `lead` takes.
    fn constant_operands<T>(&mut self, lead: impl FnOnce(&mut Self) -> Result<T>) -> Result<(T, Box<[Value]>)> {
        self.in_parens(|parser| {
            let (leading, base) = (lead(parser)?, parser.scratch.values.len());
            while parser.scratch.values.len() == base || parser.eat(b',') {
                let operand = parser.typed_constant()?;
                parser.scratch.values.push(operand);
            }
            Ok((leading, parser.scratch.values.drain(base..).collect()))
        })
    }

    fn ptr_auth(&mut self) -> Result<Constant> {
        let (start, module) = (self.at, self.module);
        self.expect_word("ptrauth")?;
        let ((), operands) = self.constant_operands(|_| Ok(()))?;
        let is_valid = (2..=5).contains(&operands.len())
            && operands.iter().enumerate().all(|(index, &operand)| match index {
                1 => matches!(module.as_constant(operand), Some(Constant::Int(Type::I32, _))),
                2 => matches!(module.as_constant(operand), Some(Constant::Int(Type::I64, _))),
                _ => module.is_ptr(module.constant_type(operand)),
            });
        require!(is_valid, start, "'ptrauth' takes a pointer and an i32 key, and then maybe an i64 and two pointers");
        Ok(Constant::PtrAuth(module.constant_type(operands[0]), operands))
    }

    /// Takes a constant expression, if one is next.
    pub(super) fn expression(&mut self) -> Result<Option<Value>> {
        let (start, word, module) = (self.at, self.word(), self.module);
        let mut flags = Flags::empty();
        let op = match word {
            b"getelementptr" => return self.gep_expression().map(Some),
            b"add" => Op::Binary(BinaryOp::Add),
            b"sub" => Op::Binary(BinaryOp::Sub),
            b"xor" => Op::Binary(BinaryOp::Xor),
            b"extractelement" => Op::ExtractElement,
            b"insertelement" => Op::InsertElement,
            b"shufflevector" => Op::ShuffleVector,
            _ => match CastOp::from_keyword(word) {
                Some(op @ (CastOp::Trunc | CastOp::PtrToInt | CastOp::PtrToAddr | CastOp::IntToPtr)) => Op::Cast(op),
                Some(op @ (CastOp::BitCast | CastOp::AddrSpaceCast)) => Op::Cast(op),
                cast => {
                    let was_one = cast.is_some()
                        || BinaryOp::from_keyword(word).is_some()
                        || matches!(word, b"icmp" | b"fcmp" | b"select" | b"fneg" | b"extractvalue" | b"insertvalue");
                    require!(!was_one, start, "'{}' is no longer a constant expression", word.escape_ascii());
                    return Ok(None);
                }
            },
        };
        self.skip(word.len());
        let (ty, operands) = if let Op::Cast(cast) = op {
            self.expect(b'(')?;
            let operand = self.typed_constant()?;
            self.expect_word("to")?;
            let ty = self.ty()?;
            self.expect(b')')?;
            let from = module.constant_type(operand);
            self.check_cast(cast, from, ty, start)?;
            // What is left of a cast between typed pointers.
            if from == ty {
                return Ok(Some(operand));
            }
            (ty, [operand].into())
        } else {
            if matches!(op, Op::Binary(BinaryOp::Add | BinaryOp::Sub)) {
                flags = self.flags(Flags::NUW | Flags::NSW);
            }
            let ((), operands) = self.constant_operands(|_| Ok(()))?;
            (self.expression_type(op, &operands, start)?, operands)
        };
        Ok(Some(module.constant(Constant::Expr(Box::new(ConstExpr { op, flags, ty, operands, in_range: None })))))
    }

    fn expression_type(&self, op: Op, operands: &[Value], start: usize) -> Result<Type> {
        let ty = self.module.infer_type(&op, operands, |index| self.module.constant_type(operands[index]));
        Ok(typed(start, ty)?.expect("only a cast expression states its type"))
    }

    fn gep_expression(&mut self) -> Result<Value> {
        let start = self.at;
        self.expect_word("getelementptr")?;
        let flags = self.flags(Flags::INBOUNDS | Flags::NUSW | Flags::NUW);
        let range_start = self.at;
        let in_range = if self.eat_word("inrange") { Some(self.in_parens(Self::offset_pair)?) } else { None };
        require!(in_range.is_none_or(|(low, high)| low < high), range_start, "'inrange' must end after it starts");
        let (source, operands) = self.constant_operands(|parser| {
            let source = parser.ty()?;
            parser.expect(b',').map(|()| source)
        })?;
        if operands.len() > 1 {
            self.check_sized(source, start)?;
        }
        let (op, ty) = (Op::Gep(source), self.expression_type(Op::Gep(source), &operands, start)?);
        Ok(self.module.constant(Constant::Expr(Box::new(ConstExpr { op, flags, ty, operands, in_range }))))
    }

    pub(super) fn check_cast(&self, op: CastOp, from: Type, to: Type, start: usize) -> Result<()> {
        match self.module.check_cast(op, from, to) {
            Ok(()) => Ok(()),
            Err(rule) => fail!(start, "cannot {op} '{}' to '{}': {rule}", self.show(from), self.show(to)),
        }
    }

    pub(super) fn check_sized(&self, ty: Type, start: usize) -> Result<()> {
        require!(self.module.data_layout.is_sized(self.module, ty), start, "'{}' has no size", self.show(ty));
        Ok(())
    }

    /// Takes what follows `asm`.
    pub(super) fn inline_asm(&mut self) -> Result<Value> {
        let [side_effect, align_stack, intel_dialect, unwind] =
            ["sideeffect", "alignstack", "inteldialect", "unwind"].map(|word| self.eat_word(word));
        let text = self.symbol()?;
        self.expect(b',')?;
        let asm = InlineAsm { text, constraints: self.symbol()?, side_effect, align_stack, intel_dialect, unwind };
        Ok(self.module.constant(Constant::Asm(Box::new(asm))))
    }
}
