//! `captures(...)`, `readnone`, `readonly`, `writeonly` and `nofree` on pointer parameters.
//!
//! One walk of a pointer's uses serves them all. Once a copy may be anywhere, anything may be done through it.

mod walk;

use surmise_ir::{Attr, AttrValue, Attrs, Capture, Captures, Intrinsic, Location, ModRef, Op, Slot, Type, Value};

use super::{NoFree, NoUnwind, WillReturn};
use crate::cache::returns_its_pointer;
use crate::lattice::Lattice;
use crate::queries::Call;
use crate::{Arg, Attribute, Claim, Cx, Edits, InformationCache, Position, Stage, product_lattice, spell};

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

const ACCESSES: [(Attr, ModRef); 3] =
    [(Attr::ReadNone, ModRef::empty()), (Attr::ReadOnly, ModRef::READ), (Attr::WriteOnly, ModRef::WRITE)];

impl Attribute for PointerUse {
    const NAME: &'static str = "pointer-use";
    const STAGE: Stage = Stage::Effects;
    type At = Arg;
    type Fact = Usage;

    fn known(cache: &InformationCache<'_>, arg: Arg) -> Usage {
        let stated = Usage::stated(cache.module.func_attrs(arg.func, Slot::Param(arg.index)));
        use Intrinsic::{MemcpyElementUnorderedAtomic, MemmoveElementUnorderedAtomic, MemsetElementUnorderedAtomic};
        // `readonly` allows an atomic load. Only intrinsics and the C library, which is `nocallback`, make none.
        let is_library = cache.module[arg.func].body.is_none() && cache.states(arg.func, Attr::NoCallback);
        let is_atomic = matches!(
            cache.intrinsic(arg.func),
            Some(MemcpyElementUnorderedAtomic | MemmoveElementUnorderedAtomic | MemsetElementUnorderedAtomic)
        );
        Usage { is_plain: stated.is_plain || is_library && !is_atomic, ..stated }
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
            edits.set_attr(arg, Attr::Captures, AttrValue::Int(usage.stated_captures().bits()));
        }
        if usage.access != known.access {
            for (attr, access) in ACCESSES {
                if access == usage.access { edits.add_attr(arg, attr) } else { edits.remove_attr(arg, attr) }
            }
        }
        edits.add_attr_if(usage.nofree && Self::applies(cx, arg) && !cx.get::<NoFree>(arg.func), arg, Attr::NoFree);
    }

    fn describe(cache: &InformationCache<'_>, usage: &Usage) -> String {
        let captures = spell(cache.module, Attr::Captures, AttrValue::Int(usage.stated_captures().bits()));
        let access = ACCESSES.into_iter().find(|&(_, access)| access == usage.access).map(|(attr, _)| attr.keyword());
        let words = [
            Some(&*captures).filter(|_| usage.captures.other != Capture::all()),
            access,
            usage.nofree.then_some("nofree"),
        ];
        let words: Vec<_> = words.into_iter().flatten().collect();
        if words.is_empty() { "used in any way".to_owned() } else { words.join(" ") }
    }

    fn claims() -> Vec<Claim<Usage>> {
        let accessed = |access| Usage { access, ..Usage::worst() };
        vec![
            Claim::new(&["captures(none)", "nocapture"], Usage { captures: Captures::NONE, ..Usage::worst() }),
            Claim::new(&["readnone"], accessed(ModRef::empty())),
            Claim::new(&["readonly"], accessed(ModRef::READ)),
            Claim::new(&["writeonly"], accessed(ModRef::WRITE)),
            Claim::new(&["nofree"], Usage { nofree: true, ..Usage::worst() }),
        ]
    }

    fn is_about(cache: &InformationCache<'_>, arg: Arg) -> bool {
        cache.module.is_ptr(Position::Arg(arg).ty(cache))
    }
}

impl Usage {
    const RETURNED: Self = Self {
        captures: Captures { ret: Capture::all(), ..Captures::NONE },
        access: ModRef::empty(),
        nofree: true,
        is_plain: true,
    };

    fn stated(attrs: &Attrs) -> Self {
        let access = attrs.access();
        // To free memory is to write it.
        let nofree = attrs.has(Attr::NoFree) || !access.contains(ModRef::WRITE);
        Self { captures: attrs.captures(), access, nofree, is_plain: access.is_empty() }
    }

    /// What is kept by other routes may be returned too.
    fn stated_captures(&self) -> Captures {
        Captures { ret: self.captures.ret | self.captures.other, ..self.captures }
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

    /// These parts are kept where any code may find them. Whether that frees the pointer depends on what runs later.
    fn kept(parts: Capture) -> Self {
        let access = if parts.contains(Capture::READ_PROVENANCE) { ModRef::READ } else { ModRef::empty() };
        let access = if parts.contains(Capture::PROVENANCE) { ModRef::all() } else { access };
        Self { captures: Captures::both(parts), access, nofree: true, is_plain: access.is_empty() }
    }

    /// A call gets hold of the pointer in a way that no attribute describes.
    fn found_by(call: &Call<'_>) -> Self {
        Self { nofree: call.is_nofree(), ..Self::worst() }
    }
}

impl Call<'_> {
    /// What the call does with a pointer argument, before it returns.
    pub fn usage(&self, index: u32) -> Usage {
        if self.states(Slot::Param(index), Attr::ByVal) {
            return Usage::accessed(ModRef::READ);
        }
        if self.is_volatile() && self.intrinsic().is_some() {
            return Usage::volatile();
        }
        if index == 0 && self.intrinsic().is_some_and(returns_its_pointer) {
            return Usage::RETURNED;
        }
        let by_bundles = Usage { nofree: self.has_harmless_bundles(), ..Usage::accessed(self.bundle_access()) };
        let mut usage = Usage::stated(self.attrs(Slot::Param(index)))
            .or_prove(|| self.param_fact::<PointerUse>(index).meet(&by_bundles));
        let memory = self.memory();
        usage.access &= memory.at(Location::Arg);
        usage.is_plain |= usage.access.is_empty();
        usage.nofree = usage.nofree || !usage.access.contains(ModRef::WRITE) || self.is_nofree();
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
