//! Types.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::cursor::{Name, excerpt};
use super::fault::{Result, fail, require};
use super::parser::{MAX_NESTING, Parser};
use super::scan::Item;
use crate::{FloatKind, Pool, Signature, StructBody, Type, TypeKind};

const MAX_INT_BITS: u32 = 1 << 23;

impl Parser<'_, '_> {
    /// Takes any type but `void`.
    #[inline]
    pub(super) fn ty(&mut self) -> Result<Type> {
        let start = self.at;
        let ty = self.type_or_void()?;
        require!(ty != Type::VOID, start, "only the result of a function can be 'void'");
        Ok(ty)
    }

    pub(super) fn type_or_void(&mut self) -> Result<Type> {
        let start = self.at;
        // Nearly all types in real code are one of these, with a space or a comma after it.
        let (ty, len) = match self.rest().first_chunk() {
            Some(b"ptr " | b"ptr,") => (Type::PTR, 3),
            Some(b"i32 " | b"i32,") => (Type::I32, 3),
            Some(b"i64 " | b"i64,") => (Type::I64, 3),
            Some([b'i', b'8', b' ' | b',', _]) => (Type::I8, 2),
            Some([b'i', b'1', b' ' | b',', _]) => (Type::I1, 2),
            _ => (self.base_type()?, 0),
        };
        self.skip(len);
        if matches!(self.peek(), b'*' | b'(' | b'a') { self.type_suffixes(ty, start) } else { Ok(ty) }
    }

    fn base_type(&mut self) -> Result<Type> {
        match self.peek() {
            b'%' => return self.named_type(),
            b'[' | b'<' | b'{' => return self.nested(Self::compound_type),
            b'i' if self.byte(self.at + 1).is_ascii_digit() => {
                let (start, bits_start) = (self.at, self.at + 1);
                let bits = self.id_at(bits_start)?;
                require!((1..=MAX_INT_BITS).contains(&bits), start, "an integer type has 1 to {MAX_INT_BITS} bits");
                return Ok(self.intern_type(TypeKind::Int(bits)));
            }
            _ => {}
        }
        let word = self.word();
        let ty = match word {
            b"void" => Type::VOID,
            b"ptr" => Type::PTR,
            b"label" => Type::LABEL,
            b"float" => Type::FLOAT,
            b"double" => Type::DOUBLE,
            b"metadata" => Type::METADATA,
            b"token" => Type::TOKEN,
            b"x86_amx" => self.intern_type(TypeKind::X86Amx),
            b"target" => return self.nested(Self::target_type),
            _ => match FloatKind::from_keyword(word) {
                Some(kind) => self.intern_type(TypeKind::Float(kind)),
                None => return Err(self.expected("a type")),
            },
        };
        self.skip(word.len());
        Ok(ty)
    }

    fn named_type(&mut self) -> Result<Type> {
        let (start, name) = (self.at, self.name()?);
        match self.scope.types.get(name) {
            Some(ty) => Ok(ty),
            None => fail!(start, "expected a type, found '%{name}', which is not defined as one"),
        }
    }

    /// Takes what may follow a type: `addrspace(N)`, the `*` of an old typed pointer, or a parameter list.
    fn type_suffixes(&mut self, mut ty: Type, start: usize) -> Result<Type> {
        if self.text[start..].starts_with(b"ptr") {
            if let Some(space) = self.address_space()? {
                ty = self.pointer_type(space);
            }
            require!(self.peek() != b'*', self.at, "'ptr*' is not a type: write 'ptr'");
            if self.peek() != b'(' {
                return Ok(ty);
            }
        }
        loop {
            if self.peek() == b'(' {
                ty = self.nested(|parser| parser.signature(ty, start))?;
            } else if self.peek() == b'*' || self.at_address_space() {
                require!(self.has_address(ty), start, "there is no pointer to '{}': write 'ptr'", self.show(ty));
                let space = self.address_space()?.unwrap_or(0);
                self.expect(b'*')?;
                ty = self.pointer_type(space);
            } else {
                return Ok(ty);
            }
        }
    }

    /// Whether a value of this type can be in memory.
    pub(super) fn has_address(&self, ty: Type) -> bool {
        use TypeKind::*;
        !matches!(self.module[ty], Void | Label | Metadata | Token | X86Amx)
    }

    #[inline]
    pub(super) fn is_function_type(&self, ty: Type) -> bool {
        matches!(self.module[ty], TypeKind::Function(_))
    }

    /// Whether `addrspace(` is next. After `ret void`, that word may as well start a label.
    fn at_address_space(&self) -> bool {
        let mut ahead = self.cursor;
        ahead.eat_word("addrspace") && ahead.peek() == b'('
    }

    /// Takes `addrspace(N)`.
    #[inline]
    pub(super) fn address_space(&mut self) -> Result<Option<u32>> {
        if self.eat_word("addrspace") { self.address_space_in_parens().map(Some) } else { Ok(None) }
    }

