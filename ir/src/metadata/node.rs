//! Nodes and their operands.

use std::num::TryFromIntError;

use num_bigint::BigInt;

use super::{ArgList, Field, FieldSpec, MAX_FIELDS, Md, NodeKind};
use crate::{Const, Constant, Pool, Symbol, Type, Value};

/// A member of a node, of a debug record or of a `metadata` operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MdOperand {
    /// `null`
    Null,
    /// A node.
    Node(Md),
    /// A string.
    String(Symbol),
    /// A value with its type. In a node, it is a constant or a global.
    Value(Value),
    /// A bare number, word or truth value, in a field or an expression.
    Int(u32),
    /// A bare number that is negative or too large for `Int`. [`MdOperand::number`] picks between the two.
    WideInt(Const),
    /// `!DIArgList(...)`, which stands only in a body.
    ArgList(ArgList),
}

const _: () = assert!(size_of::<MdOperand>() == 8);

pub(crate) const DW_OP_DEREF: MdOperand = MdOperand::Int(0x06);
pub(crate) const DW_OP_STACK_VALUE: MdOperand = MdOperand::Int(0x9f);
pub(crate) const DW_OP_LLVM_FRAGMENT: MdOperand = MdOperand::Int(0x1000);

impl MdOperand {
    /// A bare number.
    #[inline]
    pub fn number(pool: &Pool, number: i128) -> Self {
        let wide = |_: TryFromIntError| Self::wide(pool, Constant::Int(Type::I128, number as u128));
        u32::try_from(number).map_or_else(wide, Self::Int)
    }

    /// A bare number of any size.
    pub fn big_number(pool: &Pool, number: BigInt) -> Self {
        if let Ok(small) = i128::try_from(&number) {
            return Self::number(pool, small);
        }
        let ty = pool.int_type(u32::try_from(number.bits() + 1).unwrap_or(u32::MAX));
        Self::wide(pool, Constant::WideInt(ty, Box::new(number)))
    }

    fn wide(pool: &Pool, constant: Constant) -> Self {
        Self::WideInt(Const(pool.constants.intern(constant)))
    }

    /// The bare number, if this is one that fits.
    #[inline]
    pub fn as_number(self, pool: &Pool) -> Option<i128> {
        match self {
            Self::Int(number) => Some(number.into()),
            Self::WideInt(number) => pool.as_signed(number.into()),
            _ => None,
        }
    }

    /// The node, if this is one.
    #[inline]
    pub fn as_node(self) -> Option<Md> {
        if let Self::Node(md) = self { Some(md) } else { None }
    }

    /// The string, if this is one.
    #[inline]
    pub fn as_string(self) -> Option<Symbol> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    /// The typed value, if this is one.
    #[inline]
    pub fn as_value(self) -> Option<Value> {
        if let Self::Value(value) = self { Some(value) } else { None }
    }
}

impl From<Md> for MdOperand {
    fn from(md: Md) -> Self {
        Self::Node(md)
    }
}

impl From<Value> for MdOperand {
    fn from(value: Value) -> Self {
        Self::Value(value)
    }
}

/// A view of a node. It holds only the fields that were given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node<'a> {
    /// What it is.
    pub kind: NodeKind,
    /// Whether it differs from every other node, whatever it holds.
    pub distinct: bool,
    /// A bit for each position of [`NodeKind::fields`] that is given.
    pub(super) given: u32,
    pub(super) operands: &'a [MdOperand],
}

impl<'a> Node<'a> {
    /// `!{operands...}`
    #[inline]
    pub const fn tuple(operands: &'a [MdOperand]) -> Self {
        Self { kind: NodeKind::Tuple, distinct: false, given: 0, operands }
    }

    /// `!DIExpression(numbers...)`
    #[inline]
    pub const fn expression(numbers: &'a [MdOperand]) -> Self {
        Self { kind: NodeKind::Expression, ..Self::tuple(numbers) }
    }

