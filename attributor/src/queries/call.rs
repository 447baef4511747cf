//! A call, and how its callee's facts apply to it.

use surmise_ir::{Attr, Attrs, CallSite, Constant, Func, Inst, Intrinsic, ModRef, Slot, Value};

use super::Code;
use super::callee_set::{CalleeKey, OfEach};
use crate::cache::CalleeSet;
use crate::lattice::Lattice;
use crate::{Arg, Attribute, Position};

/// A `call`, `invoke` or `callbr`.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    /// The code that it stands in.
    pub code: Code<'a>,
    /// The instruction.
    pub inst: Inst,
    /// Its operands.
    pub site: CallSite<'a>,
    /// The function that it runs, if that is known and has the call's type.
    pub callee: Option<Func>,
}

/// A call of `llvm.memcpy`, `llvm.memmove` or `llvm.memset`. Its first argument is what it writes.
#[derive(Clone, Copy, Debug)]
pub struct MemoryCopy {
    /// The byte that `llvm.memset` writes. The others read their second argument.
    pub fill: Option<Value>,
    /// How many bytes it writes, if that is a constant.
    pub len: Option<u64>,
    /// Whether it is volatile.
    pub is_volatile: bool,
}

impl<'a> Call<'a> {
    /// The call's own attributes at one position.
    #[inline]
    pub fn attrs(&self, slot: Slot) -> &'a Attrs {
        self.code.module.attrs(self.site.call.attrs, slot)
    }

    /// The call's own attributes at one position, and then the callee's.
    #[inline]
    pub fn all_attrs(&self, slot: Slot) -> impl Iterator<Item = &'a Attrs> + use<'a> {
        let module = self.code.module;
        [self.attrs(slot)].into_iter().chain(self.callee.map(|callee| module.func_attrs(callee, slot)))
    }

    /// Whether the call itself has a function attribute.
    #[inline]
    pub fn has(&self, attr: Attr) -> bool {
        self.attrs(Slot::Function).has(attr)
    }

    /// Whether the call or its callee has an attribute at one position.
    #[inline]
    pub fn states(&self, slot: Slot, attr: Attr) -> bool {
        self.all_attrs(slot).any(|attrs| attrs.has(attr))
    }

    /// Whether the callee gets memory of its own in place of what an argument points to.
    #[inline]
    pub fn copies(&self, index: u32) -> bool {
        self.all_attrs(Slot::Param(index)).any(is_passed_in_memory)
    }

    /// The callee's fact. For an indirect call, what holds of all its `!callees`, or else the worst.
    #[inline]
    pub fn callee_fact<A: Attribute<At = Func>>(&self) -> A::Fact {
        self.fact_of_callees::<A>(0)
    }

    /// Whether the call has `attr`, or `A` holds of its callee.
    #[inline]
    pub fn holds<A: Attribute<At = Func, Fact = bool>>(&self, attr: Attr) -> bool {
        self.has(attr) || self.callee_fact::<A>()
    }

    /// The fact of the parameter that gets an argument, or the worst if there is none.
    #[inline]
    pub fn param_fact<A: Attribute<At = Arg>>(&self, index: u32) -> A::Fact {
        self.fact_of_callees::<A>(index)
    }

    /// The fact of what the callee returns, or the worst if the callee is unknown.
    #[inline]
    pub fn result_fact<A: Attribute<At = Position>>(&self) -> A::Fact {
        self.fact_of_callees::<A>(0)
    }

    #[inline]
    fn fact_of_callees<A: Attribute<At: CalleeKey>>(&self, param: u32) -> A::Fact {
        let cx = self.code.cx;
        cx.turn_to(self.code.func, self.inst);
        let fact = match self.callee {
            Some(callee) => A::At::of(cx, callee, param).map(|key| cx.get::<A>(key)),
            None => CalleeSet::of(self.code.body, self.inst).map(|set| cx.get::<OfEach<A>>((set, param))),
        };
        fact.unwrap_or_else(Lattice::worst)
    }

    /// The intrinsic that is called.
    #[inline]
    pub fn intrinsic(&self) -> Option<Intrinsic> {
        self.code.cx.intrinsic(self.callee?)
    }

    /// What the call copies or fills.
    #[inline]
    pub fn memory_copy(&self) -> Option<MemoryCopy> {
        use Intrinsic::*;
        let (intrinsic @ (Memcpy | MemcpyInline | Memmove | Memset | MemsetInline), &[_, second, len, volatile]) =
            (self.intrinsic()?, self.site.args)
        else {
            return None;
        };
        Some(MemoryCopy {
            fill: matches!(intrinsic, Memset | MemsetInline).then_some(second),
            len: self.code.module.as_unsigned(len).and_then(|len| len.try_into().ok()),
            is_volatile: volatile != Value::FALSE,
        })
    }

    /// Whether the call does something that must be kept although no memory shows it: a volatile intrinsic, or
    /// assembly with side effects.
    #[inline]
    pub fn is_volatile(&self) -> bool {
        match self.code.module.as_constant(self.site.callee) {
            Some(Constant::Asm(asm)) => asm.side_effect,
            _ => self.intrinsic().is_some_and(|intrinsic| is_volatile_intrinsic(intrinsic, self.site.args)),
        }
    }

    /// What the operand bundles may do to any memory, whatever the callee declares. If they may write, they also
    /// capture their operands.
    #[inline]
    pub fn bundle_access(&self) -> ModRef {
        self.code.cx.bundle_access(&self.site)
    }

    /// Whether the callee's facts tell all that the call does.
    #[inline]
    pub fn has_harmless_bundles(&self) -> bool {
        !self.bundle_access().contains(ModRef::WRITE)
    }
}

/// Whether an intrinsic has a flag for volatile accesses, and it is set.
#[inline]
pub(crate) fn is_volatile_intrinsic(intrinsic: Intrinsic, args: &[Value]) -> bool {
    use Intrinsic::*;
    let flag = match intrinsic {
        MatrixColumnMajorLoad => 2,
        Memcpy
        | MemcpyInline
        | Memmove
        | Memset
        | MemsetInline
        | ExperimentalMemsetPattern
        | MatrixColumnMajorStore => 3,
        _ => return false,
    };
    args.get(flag) != Some(&Value::FALSE)
}

/// Whether a parameter stands for memory that the call sets up, and not for the pointer that was passed.
#[inline]
pub(crate) fn is_passed_in_memory(attrs: &Attrs) -> bool {
    attrs.has(Attr::ByVal) || attrs.has(Attr::InAlloca) || attrs.has(Attr::Preallocated)
}
