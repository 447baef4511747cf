//! Types.

use std::hash::{Hash, Hasher};
use std::sync::OnceLock;
use std::sync::atomic::Ordering;

use crate::intern::interned;
use crate::{Pool, Symbol, keywords};

interned! {
    /// An interned type. Equal ids are equal types.
    Type;
}

keywords! {
    /// A floating-point format.
    FloatKind {
        Half = "half",
        BFloat = "bfloat",
        Float = "float",
        Double = "double",
        X86Fp80 = "x86_fp80",
        Fp128 = "fp128",
        PpcFp128 = "ppc_fp128",
    }
}

impl FloatKind {
    /// The width of a value.
    pub const fn bits(self) -> u32 {
        match self {
            Self::Half | Self::BFloat => 16,
            Self::Float => 32,
            Self::Double => 64,
            Self::X86Fp80 => 80,
            Self::Fp128 | Self::PpcFp128 => 128,
        }
    }
}

/// What a [`Type`] is.
#[derive(Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    /// `void`
    Void,
    /// `label`
    Label,
    /// `metadata`
    Metadata,
    /// `token`
    Token,
    /// `x86_amx`
    X86Amx,
    /// An integer of this many bits.
    Int(u32),
    /// A floating-point number.
    Float(FloatKind),
    /// A pointer into this address space.
    Ptr(u32),
    /// `[len x element]`
    Array {
        /// The number of elements.
        len: u64,
        /// Their type.
        element: Type,
    },
    /// `<len x element>`
    Vector {
        /// The number of lanes, or their minimum if scalable.
        len: u32,
        /// Whether `vscale` multiplies the length.
        scalable: bool,
        /// The type of a lane.
        element: Type,
    },
    /// A literal struct, equal to any other with the same fields.
    Struct(StructBody),
    /// An identified struct, equal only to itself.
    Named(NamedStruct),
    /// A function signature.
    Function(Signature),
    /// `target("name", types..., ints...)`
    Target {
        /// The name that the target gives the type.
        name: Symbol,
        /// Type parameters.
        types: Box<[Type]>,
        /// Integer parameters.
        ints: Box<[u32]>,
    },
}

/// The fields of a struct.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StructBody {
    /// The type of each field.
    pub fields: Box<[Type]>,
    /// Whether fields follow each other without padding.
    pub packed: bool,
}

/// An identified struct. It is opaque until it gets a body.
#[derive(Debug)]
pub struct NamedStruct {
    /// Empty for a struct that IR text numbers.
    pub name: Symbol,
    identity: u32,
    body: OnceLock<StructBody>,
}

impl NamedStruct {
    /// The fields, unless the struct is opaque.
    pub fn body(&self) -> Option<&StructBody> {
        self.body.get()
    }
}

impl PartialEq for NamedStruct {
    fn eq(&self, other: &Self) -> bool {
        self.identity == other.identity
    }
}

impl Eq for NamedStruct {}

impl Hash for NamedStruct {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity.hash(state);
    }
}

/// The type of a function.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    /// The result type.
    pub ret: Type,
    /// The fixed parameters.
    pub params: Box<[Type]>,
    /// Whether more operands may follow them.
    pub variadic: bool,
}

