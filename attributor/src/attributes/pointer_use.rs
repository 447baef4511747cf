//! `captures(...)`, `readnone`, `readonly`, `writeonly` and `nofree` on pointer parameters.
//!
//! One walk of a pointer's uses serves them all. Once a copy may be anywhere, anything may be done through it.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use surmise_ir::analysis::Use;
use surmise_ir::metadata::MdKind;
use surmise_ir::{
    Attr, AttrValue, Attrs, Capture, Captures, CastOp, Constant, Flags, Inst, IntPredicate, Intrinsic, Location,
    ModRef, Op, Slot, Type, TypeKind, Value,
};

use super::{NoFree, NoUnwind, WillReturn};
use crate::cache::returns_its_pointer;
use crate::lattice::{Flat, Lattice};
use crate::queries::{Call, Code};
use crate::{Arg, Attribute, Cx, Edits, InformationCache, Position, Stage, product_lattice};

/// What a function does with a pointer parameter.
#[doc(alias = "AANoCapture")]
pub struct PointerUse;

/// What is done with a pointer, and with all that are based on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Usage {
    /// What may be kept of it.
    pub captures: Captures,
    /// What may be done to memory through it.
    pub access: ModRef,
    /// Whether it is never freed.
    pub nofree: bool,
    /// Whether no access through it is atomic or volatile.
    pub is_plain: bool,
}
product_lattice!(Usage { captures, access, nofree, is_plain });

impl Attribute for PointerUse {
    const NAME: &'static str = "pointer-use";
    const STAGE: Stage = Stage::Effects;
    type At = Arg;
    type Fact = Usage;

    fn known(cache: &InformationCache<'_>, arg: Arg) -> Usage {
        let stated = Usage::stated(cache.module.func_attrs(arg.func, Slot::Param(arg.index)));
        // Front ends say `readonly` of such functions as `memcpy`, and not of atomic ones.
        Usage { is_plain: stated.is_plain || !cache.is_exact(arg.func), ..stated }
    }

    fn applies(cache: &InformationCache<'_>, arg: Arg) -> bool {
        cache.is_exact(arg.func) && cache.module.is_ptr(Position::Arg(arg).ty(cache))
    }

    fn update(cx: &Cx<'_>, arg: Arg) -> Usage {
        let code = cx.body(arg.func).expect("the attribute applies only to definitions");
        let attrs = cx.module.func_attrs(arg.func, Slot::Param(arg.index));
        let usage = code.usage([Value::Arg(arg.index)]);
        // The call itself clobbers these.
        let is_clobbered = attrs.has(Attr::InAlloca) || attrs.has(Attr::Preallocated);
        if is_clobbered { Usage { access: ModRef::all(), ..usage } } else { usage }
    }

    fn manifest(cx: &Cx<'_>, edits: &mut Edits, arg: Arg, usage: &Usage) {
        let known = Self::known(cx, arg);
        if usage.captures != known.captures {
            let captures = Captures { ret: usage.captures.ret | usage.captures.other, ..usage.captures };
            edits.set_attr(arg, Attr::Captures, AttrValue::Int(captures.bits()));
        }
        if usage.access != known.access {
            let spellings =
                [(Attr::ReadNone, ModRef::empty()), (Attr::ReadOnly, ModRef::READ), (Attr::WriteOnly, ModRef::WRITE)];
            for (attr, access) in spellings {
                if access == usage.access { edits.add_attr(arg, attr) } else { edits.remove_attr(arg, attr) }
            }
        }
        edits.add_attr_if(usage.nofree && !known.nofree && !cx.get::<NoFree>(arg.func), arg, Attr::NoFree);
    }
}

impl Usage {
    fn stated(attrs: &Attrs) -> Self {
        let access = attrs.access();
        Self { captures: attrs.captures(), access, nofree: attrs.has(Attr::NoFree), is_plain: access.is_empty() }
    }

    /// A bound on what the accesses add to `memory(...)`. There an ordered read counts as a write too, or a loop that
    /// waits for another thread would seem to do nothing.
    pub fn effect(&self) -> ModRef {
        if self.is_plain { self.access } else { ModRef::all() }
    }

    fn volatile() -> Self {
        Self { access: ModRef::all(), is_plain: false, ..Self::kept(Capture::ADDRESS) }
    }

