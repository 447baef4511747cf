//! `memory(...)`: which kinds of memory the function may read and write, as its callers can tell.

use surmise_ir::{
    Attr, AttrValue, Func, Inst, Location, MemoryEffects, ModRef, Op, Ordering, Slot, Tail, TypeKind, Value,
};

use super::PointerUse;
use crate::cache::{Origin, Origins};
use crate::lattice::Lattice;
use crate::queries::{Call, Code};
use crate::{Arg, Attribute, Cause, Claim, Cx, Edits, InformationCache, Key, Stage, spell};

/// The effects of all live instructions, each placed by the origin of its pointer.
#[doc(alias = "AAMemoryBehavior", alias = "AAMemoryLocation")]
pub struct Memory;

/// What stands for an effect that no memory shows.
const SIDE_EFFECT: MemoryEffects = MemoryEffects::only(Location::Inaccessible, ModRef::all());

impl Attribute for Memory {
    const NAME: &'static str = "memory";
    const STAGE: Stage = Stage::Effects;
    type At = Func;
    type Fact = MemoryEffects;

    fn known(cache: &InformationCache<'_>, func: Func) -> MemoryEffects {
        cache.attrs_of(func).memory()
    }

    fn update(cx: &Cx<'_>, func: Func) -> MemoryEffects {
        let Some(code) = cx.exact_body(func) else { return MemoryEffects::ANY };
        // A `catchpad` copies the exception, and its `catchret` destroys it.
        if code.live(&code.index.handlers).any(|handler| matches!(code.body[handler].op, Op::CatchPad)) {
            return MemoryEffects::ANY;
        }
        // Most functions make a call that may do anything, and then no pointer needs to be traced.
        let effects = MemoryEffects::meet_all(code.live_calls().map(|call| beyond_args(call.memory())));
        let through_pointers = code.live_calls().map(|call| through_args(&call));
        let accesses = code.live(&code.index.accesses).map(|inst| of_access(&code, inst));
        let effects = MemoryEffects::meet_all([effects].into_iter().chain(accesses).chain(through_pointers));
        effects.with(Location::Arg, through_params(&code, effects.at(Location::Arg)))
    }

    fn manifest(cx: &Cx<'_>, edits: &mut Edits, func: Func, &effects: &MemoryEffects) {
        if effects != Self::known(cx, func) {
            edits.set_attr(func, Attr::Memory, AttrValue::Int(effects.bits()));
        }
    }

    fn describe(cache: &InformationCache<'_>, effects: &MemoryEffects) -> String {
        spell(cache.module, Attr::Memory, AttrValue::Int(effects.bits()))
    }

    fn claims() -> Vec<Claim<MemoryEffects>> {
        vec![
            Claim::new(&["memory(none)", "readnone"], MemoryEffects::NONE),
            Claim::new(&["memory(read)", "readonly"], MemoryEffects::everywhere(ModRef::READ)),
            Claim::new(&["memory(write)", "writeonly"], MemoryEffects::everywhere(ModRef::WRITE)),
            Claim::new(&["memory(argmem: readwrite)", "argmemonly"], MemoryEffects::only(Location::Arg, ModRef::all())),
        ]
    }
}

impl Call<'_> {
    /// What the call may do to memory. Its `argmem` is what this call's arguments point to.
    pub fn memory(&self) -> MemoryEffects {
        let own = self.attrs(Slot::Function).memory();
        let effects = own.or_prove(|| self.callee_fact::<Memory>() | MemoryEffects::everywhere(self.bundle_access()));
        if self.is_volatile() { effects | SIDE_EFFECT } else { effects }
    }
}

/// A callee's effects on other memory may reach ours through an argument that was captured.
fn beyond_args(effects: MemoryEffects) -> MemoryEffects {
    effects.with(Location::Arg, effects.at(Location::Other))
}

fn through_args(call: &Call<'_>) -> MemoryEffects {
    let allowed = call.memory().at(Location::Arg);
    let pointers = (0..).zip(call.site.args).filter(|&(_, &arg)| call.code.module.is_ptr_like(call.code.ty(arg)));
    let listed = MemoryEffects::meet_all(pointers.map(|(index, &arg)| {
        let allowed = if call.copies(index) { ModRef::all() } else { allowed };
        placed(&call.code, arg, allowed.or_prove(|| call.usage(index).effect()))
    }));
    let forwards_varargs =
        call.site.call.tail == Some(Tail::Must) && call.code.module.signature(call.site.call.ty).variadic;
    if forwards_varargs { listed | MemoryEffects::only(Location::Arg, allowed) } else { listed }
}

fn of_access(code: &Code<'_>, inst: Inst) -> MemoryEffects {
    let Some(access) = code.access(inst) else {
        // `va_arg` also reads the arguments that its list points to.
        return match code.body[inst].op {
            Op::VaArg => {
                placed(code, code.body.operands(inst)[0], ModRef::all()) | at_origin(Origin::all(), ModRef::READ)
            }
            _ => MemoryEffects::ANY,
        };
    };
    // Such an access makes other threads' writes to any memory appear, so no access may move across the call.
    if access.orders_others() {
        return MemoryEffects::ANY;
    }
    let is_ordered = access.is_volatile || access.access.ordering == Some(Ordering::Monotonic);
    let effects = placed(code, access.pointer, if is_ordered { ModRef::all() } else { access.kind });
    if access.is_volatile { effects | SIDE_EFFECT } else { effects }
}

fn placed(code: &Code<'_>, pointer: Value, access: ModRef) -> MemoryEffects {
    if access.is_empty() {
        return MemoryEffects::NONE;
    }
    at_origin(code.cx.body_entry::<Origins>(code.func).expect("code has a body").of(code.cx, pointer), access)
}

fn at_origin(origin: Origin, access: ModRef) -> MemoryEffects {
    let at =
        |part, location| MemoryEffects::only(location, if origin.contains(part) { access } else { ModRef::empty() });
    at(Origin::ARG, Location::Arg) | at(Origin::OTHER, Location::Other) | at(Origin::OTHER, Location::Errno)
}

/// Narrows the access to argument memory to what is done through the parameters.
fn through_params(code: &Code<'_>, found: ModRef) -> ModRef {
    let (module, signature) = (code.module, code.module.signature_of(code.func));
    let accesses = Arg::within(code.cx, code.func).zip(&signature.params).map(|(arg, &ty)| {
        let attrs = module.func_attrs(code.func, Slot::Param(arg.index));
        match module[module.scalar_type(ty)] {
            // The call itself clobbers these.
            _ if attrs.has(Attr::InAlloca) || attrs.has(Attr::Preallocated) => {
                code.cx.blame(|| Cause::Declaration(code.func, "has a parameter that each call clobbers".to_owned()));
                ModRef::all()
            }
            TypeKind::Int(_) | TypeKind::Float(_) => ModRef::empty(),
            _ => found.or_prove(|| code.cx.get::<PointerUse>(arg).effect()),
        }
    });
    ModRef::meet_all(accesses.chain(signature.variadic.then_some(found)))
}
