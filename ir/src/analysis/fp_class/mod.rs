//! Sets of floating-point classes.

mod arithmetic;
mod edges;
mod lanes;
mod values;

use crate::{Attr, Attrs, Func, Module, Slot, Type};

bitflags::bitflags! {
    /// The classes that a floating-point value, or any lane of it, may be in. Poison is in none.
    ///
    /// The bits are those of `nofpclass` and `llvm.is.fpclass`. The sign of a NaN is not tracked.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct FpClass: u16 {
        /// A signaling NaN.
        const SNAN = 1 << 0;
        /// A quiet NaN.
        const QNAN = 1 << 1;
        /// Negative infinity.
        const NEG_INF = 1 << 2;
        /// A negative normal number.
        const NEG_NORMAL = 1 << 3;
        /// A negative subnormal number.
        const NEG_SUBNORMAL = 1 << 4;
        /// `-0`
        const NEG_ZERO = 1 << 5;
        /// `+0`
        const POS_ZERO = 1 << 6;
        /// A positive subnormal number.
        const POS_SUBNORMAL = 1 << 7;
        /// A positive normal number.
        const POS_NORMAL = 1 << 8;
        /// Positive infinity.
        const POS_INF = 1 << 9;

        /// Any NaN.
        const NAN = 0x003;
        /// Either infinity.
        const INF = 0x204;
        /// Either zero.
        const ZERO = 0x060;
        /// Any subnormal number.
        const SUBNORMAL = 0x090;
        /// Neither a NaN nor an infinity.
        const FINITE = 0x1f8;
        /// From `-0` down.
        const NEGATIVE = 0x03c;
        /// From `+0` up.
        const POSITIVE = 0x3c0;
    }
}

impl FpClass {
    /// What `nofpclass(...)` allows: anything, if it is absent.
    pub fn of_attrs(attrs: &Attrs) -> Self {
        !Self::from_bits_truncate(attrs.int(Attr::NoFpClass).unwrap_or(0) as u16)
    }

    /// The number of the `nofpclass(...)` that allows just these classes, unless they are all.
    pub fn to_nofpclass(self) -> Option<u64> {
        (!self.is_all()).then(|| self.complement().bits().into())
    }

    /// The results of `fneg`.
    pub fn negated(self) -> Self {
        self & Self::NAN | Self::from_bits_truncate((self - Self::NAN).bits().reverse_bits() >> 4)
    }

    /// The results of `llvm.fabs`.
    pub fn abs(self) -> Self {
        (self | self.negated()) - Self::NEGATIVE
    }

    /// Each single class in the set.
    fn classes(self) -> impl Iterator<Item = Self> {
        (0..10).map(|bit| Self::from_bits_retain(1 << bit)).filter(move |&class| self.contains(class))
    }

    fn negated_if(self, negate: bool) -> Self {
        if negate { self.negated() } else { self }
    }

    /// The set with `more`, if it has any of `trigger`.
    fn with_if(self, trigger: Self, more: Self) -> Self {
        if self.intersects(trigger) { self | more } else { self }
    }
}

/// What may become of subnormal numbers in a function, by its `"denormal-fp-math"`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Denormals {
    /// As results.
    pub output: Flush,
    /// As operands.
    pub input: Flush,
}

/// Which zero may stand for a subnormal number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Flush {
    /// `ieee`: none.
    #[default]
    Never,
    /// `preserve-sign`
    PreserveSign,
    /// `positive-zero`
    PositiveZero,
    /// `dynamic`: either.
    Dynamic,
}

impl Denormals {
    /// The modes of `func` for values of type `ty`.
    pub fn of(module: &Module, func: Func, ty: Type) -> Self {
        let stated = |key| module.func_attrs(func, Slot::Function).string(module, key);
        let own = stated("denormal-fp-math-f32").filter(|_| module.scalar_type(ty) == Type::FLOAT);
        let Some(text) = own.or_else(|| stated("denormal-fp-math")) else { return Self::default() };
        let mut modes = text.split(|&byte| byte == b',').map(|mode| {
            let mut fixed = [Flush::Never, Flush::PreserveSign, Flush::PositiveZero].into_iter();
            fixed.find(|flush| flush.name().as_bytes() == mode).unwrap_or(Flush::Dynamic)
        });
        let output = modes.next().unwrap_or(Flush::Dynamic);
        Self { output, input: modes.next().unwrap_or(output) }
    }
}

impl Flush {
    /// Its name in `"denormal-fp-math"`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Never => "ieee",
            Self::PreserveSign => "preserve-sign",
            Self::PositiveZero => "positive-zero",
            Self::Dynamic => "dynamic",
        }
    }

    /// The classes, and the zeros that may stand for their subnormal numbers.
    pub fn widen(self, classes: FpClass) -> FpClass {
        let for_negative = match self {
            Self::Never => return classes,
            Self::PreserveSign => FpClass::NEG_ZERO,
            Self::PositiveZero => FpClass::POS_ZERO,
            Self::Dynamic => FpClass::ZERO,
        };
        classes.with_if(FpClass::NEG_SUBNORMAL, for_negative).with_if(FpClass::POS_SUBNORMAL, FpClass::POS_ZERO)
    }
}