    fn address_space_in_parens(&mut self) -> Result<u32> {
        self.expect(b'(')?;
        let start = self.at;
        let space = if self.peek() == b'"' {
            let name = self.string()?;
            match self.module.data_layout.named_address_space(name) {
                Some(space) => space,
                None => fail!(start, "the data layout has no address space \"{}\"", excerpt(name)),
            }
        } else {
            self.number()?
        };
        require!(space < 1 << 24, start, "an address space has at most 24 bits");
        self.expect(b')')?;
        Ok(space)
    }

    fn compound_type(&mut self) -> Result<Type> {
        if self.at_struct() {
            let packed = self.peek() == b'<';
            let base = self.fields()?;
            return Ok(self.intern_struct(base, packed));
        }
        let is_vector = self.peek() == b'<';
        self.skip(1);
        let scalable = is_vector && self.eat_word("vscale");
        if scalable {
            self.expect_word("x")?;
        }
        let (len_start, len) = (self.at, self.number::<u64>()?);
        self.expect_word("x")?;
        let (start, element) = (self.at, self.ty()?);
        self.expect(if is_vector { b'>' } else { b']' })?;
        if !is_vector {
            let is_valid = self.has_address(element) && !self.is_function_type(element);
            require!(is_valid, start, "an array cannot hold '{}'", self.show(element));
            return Ok(self.intern_type(TypeKind::Array { len, element }));
        }
        let Ok(len @ 1..) = u32::try_from(len) else { fail!(len_start, "a vector has 1 to 2^32 - 1 lanes") };
        let is_valid = match self.module[element] {
            TypeKind::Int(_) | TypeKind::Float(_) | TypeKind::Ptr(_) => true,
            TypeKind::Target { name, .. } => &self.module[name] == b"llvm.test.vectorelement",
            _ => false,
        };
        require!(is_valid, start, "a vector cannot hold '{}'", self.show(element));
        Ok(self.intern_type(TypeKind::Vector { len, scalable, element }))
    }

    /// Whether `{` or `<{` is next.
    pub(super) fn at_struct(&self) -> bool {
        let mut ahead = self.cursor;
        ahead.eat(b'<');
        ahead.peek() == b'{'
    }

    /// Takes a struct's fields onto the type stack, and tells where they start.
    fn fields(&mut self) -> Result<usize> {
        let (base, packed) = (self.scratch.types.len(), self.eat(b'<'));
        self.list(b'{', b'}', |parser| {
            let (start, field) = (parser.at, parser.ty()?);
            use TypeKind::*;
            let is_valid = !matches!(parser.module[field], Label | Metadata | Token | Function(_));
            require!(is_valid, start, "a struct cannot hold '{}'", parser.show(field));
            parser.scratch.types.push(field);
            Ok(())
        })?;
        if packed {
            self.expect(b'>')?;
        }
        Ok(base)
    }

    /// Takes the fields of an identified struct.
    pub(super) fn struct_body(&mut self) -> Result<StructBody> {
        let packed = self.peek() == b'<';
        let base = self.fields()?;
        Ok(StructBody { fields: self.scratch.types.drain(base..).collect(), packed })
    }

    fn signature(&mut self, ret: Type, start: usize) -> Result<Type> {
        self.check_result_type(ret, start)?;
        let base = self.scratch.types.len();
        let variadic = self.parameter_list(|parser| {
            let param = parser.parameter_type()?;
            parser.scratch.types.push(param);
            Ok(())
        })?;
        Ok(self.intern_signature(ret, base, variadic))
    }

    /// Takes `(a, b, ...)`, and tells whether it ends in an ellipsis.
    #[inline]
    pub(super) fn parameter_list(&mut self, mut each: impl FnMut(&mut Self) -> Result<()>) -> Result<bool> {
        let mut variadic = false;
        self.list(b'(', b')', |parser| {
            if parser.peek() != b'.' || !parser.eat_ellipsis() {
                return each(parser);
            }
            variadic = true;
            if parser.peek() == b')' { Ok(()) } else { Err(parser.expected("')'")) }
        })?;
        Ok(variadic)
    }

    pub(super) fn parameter_type(&mut self) -> Result<Type> {
        let (start, ty) = (self.at, self.ty()?);
        require!(ty != Type::LABEL && !self.is_function_type(ty), start, "a parameter cannot be '{}'", self.show(ty));
        Ok(ty)
    }

    #[inline]
    pub(super) fn check_result_type(&self, ty: Type, start: usize) -> Result<()> {
        let is_valid = ty != Type::LABEL && ty != Type::METADATA && !self.is_function_type(ty);
        require!(is_valid, start, "a function cannot return '{}'", self.show(ty));
        Ok(())
    }