    fn accessed(access: ModRef) -> Self {
        Self { access, ..Self::best() }
    }

    /// These parts are kept where any code may find them.
    fn kept(parts: Capture) -> Self {
        let may_write = parts.contains(Capture::PROVENANCE);
        let access = if parts.contains(Capture::READ_PROVENANCE) { ModRef::READ } else { ModRef::empty() };
        Self {
            captures: Captures::both(parts),
            access: if may_write { ModRef::all() } else { access },
            nofree: !may_write,
            is_plain: access.is_empty(),
        }
    }
}

impl Call<'_> {
    /// What the call does with a pointer argument, before it returns.
    pub fn usage(&self, index: u32) -> Usage {
        if self.states(Slot::Param(index), Attr::ByVal) {
            return Usage::accessed(ModRef::READ);
        }
        if self.is_volatile() && self.memory_copy().is_some() {
            return Usage::volatile();
        }
        if index == 0 && self.intrinsic().is_some_and(returns_its_pointer) {
            return Usage { captures: Captures { ret: Capture::all(), ..Captures::NONE }, ..Usage::best() };
        }
        let by_bundles = Usage { nofree: self.has_harmless_bundles(), ..Usage::accessed(self.bundle_access()) };
        let mut usage = Usage::stated(self.attrs(Slot::Param(index)))
            .or_prove(|| self.param_fact::<PointerUse>(index).meet(&by_bundles));
        let memory = self.memory();
        usage.access &= memory.at(Location::Arg);
        usage.is_plain |= usage.access.is_empty();
        usage.nofree = usage.nofree || self.is_nofree();
        let may_throw_to_us =
            || matches!(self.code.body[self.inst].op, Op::Invoke(_)) && !self.holds::<NoUnwind>(Attr::NoUnwind);
        if usage.captures.other.is_empty() {
            return usage;
        }
        if memory.anywhere().contains(ModRef::WRITE) || may_throw_to_us() {
            return usage.meet(&Usage::kept(usage.captures.other));
        }
        // A callee that writes nothing can hand the pointer on only by its result, or by an exception. Whether it
        // ends may still tell of the address.
        usage.captures.ret |= usage.captures.other;
        if self.holds::<NoUnwind>(Attr::NoUnwind) {
            let is_mute = self.code.body[self.inst].ty == Type::VOID && self.holds::<WillReturn>(Attr::WillReturn);
            usage.captures.other &= if is_mute { Capture::empty() } else { Capture::ADDRESS };
        }
        usage
    }
}

/// A pointer that is based on the walk's roots, and whether it is null exactly when they are.
type Derived = (Value, bool);

