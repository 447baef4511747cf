//! What can be read off the module without solving anything. Each entry is built when it is first asked for.

mod body;
mod call_graph;
mod origins;
mod symbols;
mod unread_writes;

use std::any::Any;
use std::cell::OnceCell;
use std::sync::{Arc, OnceLock};

pub use body::BodyIndex;
pub use call_graph::{CallGraph, CalleeSet, SeenRecursion};
pub(crate) use origins::returns_its_pointer;
pub use origins::{Origin, Origins};
use rayon::prelude::*;
use surmise_ir::analysis::fold::is_interposable;
use surmise_ir::{
    Attr, Attrs, Body, Bundles, CallConv, CallSite, EntityRef, Func, Global, Intrinsic, ModRef, Module, PrimaryMap,
    Slot, Type, Value,
};
pub use symbols::{Site, Symbols, VarUse};
pub use unread_writes::UnreadWrites;

use crate::type_map::TypeMap;

/// Something that is worked out once for a module. A specialization extends the cache by defining one.
pub trait ModuleEntry: Send + 'static {
    /// Works it out. It may use other entries.
    fn build(cache: &InformationCache<'_>) -> Self;
}

/// Something that is worked out once for each body that it is asked of.
pub trait BodyEntry: Send + 'static {
    /// Works it out. It may use other entries.
    fn build(cache: &InformationCache<'_>, func: Func, body: &Body) -> Self;
}

/// A module, and the indexes that attributes share.
pub struct InformationCache<'m> {
    /// The module.
    pub module: &'m Module,
    funcs: PrimaryMap<Func, FuncInfo<'m>>,
    indexes: BodyIndexes,
    symbols: Arc<OnceLock<Symbols>>,
    entries: TypeMap<dyn Any + Send>,
}

/// What is asked of a function at every call, kept close together.
#[derive(Clone)]
struct FuncInfo<'m> {
    attrs: &'m Attrs,
    ty: Type,
    conv: CallConv,
    first_position: u32,
    intrinsic: Option<Intrinsic>,
    may_edit: bool,
    is_exact: bool,
    returns_twice: bool,
}

/// The index of each body. It outlives a solve, so that the next one indexes only the bodies that were edited.
#[derive(Default)]
pub struct BodyIndexes(Arc<Vec<OnceLock<BodyIndex>>>);

impl BodyIndexes {
    /// Drops the index of a body whose code has changed.
    pub fn forget(&mut self, func: Func) {
        self.own().get_mut(func.index()).map(OnceLock::take);
    }

    /// Indexes the bodies that have no index, on all cores.
    pub fn fill(&mut self, module: &Module) {
        self.own().resize_with(module.functions.len(), OnceLock::new);
        self.0.par_iter().enumerate().for_each(|(func, index)| {
            if let Some(body) = &module[Func::new(func)].body {
                index.get_or_init(|| BodyIndex::new(module, body));
            }
        });
    }

    /// Whether a body has been indexed since it last changed.
    pub fn has(&self, func: Func) -> bool {
        self.0.get(func.index()).is_some_and(|index| index.get().is_some())
    }

    fn own(&mut self) -> &mut Vec<OnceLock<BodyIndex>> {
        Arc::get_mut(&mut self.0).expect("no cache outlives a change to its module")
    }
}

impl<'m> InformationCache<'m> {
    /// An empty cache.
    pub fn new(module: &'m Module) -> Self {
        Self::with_indexes(module, BodyIndexes::default())
    }

    /// A cache that starts with the indexes of an earlier one. Those of edited bodies must have been forgotten.
    pub fn with_indexes(module: &'m Module, mut indexes: BodyIndexes) -> Self {
        indexes.own().resize_with(module.functions.len(), OnceLock::new);
        let (mut positions, builtin_setjmp) = (0, module.func("llvm.eh.sjlj.setjmp"));
        let funcs = module.functions.iter().map(|(func, function)| {
            let attrs = module.func_attrs(func, Slot::Function);
            // A naked body uses its arguments unseen, and a coroutine's caller runs in the middle of it.
            let is_opaque = [Attr::Naked, Attr::OptNone, Attr::PresplitCoroutine].iter().any(|&attr| attrs.has(attr));
            let may_edit = function.body.is_some() && !is_opaque;
            let first_position = positions;
            positions += 1 + module.signature_of(func).params.len() as u32;
            FuncInfo {
                attrs,
                ty: function.header.value_type,
                conv: function.conv,
                first_position,
                intrinsic: function.body.is_none().then(|| module.intrinsic(func)).flatten(),
                may_edit,
                returns_twice: attrs.has(Attr::ReturnsTwice) || Some(func) == builtin_setjmp,
                // A `builtin` call to a `nobuiltin` definition may be given the library's behavior in its place.
                is_exact: may_edit && !is_replaceable(module, func.into()) && !attrs.has(Attr::NoBuiltin),
            }
        });
        Self { module, funcs: funcs.collect(), indexes, symbols: Arc::default(), entries: TypeMap::default() }
    }

    /// Treats every other function as if it were `optnone`: its body proves nothing, and is not edited.
    #[must_use]
    pub fn restricted_to(mut self, slice: impl IntoIterator<Item = Func>) -> Self {
        let slice: rustc_hash::FxHashSet<Func> = slice.into_iter().collect();
        for (_, info) in self.funcs.iter_mut().filter(|(func, _)| !slice.contains(func)) {
            (info.may_edit, info.is_exact) = (false, false);
        }
        self
    }