    fn target_type(&mut self) -> Result<Type> {
        let start = self.at;
        self.expect_word("target")?;
        self.expect(b'(')?;
        let name = self.string()?;
        let (mut types, mut ints) = (Vec::new(), Vec::new());
        while self.eat(b',') {
            if self.at_integer() || !ints.is_empty() {
                ints.push(self.number()?);
            } else {
                types.push(self.type_or_void()?);
            }
        }
        self.expect(b')')?;
        let found = (types.len(), ints.len());
        let wanted @ (type_count, int_count) = match name {
            b"aarch64.svcount" => (0, 0),
            b"riscv.vector.tuple" => (1, 1),
            b"amdgcn.named.barrier" => (0, 1),
            _ => found,
        };
        require!(found == wanted, start, "this target type takes {type_count} type and {int_count} integer parameters");
        Ok(self.module.ty(TypeKind::Target { name: self.module.symbol(name), types: types.into(), ints: ints.into() }))
    }

    #[inline]
    pub(super) fn pointer_type(&mut self, space: u32) -> Type {
        if space == 0 { Type::PTR } else { self.intern_type(TypeKind::Ptr(space)) }
    }

    /// Interns a type that owns no list.
    pub(super) fn intern_type(&mut self, kind: TypeKind) -> Type {
        let pool = &self.module.pool;
        let hash = |kind: &TypeKind| FxBuildHasher.hash_one(kind);
        let entry = self.scratch.caches.types.entry(hash(&kind), |&ty| pool[ty] == kind, |&ty| hash(&pool[ty]));
        *entry.or_insert_with(|| pool.ty(kind)).get()
    }

    /// Interns the literal struct whose fields are on the type stack from `base`, and pops them.
    pub(super) fn intern_struct(&mut self, base: usize, packed: bool) -> Type {
        let scratch = &mut *self.scratch;
        let ty = scratch.caches.structs[usize::from(packed)].get(&scratch.types[base..], |fields| {
            self.module.ty(TypeKind::Struct(StructBody { fields: fields.into(), packed }))
        });
        scratch.types.truncate(base);
        ty
    }

    /// Interns the function type whose parameters are on the type stack from `base`, and pops them.
    pub(super) fn intern_signature(&mut self, ret: Type, base: usize, variadic: bool) -> Type {
        let scratch = &mut *self.scratch;
        scratch.types.push(ret);
        let ty = scratch.caches.signatures[usize::from(variadic)].get(&scratch.types[base..], |types| {
            self.module.ty(TypeKind::Function(Signature { ret, params: types[..types.len() - 1].into(), variadic }))
        });
        scratch.types.truncate(base);
        ty
    }
}

/// Rejects a second name for a type, defined in `item`, that stands for far more than its definition spells.
///
/// Such names are written out in full, and a few that each use the last twice would make more text than memory holds.
pub(super) fn check_alias(pool: &Pool, ty: Type, name: Name<'_>, item: &Item) -> Result<()> {
    const SPARE_PARTS: usize = 4096;
    let (mut parts, mut seen) = (vec![ty], 0);
    while let Some(&part) = parts.get(seen) {
        match &pool[part] {
            TypeKind::Array { element, .. } => parts.push(*element),
            TypeKind::Struct(StructBody { fields: types, .. }) | TypeKind::Target { types, .. } => parts.extend(types),
            TypeKind::Function(signature) => parts.extend(signature.params.iter().chain([&signature.ret])),
            _ => {}
        }
        require!(parts.len() <= item.len() + SPARE_PARTS, item.start, "'%{name}' expands to over {SPARE_PARTS} parts");
        seen += 1;
    }
    Ok(())
}

/// Rejects an identified struct that holds itself, or that nests too deeply through the structs that it names.
pub(super) fn check_structs(pool: &Pool, structs: &[(Type, Name<'_>, usize)]) -> Result<()> {
    // A type that is being walked has no depth yet.
    let mut depths: FxHashMap<Type, Option<usize>> = FxHashMap::default();
    for &(root, name, offset) in structs {
        let mut path = vec![(root, 0, 0)];
        depths.entry(root).or_insert(None);
        while let Some((ty, next, depth)) = path.last_mut() {
            let members = match &pool[*ty] {
                TypeKind::Array { element, .. } => std::slice::from_ref(element),
                TypeKind::Target { types, .. } => types,
                _ => pool.struct_body(*ty).map_or(&[][..], |body| &body.fields),
            };
            let Some(&member) = members.get(*next) else {
                require!(*depth <= MAX_NESTING, offset, "'%{name}' nests deeper than {MAX_NESTING} levels");
                depths.insert(*ty, Some(*depth));
                path.pop();
                continue;
            };
            match depths.get(&member) {
                Some(&Some(inner)) => (*next, *depth) = (*next + 1, (inner + 1).max(*depth)),
                Some(None) => fail!(offset, "'%{name}' is recursive: a struct cannot hold itself"),
                None => {
                    depths.insert(member, None);
                    path.push((member, 0, 0));
                }
            }
        }
    }
    Ok(())
}
