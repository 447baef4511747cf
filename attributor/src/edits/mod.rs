//! Changes to the module, collected from settled facts and applied afterwards.

mod apply;
mod attrs;
mod retain;

pub use apply::Applied;
use attrs::AttrEdit;
use rustc_hash::FxHashSet;
use surmise_ir::{Attr, AttrValue, Attrs, Block, Constant, Func, Inst, Module, Pool, SecondaryMap, Slot, Value};

use crate::{Arg, InformationCache, Position};

/// A place that holds attributes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    /// The function that has the attributes, or whose call has them.
    pub func: Func,
    /// The call, for a call site's attributes.
    pub call: Option<Inst>,
    /// The function or call as a whole, its result or an argument.
    pub slot: Slot,
}

impl Target {
    /// The attributes that it has so far.
    pub fn attrs(self, module: &Module) -> &Attrs {
        let call = self.call.and_then(|call| module[self.func].body.as_ref()?[call].op.call());
        module.attrs(call.map_or(module[self.func].attrs, |call| call.attrs), self.slot)
    }
}

impl From<Func> for Target {
    fn from(func: Func) -> Self {
        Self { func, call: None, slot: Slot::Function }
    }
}

impl From<Arg> for Target {
    fn from(Arg { func, index }: Arg) -> Self {
        Self { func, call: None, slot: Slot::Param(index) }
    }
}

/// An instruction's position is the result of a call.
impl From<Position> for Target {
    fn from(position: Position) -> Self {
        match position {
            Position::Return(func) => Self { func, call: None, slot: Slot::Return },
            Position::Arg(arg) => arg.into(),
            Position::Inst(func, call) => Self { func, call: Some(call), slot: Slot::Return },
        }
    }
}

/// A change to a function's control flow.
#[derive(Clone, Copy, Debug)]
pub enum FlowEdit {
    /// This instruction and the rest of its block become `unreachable`.
    Cut(Inst),
    /// The first block always goes on to the second.
    Branch(Block, Block),
    /// This `invoke` becomes a `call`.
    NeverUnwinds(Inst),
    /// An `unreachable` follows the return of this call.
    NeverReturns(Inst),
    /// Blocks that the entry cannot reach go. Any other edit of the code implies this one.
    Prune,
}

#[derive(Clone, Debug, Default)]
struct FuncEdits {
    attrs: Vec<(Option<Inst>, Slot, AttrEdit)>,
    /// These come last, so that no deduction brings back what another edit made false.
    repairs: Vec<(Option<Inst>, Slot, AttrEdit)>,
    values: Vec<(Value, Value)>,
    flow: Vec<FlowEdit>,
    removed_insts: Vec<Inst>,
    is_removed: bool,
}

/// A list of changes. Those to one function's attributes take effect in the order that they were made.
#[derive(Debug)]
pub struct Edits {
    funcs: SecondaryMap<Func, FuncEdits>,
    /// Blocks that must outlive the edits, because a `blockaddress` names them.
    addressed_blocks: FxHashSet<(Func, Block)>,
}

impl Edits {
    /// An empty list, for the cache's module.
    pub fn new(cache: &InformationCache<'_>) -> Self {
        let funcs = SecondaryMap::with_capacity(cache.module.functions.len());
        Self { funcs, addressed_blocks: cache.symbols().addressed_blocks().clone() }
    }

    /// Adds the edits that another solver has found for the same module.
    pub fn append(&mut self, mut other: Self) {
        for (func, more) in other.funcs.iter_mut() {
            let own = &mut self.funcs[func];
            own.attrs.append(&mut more.attrs);
            own.repairs.append(&mut more.repairs);
            own.values.append(&mut more.values);
            own.flow.append(&mut more.flow);
            own.removed_insts.append(&mut more.removed_insts);
            own.is_removed |= more.is_removed;
        }
    }