    /// A cache for a solver on another thread. The two share the indexes of bodies and of symbols.
    pub fn share(&self) -> Self {
        let (indexes, symbols) = (BodyIndexes(Arc::clone(&self.indexes.0)), Arc::clone(&self.symbols));
        Self { module: self.module, funcs: self.funcs.clone(), indexes, symbols, entries: TypeMap::default() }
    }

    /// Gives up the indexes of the bodies, for a later cache.
    pub fn into_indexes(self) -> BodyIndexes {
        self.indexes
    }

    /// A function's body and its index, unless it is a declaration.
    #[inline]
    pub fn indexed(&self, func: Func) -> Option<(&'m Body, &BodyIndex)> {
        let body = self.module[func].body.as_ref()?;
        Some((body, self.indexes.0[func.index()].get_or_init(|| BodyIndex::new(self.module, body))))
    }

    /// The entry of type `T`.
    #[inline]
    pub fn entry<T: ModuleEntry>(&self) -> &T {
        let (_, entry) = self.entries.get_or_insert::<T>(|| Box::new(T::build(self)));
        entry.downcast_ref().expect("entries are filed by their type")
    }

    /// The entry of type `T` for one function, unless it is a declaration.
    pub fn body_entry<T: BodyEntry>(&self, func: Func) -> Option<&T> {
        let body = self.module[func].body.as_ref()?;
        Some(self.entry::<PerBody<T>>().0[func.index()].get_or_init(|| T::build(self, func, body)))
    }

    /// Who uses each global.
    #[inline]
    pub fn symbols(&self) -> &Symbols {
        self.symbols.get_or_init(|| Symbols::new(self))
    }

    /// Whether the function has a body that may be changed and reasoned about.
    #[inline]
    pub fn may_edit(&self, func: Func) -> bool {
        self.funcs[func].may_edit
    }

    /// Whether the body that the module shows is the one that calls run, so that it proves facts for callers.
    #[inline]
    pub fn is_exact(&self, func: Func) -> bool {
        self.funcs[func].is_exact
    }

    /// The attributes of the function as a whole.
    #[inline]
    pub fn attrs_of(&self, func: Func) -> &'m Attrs {
        self.funcs[func].attrs
    }

    /// Whether the function as a whole states `attr`.
    #[inline]
    pub fn states(&self, func: Func, attr: Attr) -> bool {
        self.attrs_of(func).has(attr)
    }

    /// The intrinsic that a function is.
    #[inline]
    pub fn intrinsic(&self, func: Func) -> Option<Intrinsic> {
        self.funcs[func].intrinsic
    }

    /// Whether null may be the address of an object, for a pointer of type `ty` within `func`.
    #[inline]
    pub fn null_is_valid(&self, func: Func, ty: Type) -> bool {
        ty != Type::PTR || self.states(func, Attr::NullPointerIsValid)
    }

    /// Whether a leak checker watches the function. It reads variables, in search of pointers to the heap.
    pub fn checks_leaks(&self, func: Func) -> bool {
        self.states(func, Attr::SanitizeAddress) || self.states(func, Attr::SanitizeHwAddress)
    }

    /// What a call's operand bundles may do to any memory, whatever the callee declares.
    #[inline]
    pub fn bundle_access(&self, site: &CallSite<'_>) -> ModRef {
        let is_assumption =
            || site.callee.as_func().and_then(|callee| self.intrinsic(callee)) == Some(Intrinsic::Assume);
        if site.call.bundles == Bundles::NONE || is_assumption() {
            return ModRef::empty();
        }
        let accesses = site.bundles(self.module).map(|(tag, _)| match &self.module[tag] {
            b"kcfi" | b"ptrauth" | b"convergencectrl" | b"funclet" => ModRef::empty(),
            b"deopt" => ModRef::READ,
            _ => ModRef::all(),
        });
        accesses.collect()
    }

    /// Whether a call may return again after any later one, as `setjmp` does.
    #[inline]
    pub fn returns_twice(&self, site: &CallSite<'_>) -> bool {
        self.module.attrs(site.call.attrs, Slot::Function).has(Attr::ReturnsTwice)
            || site.callee.as_func().is_some_and(|callee| self.funcs[callee].returns_twice)
    }

    /// The function that a call runs when its callee operand is `callee`, if the operands line up with its parameters.
    #[inline]
    pub fn resolve(&self, site: &CallSite<'_>, callee: Value) -> Option<Func> {
        self.resolve_as((site.call.ty, site.call.conv), callee)
    }

    #[inline]
    fn resolve_as(&self, manner: (Type, CallConv), callee: Value) -> Option<Func> {
        let func = match callee {
            Value::Global(Global::Func(func)) => func,
            Value::Global(global @ Global::Alias(alias)) => {
                let is_fixed = !self.module[alias].is_ifunc && !is_replaceable(self.module, global);
                self.module[alias].target.as_func().filter(|_| is_fixed)?
            }
            _ => return None,
        };
        let info = &self.funcs[func];
        ((info.ty, info.conv) == manner).then_some(func)
    }

    /// The number of a function's result, in a numbering that its parameters continue.
    #[inline]
    pub(crate) fn first_position(&self, func: Func) -> usize {
        self.funcs[func].first_position as usize
    }
}

/// Whether the linker may pick another definition, if only a less optimized one.
fn is_replaceable(module: &Module, global: Global) -> bool {
    module[global].linkage.is_odr() || is_interposable(module, global)
}

struct PerBody<T>(Vec<OnceCell<T>>);

impl<T: BodyEntry> ModuleEntry for PerBody<T> {
    fn build(cache: &InformationCache<'_>) -> Self {
        Self(cache.funcs.keys().map(|_| OnceCell::new()).collect())
    }
}
