//! What an instruction does, apart from its operands.

use crate::intern::interned;
use crate::{AttrList, BinaryOp, CallConv, CastOp, FloatPredicate, IntPredicate, Ordering, RmwOp, Symbol, Tail, Type};

/// An operation. Each variant names its operands in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// `[]` or `[value]`
    Ret,
    /// `[target]`
    Br,
    /// `[condition, then, else]`
    CondBr,
    /// `[value, default, case, target, case, target, ...]`
    Switch,
    /// `[address, targets...]`
    IndirectBr,
    /// `[exception]`
    Resume,
    /// `[]`
    Unreachable,
    /// `[pad]` to unwind to the caller, or `[pad, unwind]`
    CleanupRet,
    /// `[pad, target]`
    CatchRet,
    /// `[parent, handlers...]`, then `unwind` unless it unwinds to the caller
    CatchSwitch {
        /// Whether there is no `unwind` operand.
        unwinds_to_caller: bool,
    },
    /// `[arguments..., bundle operands..., callee]`
    Call(Call),
    /// `[arguments..., bundle operands..., callee, normal, unwind]`
    Invoke(Call),
    /// `[arguments..., bundle operands..., callee, fallthrough, indirect targets...]`
    CallBr(Call),
    /// `[value]`
    FNeg,
    /// `[left, right]`
    Binary(BinaryOp),
    /// `[value]`
    Cast(CastOp),
    /// `[left, right]`
    ICmp(IntPredicate),
    /// `[left, right]`
    FCmp(FloatPredicate),
    /// `[count]`. The result type gives the address space.
    Alloca {
        /// The type of one element.
        ty: Type,
        /// The alignment of the slot.
        align: Align,
    },
    /// `[pointer]`
    Load(Access),
    /// `[value, pointer]`
    Store(Access),
    /// `[]`
    Fence {
        /// How strong it is.
        ordering: Ordering,
        /// The `syncscope`; empty for the whole system.
        scope: Symbol,
    },
    /// `[pointer, expected, replacement]`, with the ordering on success and then on failure.
    CmpXchg(Access, Ordering),
    /// `[pointer, value]`
    AtomicRmw(Access, RmwOp),
    /// `[pointer, indices...]`, with the source element type.
    Gep(Type),
    /// `[value, predecessor, value, predecessor, ...]`
    Phi,
    /// `[condition, then, else]`
    Select,
    /// `[value]`
    Freeze,
    /// `[list]`
    VaArg,
    /// `[clauses...]`. A clause of array type is a filter, and any other a catch.
    LandingPad {
        /// Whether the pad is entered for exceptions that no clause takes.
        cleanup: bool,
    },
    /// `[catchswitch, arguments...]`
    CatchPad,
    /// `[parent, arguments...]`
    CleanupPad,
    /// `[vector, index]`
    ExtractElement,
    /// `[vector, value, index]`
    InsertElement,
    /// `[left, right, mask]`
    ShuffleVector,
    /// `[aggregate]`
    ExtractValue(Indices),
    /// `[aggregate, value]`
    InsertValue(Indices),
}

impl Op {
    /// Whether the operation ends a block.
    #[inline]
    pub fn is_terminator(&self) -> bool {
        use Op::*;
        matches!(
            self,
            Ret | Br
                | CondBr
                | Switch
                | IndirectBr
                | Resume
                | Unreachable
                | CleanupRet
                | CatchRet
                | CatchSwitch { .. }
                | Invoke(_)
                | CallBr(_)
        )
    }

    /// Whether the operation opens a block that exceptions enter.
    #[inline]
    pub fn is_eh_pad(&self) -> bool {
        matches!(self, Op::LandingPad { .. } | Op::CatchPad | Op::CleanupPad | Op::CatchSwitch { .. })
    }

    /// The details of a `call`, `invoke` or `callbr`.
    #[inline]
    pub fn call(&self) -> Option<&Call> {
        if let Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) = self { Some(call) } else { None }
    }

    /// The details of a `call`, `invoke` or `callbr`, to change.
    #[inline]
    pub fn call_mut(&mut self) -> Option<&mut Call> {
        if let Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) = self { Some(call) } else { None }
    }

    /// The instruction's name in IR text.
    pub fn keyword(&self) -> &'static str {
        match self {
            Op::Ret => "ret",
            Op::Br | Op::CondBr => "br",
            Op::Switch => "switch",
            Op::IndirectBr => "indirectbr",
            Op::Resume => "resume",
            Op::Unreachable => "unreachable",
            Op::CleanupRet => "cleanupret",
            Op::CatchRet => "catchret",
            Op::CatchSwitch { .. } => "catchswitch",
            Op::Call(_) => "call",
            Op::Invoke(_) => "invoke",
            Op::CallBr(_) => "callbr",
            Op::FNeg => "fneg",
            Op::Binary(op) => op.keyword(),
            Op::Cast(op) => op.keyword(),
            Op::ICmp(_) => "icmp",
            Op::FCmp(_) => "fcmp",
            Op::Alloca { .. } => "alloca",
            Op::Load(_) => "load",
            Op::Store(_) => "store",
            Op::Fence { .. } => "fence",
            Op::CmpXchg(..) => "cmpxchg",
            Op::AtomicRmw(..) => "atomicrmw",
            Op::Gep(_) => "getelementptr",
            Op::Phi => "phi",
            Op::Select => "select",
            Op::Freeze => "freeze",
            Op::VaArg => "va_arg",
            Op::LandingPad { .. } => "landingpad",
            Op::CatchPad => "catchpad",
            Op::CleanupPad => "cleanuppad",
            Op::ExtractElement => "extractelement",
            Op::InsertElement => "insertelement",
            Op::ShuffleVector => "shufflevector",
            Op::ExtractValue(_) => "extractvalue",
            Op::InsertValue(_) => "insertvalue",
        }
    }
}

