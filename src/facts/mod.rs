//! Typed questions about a module, which stays as it is.

mod reach;

pub use reach::Reach;

use crate::Error;
use crate::attributor::attributes::{
    Aligned, Dereferenceable, Life, Memory, NoRecurse, NoUndef, NoUnwind, NonNull, PointerUse, Range, WillReturn,
};
use crate::attributor::{Arg, Attribute, Cx, Edits, InformationCache, Plan, Position, Settings, Solver};
use crate::explain::{find_function, find_parameter};
use crate::ir::analysis::IntRange;
use crate::ir::{Align, Captures, Func, Inst, MemoryEffects, ModRef, Module};

/// What can be proved of a module. Each question solves only the facts that it needs, and keeps them for the next.
///
/// `false`, like any other worst answer, means "not proved". The module must be valid, and a key must be one of its
/// own: [`function`](Self::function) and [`param`](Self::param) check theirs.
///
/// ```
/// let module = surmise::parse("
///     define internal i32 @get(ptr %p) { %v = load i32, ptr %p  ret i32 %v }
///     define i32 @main() { %slot = alloca i32  store i32 7, ptr %slot  %v = call i32 @get(ptr %slot)  ret i32 %v }
/// ")?;
/// let mut facts = surmise::Facts::new(&module);
/// let get = facts.function("get")?;
/// let p = facts.param(get, 0)?;
/// assert!(facts.is_nonnull(p) && facts.is_nounwind(get));
/// assert_eq!(facts.access(p), surmise::ir::ModRef::READ);
/// # Ok::<(), surmise::Error>(())
/// ```
pub struct Facts<'m> {
    module: &'m Module,
    solver: Solver<'m>,
}

impl<'m> Facts<'m> {
    /// The facts of the whole module.
    pub fn new(module: &'m Module) -> Self {
        Self { module, solver: Solver::new(module) }
    }

    /// The facts that the bodies of these functions prove. Of any other, only what it states is used, and it is not
    /// edited. A pass does the same with [`Options::allow_functions`](crate::ipo::Options::allow_functions).
    pub fn of_slice(module: &'m Module, functions: impl IntoIterator<Item = Func>) -> Self {
        let cache = InformationCache::new(module).restricted_to(functions);
        Self { module, solver: Solver::with_cache(cache, Settings::default()) }
    }

    /// The function with this symbol, or with this demangled C++ or Rust name.
    pub fn function(&self, name: &str) -> Result<Func, Error> {
        Ok(find_function(self.module, name)?)
    }

    /// A parameter, by its place from 0, or by a name such as `"%p"`.
    pub fn param(&self, func: Func, which: impl ToString) -> Result<Arg, Error> {
        Ok(Arg { func, index: find_parameter(self.module, func, &which.to_string())? })
    }

    /// The fact of any attribute, [built in](crate::attributor::attributes) or your own.
    pub fn get<A: Attribute>(&mut self, at: impl Into<A::At>) -> A::Fact {
        self.solver.get::<A>(at.into())
    }

    /// The answer to a question in the terms that attributes use, such as the fact of a value at one point of a body.
    pub fn ask<T>(&mut self, question: impl FnMut(&Cx<'m>) -> T) -> T {
        self.solver.ask(question)
    }

    /// The changes that would write the attributes of `plan` into the module. [Apply](Edits::apply) them after the
    /// last question, and before any other change.
    pub fn edits(&mut self, plan: &Plan) -> Edits {
        self.solver.edits(plan)
    }

    /// Whether no exception leaves a function.
    pub fn is_nounwind(&mut self, func: Func) -> bool {
        self.get::<NoUnwind>(func)
    }

    /// Whether a function is never called while it runs.
    pub fn is_norecurse(&mut self, func: Func) -> bool {
        self.get::<NoRecurse>(func)
    }

    /// Whether each call of a function returns or unwinds.
    pub fn will_return(&mut self, func: Func) -> bool {
        self.get::<WillReturn>(func)
    }

    /// What a function may read and write.
    pub fn memory(&mut self, func: Func) -> MemoryEffects {
        self.get::<Memory>(func)
    }

    /// Whether a value is neither `undef` nor poison. The other claims about values say nothing of poison.
    pub fn is_noundef(&mut self, value: impl Into<Position>) -> bool {
        self.get::<NoUndef>(value)
    }

    /// Whether a pointer is never null.
    pub fn is_nonnull(&mut self, pointer: impl Into<Position>) -> bool {
        self.get::<NonNull>(pointer)
    }

    /// The least alignment of a pointer.
    pub fn align(&mut self, pointer: impl Into<Position>) -> Align {
        self.get::<Aligned>(pointer)
    }

    /// How many bytes can be read through a pointer where it is defined, unless it is null.
    pub fn dereferenceable_bytes(&mut self, pointer: impl Into<Position>) -> u64 {
        let pointee = self.get::<Dereferenceable>(pointer);
        if pointee.life <= Life::Now { pointee.extent.0 } else { 0 }
    }

    /// The numbers that an integer may be. Any other value has no range.
    pub fn range(&mut self, integer: impl Into<Position>) -> Option<IntRange> {
        let integer = integer.into();
        self.ask(|cx| Some(cx.get::<Range>(integer).to_range(IntRange::of_type(cx.module, integer.ty(cx))?)))
    }

    /// What a function may keep of a pointer parameter.
    pub fn captures(&mut self, param: Arg) -> Captures {
        self.get::<PointerUse>(param).captures
    }

    /// Whether a function may read and write through a pointer parameter.
    pub fn access(&mut self, param: Arg) -> ModRef {
        self.get::<PointerUse>(param).access
    }

    /// The calls in a function that may run, in source order. One after a `noreturn` call cannot.
    pub fn live_calls(&mut self, func: Func) -> Vec<Inst> {
        self.ask(|cx| cx.body(func).into_iter().flat_map(|code| code.live_calls()).map(|call| call.inst).collect())
    }

    /// The functions that may run before a call in `func` ends. Any other instruction, and a dead call, reach none.
    pub fn reach(&mut self, func: Func, call: Inst) -> Reach {
        self.ask(|cx| Reach::of(cx, func, call))
    }
}