    /// Adds an attribute that carries nothing.
    pub fn add_attr(&mut self, target: impl Into<Target>, attr: Attr) {
        self.edit_attrs(target.into(), AttrEdit::Add(attr));
    }

    /// Adds an attribute that carries nothing, if its fact holds.
    pub fn add_attr_if(&mut self, holds: bool, target: impl Into<Target>, attr: Attr) {
        if holds {
            self.add_attr(target, attr);
        }
    }

    /// Adds or replaces an attribute that carries something.
    pub fn set_attr(&mut self, target: impl Into<Target>, attr: Attr, value: AttrValue) {
        self.edit_attrs(target.into(), AttrEdit::Set(attr, value));
    }

    /// Adds or replaces an attribute that is a pair of strings.
    pub fn set_string(&mut self, pool: &Pool, target: impl Into<Target>, key: &str, value: impl AsRef<[u8]>) {
        self.edit_attrs(target.into(), AttrEdit::SetString(pool.symbol(key), pool.symbol(value)));
    }

    /// Removes an attribute, if it is present.
    pub fn remove_attr(&mut self, target: impl Into<Target>, attr: Attr) {
        self.edit_attrs(target.into(), AttrEdit::Remove(attr));
    }

    fn edit_attrs(&mut self, target: Target, edit: AttrEdit) {
        self.funcs[target.func].attrs.push((target.call, target.slot, edit));
    }

    /// Puts a constant in place of each use of an argument or instruction, and repairs the attributes that this
    /// makes false.
    ///
    /// A value has one rewriter: applying two different replacements of it panics.
    pub fn replace_value(&mut self, cache: &InformationCache<'_>, func: Func, value: Value, constant: Value) {
        self.funcs[func].values.push((value, constant));
        let module = cache.module;
        let points_nowhere = match module.as_constant(constant) {
            Some(&Constant::Null(ty)) => !cache.null_is_valid(func, ty),
            other => matches!(other, Some(Constant::Poison(_) | Constant::Undef(_))),
        };
        if let Value::Arg(index) = value
            && module.is_ptr_like(module.constant_type(constant))
            && !points_nowhere
        {
            // What went through the argument now goes straight to a global.
            let calls = cache.symbols().sites(func).iter().filter(|site| site.is_direct());
            for (holder, call) in [(func, None)].into_iter().chain(calls.map(|site| (site.caller, Some(site.inst)))) {
                let repairs = &mut self.funcs[holder].repairs;
                repairs.push((call, Slot::Function, AttrEdit::SpreadArgMemory));
                repairs.extend(
                    [Attr::Initializes, Attr::NoAlias].map(|attr| (call, Slot::Param(index), AttrEdit::Remove(attr))),
                );
            }
        }
    }

    /// Takes out an instruction, and puts in place of its uses a value that dominates them, or its replacement.
    pub fn forward(&mut self, func: Func, inst: Inst, value: Value) {
        self.funcs[func].values.push((inst.into(), value));
        self.remove_inst(func, inst);
    }

    /// Takes out an instruction that is no terminator. Uses that are not replaced become poison.
    pub fn remove_inst(&mut self, func: Func, inst: Inst) {
        self.funcs[func].removed_insts.push(inst);
    }

    /// Changes a function's control flow.
    pub fn edit_flow(&mut self, func: Func, edit: FlowEdit) {
        self.funcs[func].flow.push(edit);
    }

    /// Takes out a function whose uses all go with other edits.
    pub fn remove_func(&mut self, func: Func) {
        self.funcs[func].is_removed = true;
    }

    /// Whether a function is to be taken out.
    pub fn removes(&self, func: Func) -> bool {
        self.funcs[func].is_removed
    }

    /// The values of a function that are to be replaced, each with its replacement.
    pub fn replacements(&self, func: Func) -> &[(Value, Value)] {
        &self.funcs[func].values
    }

    /// The changes that a function's control flow is to get.
    pub fn flow_edits(&self, func: Func) -> &[FlowEdit] {
        &self.funcs[func].flow
    }
}