impl Code<'_> {
    /// What the live code does with these pointers, and with all that are based on them.
    pub fn usage(&self, roots: impl IntoIterator<Item = Value>) -> Usage {
        let mut pending: SmallVec<[Derived; 8]> = roots.into_iter().map(|root| (root, true)).collect();
        let (mut usage, mut seen) = (Usage::best(), FxHashMap::<Inst, bool>::default());
        while let Some((pointer, shares_null)) = pending.pop() {
            for at in self.live_uses(pointer) {
                let (found, result) = self.usage_at(at, pointer, shares_null);
                usage = usage.meet(&found);
                if usage == Usage::worst() {
                    return usage;
                }
                let Some(shares_null) = result else { continue };
                // Only an instruction with several inputs can be reached twice.
                let is_join = !matches!(self.body[at.inst].op, Op::Gep(_) | Op::Cast(_));
                if is_join && seen.get(&at.inst).is_some_and(|&before| !before || shares_null) {
                    continue;
                }
                seen.extend(is_join.then_some((at.inst, shares_null)));
                pending.push((at.inst.into(), shares_null));
            }
        }
        usage
    }

    /// What one use does. If its result is based on the pointer: whether that is null exactly when the roots are.
    fn usage_at(&self, at: Use, pointer: Value, shares_null: bool) -> (Usage, Option<bool>) {
        let (inst, operands) = (&self.body[at.inst], self.body.operands(at.inst));
        let passes_on = |shares_null| match self.module[inst.ty] {
            TypeKind::Ptr(_) | TypeKind::Struct(_) | TypeKind::Named(_) | TypeKind::Array { .. } => {
                (Usage::best(), Some(shares_null))
            }
            _ => (Usage::worst(), None),
        };
        let usage = match inst.op {
            Op::Gep(_) => {
                return passes_on(shares_null && inst.flags.contains(Flags::INBOUNDS) && !self.null_is_valid(pointer));
            }
            Op::Phi | Op::Select | Op::Freeze | Op::Cast(CastOp::BitCast) => return passes_on(shares_null),
            Op::ExtractValue(_) if matches!(self.module[inst.ty], TypeKind::Int(_) | TypeKind::Float(_)) => {
                Usage::best()
            }
            Op::Cast(CastOp::AddrSpaceCast) | Op::InsertValue(_) | Op::ExtractValue(_) => return passes_on(false),
            Op::Cast(CastOp::PtrToAddr) => Usage::kept(Capture::ADDRESS),
            Op::ICmp(predicate) => {
                let with_null =
                    matches!(self.module.as_constant(operands[1 - at.index as usize]), Some(Constant::Null(_)));
                let is_null_test = shares_null && with_null && matches!(predicate, IntPredicate::Eq | IntPredicate::Ne);
                Usage::kept(if is_null_test { Capture::ADDRESS_IS_NULL } else { Capture::ADDRESS })
            }
            Op::Ret => Usage { captures: Captures { ret: Capture::all(), ..Captures::NONE }, ..Usage::best() },
            Op::VaArg => Usage::accessed(ModRef::all()),
            Op::Store(_) if at.index == 0 => Usage::kept(self.kept_by_store(at.inst)),
            _ => match (self.access(at.inst), self.call(at.inst)) {
                (Some(access), _) if access.operand != at.index => Usage::worst(),
                (Some(access), _) if access.is_volatile => Usage::volatile(),
                (Some(access), _) => Usage { is_plain: access.is_plain(), ..Usage::accessed(access.kind) },
                (_, Some(call)) if self.module.is_ptr(self.ty(pointer)) => {
                    let usage = call.operand_usage(at.index);
                    let own = Usage { captures: Captures::both(usage.captures.other), ..usage };
                    let returned = if inst.ty == Type::VOID { Capture::empty() } else { usage.captures.ret };
                    if !returned.intersects(Capture::PROVENANCE) {
                        return (own.meet(&Usage::kept(returned)), None);
                    }
                    if !self.module.is_ptr(inst.ty) && !call.returns_only_pointers(at.index) {
                        return (Usage::worst(), None);
                    }
                    let (result, follows) = passes_on(shares_null && call.returned().implies(&Flat::One(at.index)));
                    return (own.meet(&result), follows);
                }
                _ => Usage::worst(),
            },
        };
        (usage, None)
    }

    fn kept_by_store(&self, store: Inst) -> Capture {
        let listed =
            self.body.metadata.attachment(store, MdKind::CAPTURES).and_then(|md| self.module.metadata.tuple(md));
        let Some(parts) = listed else { return Capture::all() };
        let parts = parts.iter().map(|part| match part.as_string().map(|part| &self.module[part]) {
            Some(b"address") => Capture::ADDRESS,
            Some(b"address_is_null") => Capture::ADDRESS_IS_NULL,
            Some(b"read_provenance") => Capture::READ_PROVENANCE,
            Some(b"provenance") => Capture::PROVENANCE,
            _ => Capture::all(),
        });
        parts.collect()
    }
}

impl Call<'_> {
    /// Whether no number in the call's result may stand for this argument.
    fn returns_only_pointers(&self, index: u32) -> bool {
        self.callee.is_some_and(|callee| self.code.cx.is_exact(callee))
            && !self.param_fact::<PointerUse>(index).captures.other.intersects(Capture::PROVENANCE)
    }

    /// [`Call::usage`] for any operand: an argument, one of a bundle, or the callee.
    fn operand_usage(&self, index: u32) -> Usage {
        match (index as usize).checked_sub(self.site.args.len()) {
            None => self.usage(index),
            Some(_) if self.intrinsic() == Some(Intrinsic::Assume) => Usage::best(),
            Some(beyond) if beyond < self.site.bundle_operands.len() && !self.has_harmless_bundles() => Usage::worst(),
            Some(_) => Usage::accessed(ModRef::READ),
        }
    }
}
