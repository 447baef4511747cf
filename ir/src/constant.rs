//! Constants.

use num_bigint::BigInt;

use crate::intern::interned;
use crate::{Block, Flags, Func, Global, Op, Pool, Symbol, Type, TypeKind, Value};

interned! {
    /// An interned constant. Equal ids are the same constant.
    Const;
}

/// What a [`Const`] is. Its parts are [`Value`]s for which [`Value::is_constant`] holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    /// An integer of at most 128 bits, zero-extended.
    Int(Type, u128),
    /// An integer of more than 128 bits, as a signed number so that `-1` stays small at any width.
    WideInt(Type, Box<BigInt>),
    /// The bits of a floating-point number, as a `bitcast` to an integer gives them.
    Float(Type, u128),
    /// The null pointer, or the token `none`.
    Null(Type),
    /// `zeroinitializer` of an aggregate, vector or target type. Scalars have their own zeros.
    Zero(Type),
    /// `undef`
    Undef(Type),
    /// `poison`
    Poison(Type),
    /// An array of `i8`.
    Bytes(Type, Box<[u8]>),
    /// A struct, array or vector, member by member.
    Aggregate(Type, Box<[Value]>),
    /// A vector with one value in all lanes.
    Splat(Type, Value),
    /// A constant expression.
    Expr(Box<ConstExpr>),
    /// `blockaddress(@func, %block)`
    BlockAddress(Type, Func, Block),
    /// `dso_local_equivalent @global`
    DsoLocalEquivalent(Type, Global),
    /// `no_cfi @global`
    NoCfi(Type, Global),
    /// `ptrauth(pointer, key, ...)`, with the operands that were given.
    PtrAuth(Type, Box<[Value]>),
    /// Inline assembly. It stands only as a callee, and the call has its signature.
    Asm(Box<InlineAsm>),
}

/// An operation on constants that is itself a constant.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ConstExpr {
    /// The operation, with the operand order of the instruction.
    pub op: Op,
    /// Its wrapping or bounds flags.
    pub flags: Flags,
    /// The type of the result.
    pub ty: Type,
    /// The operands.
    pub operands: Box<[Value]>,
    /// `inrange(start, end)` of a `getelementptr`.
    pub in_range: Option<(i64, i64)>,
}

/// `asm "text", "constraints"`
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct InlineAsm {
    /// The template.
    pub text: Symbol,
    /// The constraint string.
    pub constraints: Symbol,
    /// `sideeffect`
    pub side_effect: bool,
    /// `alignstack`
    pub align_stack: bool,
    /// `inteldialect`
    pub intel_dialect: bool,
    /// `unwind`
    pub unwind: bool,
}

impl Constant {
    /// The constant's type.
    #[inline]
    pub fn ty(&self) -> Type {
        match *self {
            Self::Int(ty, _)
            | Self::WideInt(ty, _)
            | Self::Float(ty, _)
            | Self::Null(ty)
            | Self::Zero(ty)
            | Self::Undef(ty)
            | Self::Poison(ty)
            | Self::Bytes(ty, _)
            | Self::Aggregate(ty, _)
            | Self::Splat(ty, _)
            | Self::BlockAddress(ty, ..)
            | Self::DsoLocalEquivalent(ty, _)
            | Self::NoCfi(ty, _)
            | Self::PtrAuth(ty, _) => ty,
            Self::Expr(ref expr) => expr.ty,
            Self::Asm(_) => Type::PTR,
        }
    }

    /// The constants and globals that this one is made of.
    pub fn parts(&self) -> impl Iterator<Item = Value> + '_ {
        let (listed, global): (&[Value], _) = match self {
            Self::Aggregate(_, parts) | Self::PtrAuth(_, parts) => (parts, None),
            Self::Splat(_, lane) => (std::slice::from_ref(lane), None),
            Self::Expr(expr) => (&expr.operands, None),
            &Self::BlockAddress(_, func, _) => (&[], Some(func.into())),
            &Self::DsoLocalEquivalent(_, global) | &Self::NoCfi(_, global) => (&[], Some(global.into())),
            _ => (&[], None),
        };
        listed.iter().copied().chain(global)
    }
}

/// The low `bits` bits of `value`, for widths from 1 to 128.
#[inline]
pub const fn truncate(value: u128, bits: u32) -> u128 {
    value & (u128::MAX >> (128 - bits))
}

/// `value` read as a signed number of `bits` bits, for widths from 1 to 128.
#[inline]
pub const fn sign_extend(value: u128, bits: u32) -> i128 {
    ((value << (128 - bits)) as i128) >> (128 - bits)
}

impl Pool {
    /// Interns a constant as it is.
    pub fn constant(&self, constant: Constant) -> Value {
        Value::Const(Const(self.constants.intern(constant)))
    }

    /// The constant behind `value`, unless it is a global or not constant.
    #[inline]
    pub fn as_constant(&self, value: Value) -> Option<&Constant> {
        if let Value::Const(constant) = value { Some(&self[constant]) } else { None }
    }

    /// `i1 true` or `i1 false`.
    pub fn bool(&self, value: bool) -> Value {
        self.constant(Constant::Int(Type::I1, value.into()))
    }

    /// `value`, wrapped to the integer type `ty`.
    ///
    /// # Panics
    /// If `ty` is not an integer type.
    pub fn int(&self, ty: Type, value: i128) -> Value {
        self.constant(match self.int_bits(ty).expect("an integer constant has an integer type") {
            bits @ ..=128 => Constant::Int(ty, truncate(value as u128, bits)),
            _ => Constant::WideInt(ty, Box::new(value.into())),
        })
    }

    /// The zero, null or `zeroinitializer` of `ty`.
    pub fn zero(&self, ty: Type) -> Value {
        match self[ty] {
            TypeKind::Int(_) => self.int(ty, 0),
            TypeKind::Float(_) => self.constant(Constant::Float(ty, 0)),
            TypeKind::Ptr(_) | TypeKind::Token => self.constant(Constant::Null(ty)),
            _ => self.constant(Constant::Zero(ty)),
        }
    }

    /// `poison` of type `ty`.
    pub fn poison(&self, ty: Type) -> Value {
        self.constant(Constant::Poison(ty))
    }

    /// `undef` of type `ty`.
    pub fn undef(&self, ty: Type) -> Value {
        self.constant(Constant::Undef(ty))
    }

    /// An array of `i8`.
    pub fn bytes(&self, bytes: &[u8]) -> Value {
        self.constant(Constant::Bytes(self.array_type(bytes.len() as u64, Type::I8), bytes.into()))
    }

    /// The number that `value` is, read as unsigned, if it is an integer constant of at most 128 bits.
    #[inline]
    pub fn as_unsigned(&self, value: Value) -> Option<u128> {
        if let Constant::Int(_, bits) = *self.as_constant(value)? { Some(bits) } else { None }
    }

    /// The number that `value` is, read as signed, if it is an integer constant of at most 128 bits.
    #[inline]
    pub fn as_signed(&self, value: Value) -> Option<i128> {
        let Constant::Int(ty, bits) = *self.as_constant(value)? else { return None };
        Some(sign_extend(bits, self.int_bits(ty)?))
    }
}