    /// This node, made distinct or not.
    #[inline]
    pub const fn with_distinct(self, distinct: bool) -> Self {
        Self { distinct, ..self }
    }

    /// The members of a list, or the values of the given fields.
    #[inline]
    pub const fn operands(self) -> &'a [MdOperand] {
        self.operands
    }

    /// The given fields with their values, in the table's order.
    #[inline]
    pub fn fields(self) -> impl Iterator<Item = (&'static FieldSpec, MdOperand)> + 'a {
        let (specs, mut rest) = (self.kind.fields(), self.given);
        self.operands.iter().map_while(move |&operand| {
            let spec = specs.get(rest.trailing_zeros() as usize)?;
            rest &= rest - 1;
            Some((spec, operand))
        })
    }

    /// The value of a field, if it is given.
    #[inline]
    pub fn given(self, field: Field) -> Option<MdOperand> {
        let bit = 1 << self.kind.position(field)?;
        (self.given & bit != 0).then(|| self.operands[(self.given & (bit - 1)).count_ones() as usize])
    }

    /// The value of a field, or its default. A field that this kind lacks is null.
    #[inline]
    pub fn get(self, field: Field) -> MdOperand {
        let default = || Some(self.kind.fields()[self.kind.position(field)?].default_value());
        self.given(field).or_else(default).unwrap_or(MdOperand::Null)
    }

    /// Whether this is a `DISubprogram` that describes a body, by `spFlags` or the older `isDefinition`.
    pub fn is_subprogram_definition(self) -> bool {
        const DEFINITION: u32 = 8;
        self.kind == NodeKind::Subprogram
            && match self.given(Field::SpFlags) {
                Some(flags) => matches!(flags, MdOperand::Int(flags) if flags & DEFINITION != 0),
                None => self.get(Field::IsDefinition) != MdOperand::Int(0),
            }
    }
}

/// The fields of a node that is being put together. It takes no heap memory.
#[derive(Clone, Debug)]
pub struct Fields {
    kind: NodeKind,
    given: u32,
    len: usize,
    operands: [MdOperand; MAX_FIELDS],
}

impl Fields {
    /// A node of this kind with no field given.
    #[inline]
    pub fn new(kind: NodeKind) -> Self {
        assert!(!kind.is_list(), "a tuple or an expression has no fields");
        Self { kind, given: 0, len: 0, operands: [MdOperand::Null; MAX_FIELDS] }
    }

    /// A copy of the fields of `node`.
    pub fn of(node: Node<'_>) -> Self {
        let mut fields = Self { given: node.given, len: node.operands.len(), ..Self::new(node.kind) };
        fields.operands[..fields.len].copy_from_slice(node.operands);
        fields
    }

    /// Gives a field a value, and says whether it had none before.
    ///
    /// # Panics
    /// If the kind has no such field.
    #[inline]
    pub fn set(&mut self, field: Field, value: impl Into<MdOperand>) -> bool {
        let bit = 1 << self.kind.position(field).expect("a node is given only the fields of its kind");
        let is_new = self.given & bit == 0;
        let mut at = self.len;
        // Fields nearly always come in the table's order.
        if self.given >= bit {
            at = (self.given & (bit - 1)).count_ones() as usize;
            if is_new {
                self.operands.copy_within(at..self.len, at + 1);
            }
        }
        self.operands[at] = value.into();
        self.given |= bit;
        self.len += usize::from(is_new);
        is_new
    }

    /// The first required field that is not given.
    #[inline]
    pub fn missing(&self) -> Option<Field> {
        let absent = self.kind.required() & !self.given;
        self.kind.fields().get(absent.trailing_zeros() as usize).map(|spec| spec.field)
    }

    /// The node, not distinct.
    #[inline]
    pub fn node(&self) -> Node<'_> {
        Node { kind: self.kind, distinct: false, given: self.given, operands: &self.operands[..self.len] }
    }
}