bitflags::bitflags! {
    /// The one-word modifiers of an operation.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u32 {
        /// `nuw`, on arithmetic, `trunc` and `getelementptr`
        const NUW = 1 << 0;
        /// `nsw`
        const NSW = 1 << 1;
        /// `exact`
        const EXACT = 1 << 2;
        /// `disjoint`
        const DISJOINT = 1 << 3;
        /// `nneg`
        const NNEG = 1 << 4;
        /// `samesign`
        const SAMESIGN = 1 << 5;
        /// `inbounds`, which implies `nusw` whether or not that is set
        const INBOUNDS = 1 << 6;
        /// `nusw`
        const NUSW = 1 << 7;
        /// `reassoc`
        const REASSOC = 1 << 8;
        /// `nnan`
        const NNAN = 1 << 9;
        /// `ninf`
        const NINF = 1 << 10;
        /// `nsz`
        const NSZ = 1 << 11;
        /// `arcp`
        const ARCP = 1 << 12;
        /// `contract`
        const CONTRACT = 1 << 13;
        /// `afn`
        const AFN = 1 << 14;
        /// `volatile`
        const VOLATILE = 1 << 15;
        /// `weak`, on `cmpxchg`
        const WEAK = 1 << 16;
        /// `inalloca`, on `alloca`
        const INALLOCA = 1 << 17;
        /// `swifterror`, on `alloca`
        const SWIFTERROR = 1 << 18;

        /// `fast`: every fast-math flag
        const FAST = 0x7f << 8;
        /// The fast-math flags that allow another way to compute a result.
        const REWRITING = Self::REASSOC.bits() | Self::ARCP.bits() | Self::CONTRACT.bits() | Self::AFN.bits();
        /// The promises that make the result poison when they are broken.
        const POISON_GENERATING = 0xff | Self::NNAN.bits() | Self::NINF.bits();
    }
}

/// An alignment: a power of two, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Align(u8);

impl Align {
    /// No alignment.
    pub const ONE: Self = Self(0);
    /// The largest that IR allows.
    pub const MAX: Self = Self(32);

    /// The alignment of `bytes`, if that is a power of two up to [`Align::MAX`].
    pub fn new(bytes: u64) -> Option<Self> {
        (bytes.is_power_of_two() && bytes <= Self::MAX.bytes()).then(|| Self::of_offset(bytes))
    }

    /// The largest alignment that divides `offset`.
    pub fn of_offset(offset: u64) -> Self {
        Self(offset.trailing_zeros() as u8).min(Self::MAX)
    }

    /// The alignment in bytes.
    pub const fn bytes(self) -> u64 {
        1 << self.0
    }
}

/// How an instruction touches memory. `volatile` is among its [`Flags`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    /// The promised alignment of the address.
    pub align: Align,
    /// The ordering, if the access is atomic.
    pub ordering: Option<Ordering>,
    /// The `syncscope`; empty for the whole system.
    pub scope: Symbol,
}

impl Access {
    /// An access that is not atomic.
    pub const fn plain(align: Align) -> Self {
        Self { align, ordering: None, scope: Symbol::EMPTY }
    }
}

/// What `call`, `invoke` and `callbr` have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    /// The function type of the call. The callee's may differ.
    pub ty: Type,
    /// The call site's own attributes.
    pub attrs: AttrList,
    /// The operand bundles.
    pub bundles: Bundles,
    /// The calling convention.
    pub conv: CallConv,
    /// The tail-call marker of a `call`.
    pub tail: Option<Tail>,
}

impl Call {
    /// Whether the call is promised to take no stack, so that nothing may come between it and its `ret`.
    #[inline]
    pub fn is_guaranteed_tail(&self) -> bool {
        self.tail == Some(Tail::Must)
            || self.tail == Some(Tail::May) && matches!(self.conv.keyword(), Some("tailcc" | "swifttailcc"))
    }

    /// A C call with no attributes, bundles or tail marker.
    pub const fn plain(ty: Type) -> Self {
        Self { ty, attrs: AttrList::EMPTY, bundles: Bundles::NONE, conv: CallConv::C, tail: None }
    }
}

/// The shape of one operand bundle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bundle {
    /// Its name, such as `deopt`.
    pub tag: Symbol,
    /// How many operands it has.
    pub len: u32,
}

interned! {
    /// An interned list of [`Bundle`]s.
    Bundles;
    /// An interned index path into an aggregate.
    Indices;
}

impl Bundles {
    /// No bundles.
    pub const NONE: Self = Self(0);
}
