//! The payloads of `memory(...)` and `captures(...)`.

use std::ops::{BitAnd, BitOr, BitOrAssign};

use crate::keywords;

bitflags::bitflags! {
    /// Ways to touch memory.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct ModRef: u8 {
        /// It may be read.
        const READ = 1;
        /// It may be written.
        const WRITE = 2;
    }
}

keywords! {
    /// A kind of memory. IR text has no name for `Other`: it takes the default access.
    Location {
        Arg = "argmem",
        Inaccessible = "inaccessiblemem",
        Errno = "errnomem",
        Other = "other",
        Target0 = "target_mem0",
        Target1 = "target_mem1",
    }
}

/// How each [`Location`] may be touched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MemoryEffects(u16);

impl MemoryEffects {
    /// `memory(none)`
    pub const NONE: Self = Self(0);
    /// `memory(readwrite)`
    pub const ANY: Self = Self::everywhere(ModRef::all());

    /// The same access to every location.
    #[inline]
    pub const fn everywhere(access: ModRef) -> Self {
        Self(0x555 * access.bits() as u16)
    }

    /// This access to one location, and none to the others.
    #[inline]
    pub const fn only(location: Location, access: ModRef) -> Self {
        Self((access.bits() as u16) << (2 * location as u16))
    }

    /// The access to one location.
    #[inline]
    pub const fn at(self, location: Location) -> ModRef {
        ModRef::from_bits_truncate((self.0 >> (2 * location as u16)) as u8)
    }

    /// These effects, with the access to one location replaced.
    #[inline]
    pub const fn with(self, location: Location, access: ModRef) -> Self {
        Self(self.0 & !Self::only(location, ModRef::all()).0 | Self::only(location, access).0)
    }

    /// The accesses to all locations together.
    #[inline]
    pub fn anywhere(self) -> ModRef {
        ModRef::all().iter().filter(|&access| self & Self::everywhere(access) != Self::NONE).collect()
    }

    /// The effects that an attribute's number stands for.
    #[inline]
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits as u16 & Self::ANY.0)
    }

    /// The number that an attribute stores.
    pub const fn bits(self) -> u64 {
        self.0 as u64
    }
}

bitflags::bitflags! {
    /// The parts of a pointer that may be kept. Each stronger part includes its weaker one.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Capture: u8 {
        /// `address_is_null`
        const ADDRESS_IS_NULL = 0b0001;
        /// `address`
        const ADDRESS = 0b0011;
        /// `read_provenance`
        const READ_PROVENANCE = 0b0100;
        /// `provenance`
        const PROVENANCE = 0b1100;
    }
}

/// How a call may keep a pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Captures {
    /// By any route but the result.
    pub other: Capture,
    /// Through the result.
    pub ret: Capture,
}

impl Captures {
    /// `captures(none)`
    pub const NONE: Self = Self::both(Capture::empty());
    /// What a pointer without the attribute allows.
    pub const ALL: Self = Self::both(Capture::all());

    /// The same parts by every route.
    pub const fn both(parts: Capture) -> Self {
        Self { other: parts, ret: parts }
    }

    /// The captures that an attribute's number stands for.
    #[inline]
    pub const fn from_bits(bits: u64) -> Self {
        Self { other: Capture::from_bits_truncate((bits >> 4) as u8), ret: Capture::from_bits_truncate(bits as u8) }
    }

    /// The number that an attribute stores.
    #[inline]
    pub const fn bits(self) -> u64 {
        (self.other.bits() << 4 | self.ret.bits()) as u64
    }
}

macro_rules! set_operators {
    ($($set:ty),*) => {$(
        impl BitOr for $set {
            type Output = Self;
            #[inline]
            fn bitor(self, other: Self) -> Self {
                Self::from_bits(self.bits() | other.bits())
            }
        }

        impl BitOrAssign for $set {
            #[inline]
            fn bitor_assign(&mut self, other: Self) {
                *self = *self | other;
            }
        }

        impl BitAnd for $set {
            type Output = Self;
            #[inline]
            fn bitand(self, other: Self) -> Self {
                Self::from_bits(self.bits() & other.bits())
            }
        }
    )*};
}

set_operators!(MemoryEffects, Captures);