macro_rules! common_types {
    ($($index:literal $name:ident $text:literal = $kind:expr,)*) => {
        impl Type {
            $(#[doc = concat!("`", $text, "`")] pub const $name: Self = Self($index);)*
        }

        impl Pool {
            pub(crate) fn intern_common_types(&self) {
                $(assert_eq!(self.ty($kind), Type::$name);)*
            }
        }
    };
}

common_types! {
    0 VOID "void" = TypeKind::Void,
    1 LABEL "label" = TypeKind::Label,
    2 METADATA "metadata" = TypeKind::Metadata,
    3 TOKEN "token" = TypeKind::Token,
    4 PTR "ptr" = TypeKind::Ptr(0),
    5 I1 "i1" = TypeKind::Int(1),
    6 I8 "i8" = TypeKind::Int(8),
    7 I16 "i16" = TypeKind::Int(16),
    8 I32 "i32" = TypeKind::Int(32),
    9 I64 "i64" = TypeKind::Int(64),
    10 I128 "i128" = TypeKind::Int(128),
    11 FLOAT "float" = TypeKind::Float(FloatKind::Float),
    12 DOUBLE "double" = TypeKind::Float(FloatKind::Double),
}

impl Pool {
    /// Interns a type.
    pub fn ty(&self, kind: TypeKind) -> Type {
        Type(self.types.intern(kind))
    }

    /// The integer type of this width.
    #[inline]
    pub fn int_type(&self, bits: u32) -> Type {
        match bits {
            1 => Type::I1,
            8 => Type::I8,
            16 => Type::I16,
            32 => Type::I32,
            64 => Type::I64,
            _ => self.ty(TypeKind::Int(bits)),
        }
    }

    /// The pointer type of this address space.
    #[inline]
    pub fn ptr_type(&self, address_space: u32) -> Type {
        if address_space == 0 { Type::PTR } else { self.ty(TypeKind::Ptr(address_space)) }
    }

    /// `[len x element]`
    pub fn array_type(&self, len: u64, element: Type) -> Type {
        self.ty(TypeKind::Array { len, element })
    }

    /// `{ fields... }`
    pub fn struct_type(&self, fields: &[Type]) -> Type {
        self.ty(TypeKind::Struct(StructBody { fields: fields.into(), packed: false }))
    }

    /// The type of a function that is not variadic.
    pub fn function_type(&self, ret: Type, params: &[Type]) -> Type {
        self.ty(TypeKind::Function(Signature { ret, params: params.into(), variadic: false }))
    }

    /// A new opaque struct. [`Module::add_struct`](crate::Module::add_struct) also lists it for output.
    pub(crate) fn named_struct(&self, name: Symbol) -> Type {
        let identity = self.struct_count.fetch_add(1, Ordering::Relaxed);
        self.ty(TypeKind::Named(NamedStruct { name, identity, body: OnceLock::new() }))
    }

    /// Gives an opaque struct its fields. Returns false, and changes nothing, for any other type.
    pub fn set_struct_body(&self, ty: Type, body: StructBody) -> bool {
        matches!(&self[ty], TypeKind::Named(named) if named.body.set(body).is_ok())
    }

    /// The width of an integer type.
    #[inline]
    pub fn int_bits(&self, ty: Type) -> Option<u32> {
        if let TypeKind::Int(bits) = self[ty] { Some(bits) } else { None }
    }

    /// The address space of a pointer type.
    #[inline]
    pub fn address_space(&self, ty: Type) -> Option<u32> {
        match ty {
            Type::PTR => Some(0),
            _ if ty.0 <= Type::DOUBLE.0 => None,
            _ => match self[ty] {
                TypeKind::Ptr(space) => Some(space),
                _ => None,
            },
        }
    }

    /// Whether `ty` is a pointer, and not a vector of them.
    #[inline]
    pub fn is_ptr(&self, ty: Type) -> bool {
        self.address_space(ty).is_some()
    }

    /// The type of a vector's lanes, or else `ty` itself.
    #[inline]
    pub fn scalar_type(&self, ty: Type) -> Type {
        if let TypeKind::Vector { element, .. } = self[ty] { element } else { ty }
    }

    /// `scalar`, as a vector of the same length if `shape` is one.
    pub fn shaped_like(&self, shape: Type, scalar: Type) -> Type {
        match self[shape] {
            TypeKind::Vector { len, scalable, .. } => self.ty(TypeKind::Vector { len, scalable, element: scalar }),
            _ => scalar,
        }
    }

    /// The fields of a literal or identified struct that is not opaque.
    pub fn struct_body(&self, ty: Type) -> Option<&StructBody> {
        match &self[ty] {
            TypeKind::Struct(body) => Some(body),
            TypeKind::Named(named) => named.body(),
            _ => None,
        }
    }

    /// The type of one member of a struct or an array, if `index` is in range.
    pub fn member_type(&self, aggregate: Type, index: u64) -> Option<Type> {
        match self[aggregate] {
            TypeKind::Array { len, element } => (index < len).then_some(element),
            _ => self.struct_body(aggregate)?.fields.get(usize::try_from(index).ok()?).copied(),
        }
    }

    /// The signature of a function type.
    ///
    /// # Panics
    /// If `ty` is any other type.
    #[inline]
    pub fn signature(&self, ty: Type) -> &Signature {
        match &self[ty] {
            TypeKind::Function(signature) => signature,
            other => panic!("a function or call has a function type, not {other:?}"),
        }
    }
}
