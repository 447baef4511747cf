//! Who uses each global.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;
use surmise_ir::analysis::fold::base_and_offset;
use surmise_ir::analysis::{Lists, Use};
use surmise_ir::metadata::{Md, MdKind, MdOperand};
use surmise_ir::{Block, Body, CallSite, Constant, EntityRef, Func, Global, Inst, Module, Op, Value, Var};

use super::InformationCache;
use super::body::Mention;

/// A call that runs a function, itself or through a broker that has `!callback`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    /// The function that the call stands in.
    pub caller: Func,
    /// The call.
    pub inst: Inst,
    /// How the broker maps its operands to the parameters.
    callback: Option<Md>,
}

impl Site {
    /// Whether the call names the function as its callee. A broker may run it at any time, in any thread.
    pub fn is_direct(self) -> bool {
        self.callback.is_none()
    }

    /// The function that a call of a broker runs, if the broker has just one callback and that is known.
    pub fn only_callback(
        cache: &InformationCache<'_>,
        caller: Func,
        inst: Inst,
        call: &CallSite<'_>,
    ) -> Option<(Func, Self)> {
        let module = cache.module;
        let callbacks = module[cache.resolve(call, call.callee)?].header.attachments.get(MdKind::CALLBACK)?;
        let &[only] = module.metadata.tuple(callbacks)? else { return None };
        let operand = module.as_unsigned(module.metadata.tuple(only.as_node()?)?.first()?.as_value()?)?;
        let callee = call.args.get(usize::try_from(operand).ok()?)?.as_func()?;
        Some((callee, Self { caller, inst, callback: only.as_node() }))
    }

    /// Which of the call's arguments a parameter gets, unless a broker makes the value up.
    pub fn arg_index(self, module: &Module, call: &CallSite<'_>, param: u32) -> Option<u32> {
        let Some(callback) = self.callback else { return Some(param) };
        let [_, listed @ .., forwards_rest] = module.metadata.tuple(callback)? else { return None };
        let number = |operand: &MdOperand| module.as_signed(operand.as_value()?);
        let index = match listed.get(param as usize) {
            Some(listed) => usize::try_from(number(listed)?).ok()?,
            None if number(forwards_rest)? != 0 => {
                module.signature(call.call.ty).params.len() + param as usize - listed.len()
            }
            None => return None,
        };
        (index < call.args.len()).then_some(index as u32)
    }
}

/// An operand that points into a variable.
#[derive(Clone, Copy, Debug)]
pub struct VarUse {
    /// The function that it stands in.
    pub func: Func,
    /// The operand.
    pub at: Use,
    /// Its distance from the variable's start.
    pub offset: i64,
}

/// The uses of functions and variables, dead code included. A mention in metadata is no use.
pub struct Symbols {
    sites: Lists<Site>,
    var_uses: Lists<VarUse>,
    escapes: Escapes,
}

#[derive(Default)]
struct Escapes {
    funcs: FixedBitSet,
    vars: FixedBitSet,
    blocks: FxHashSet<(Func, Block)>,
    funcs_with_blocks: FixedBitSet,
    constants: FixedBitSet,
}

impl Symbols {
    /// The calls in this module that are known to run `func`.
    #[inline]
    pub fn sites(&self, func: Func) -> &[Site] {
        self.sites.get(func.index())
    }

    /// The operands in this module that point into `var`.
    pub fn var_uses(&self, var: Var) -> &[VarUse] {
        self.var_uses.get(var.index())
    }

    /// Whether a global may have uses that are not listed, here or in another module.
    #[inline]
    pub fn escapes(&self, global: impl Into<Global>) -> bool {
        match global.into() {
            Global::Func(func) => self.escapes.funcs.contains(func.index()),
            Global::Var(var) => self.escapes.vars.contains(var.index()),
            Global::Alias(_) => true,
        }
    }

    /// The blocks that a `blockaddress` names.
    pub fn addressed_blocks(&self) -> &FxHashSet<(Func, Block)> {
        &self.escapes.blocks
    }

    /// Whether a `blockaddress` names any block of `func`.
    pub fn has_addressed_blocks(&self, func: Func) -> bool {
        self.escapes.funcs_with_blocks.contains(func.index())
    }
}

impl Symbols {
    pub(super) fn new(cache: &InformationCache<'_>) -> Self {
        let module = cache.module;
        let (mut sites, mut var_uses, mut escapes) = (Vec::new(), Vec::new(), Escapes::default());
        for global in module.globals() {
            if !module[global].linkage.is_local() || module.is_found_by_section(global) {
                escapes.add(module, global.into());
            }
            module.held_by(global).for_each(|constant| escapes.add(module, constant));
        }
        let mut has_open_bundles = false;
        for (func, (body, index)) in module.funcs().filter_map(|func| Some((func, cache.indexed(func)?))) {
            let mut bundled = index.bundled.iter().filter_map(|&inst| body.call_site(module, inst));
            has_open_bundles |= bundled.any(|site| !cache.bundle_access(&site).is_empty());
            for &Mention { at, operand, called_as } in &index.mentions {
                if let Some(callee) = operand.as_func()
                    && let Some(callback) = match called_as {
                        Some(manner) => cache.resolve_as(manner, operand).map(|_| None),
                        None => callback_at(cache, body, at).map(Some),
                    }
                {
                    sites.push((callee.index(), Site { caller: func, inst: at.inst, callback }));
                } else if let Some((Global::Var(var), offset)) = base_and_offset(module, operand) {
                    var_uses.push((var.index(), VarUse { func, at, offset }));
                } else {
                    escapes.add(module, operand);
                }
            }
        }
        // An operand bundle may touch any memory, without naming it.
        escapes.vars.extend(module.vars().filter(|_| has_open_bundles).map(Var::index));
        Self {
            sites: Lists::group(module.functions.len(), || sites.iter().copied()),
            var_uses: Lists::group(module.variables.len(), || var_uses.iter().copied()),
            escapes,
        }
    }
}

/// The `!callback` which says that all a call does with an operand is to call it.
fn callback_at(cache: &InformationCache<'_>, body: &Body, at: Use) -> Option<Md> {
    let module = cache.module;
    let call = body.call_site(module, at.inst).filter(|_| !matches!(body[at.inst].op, Op::CallBr(_)))?;
    let callee = cache.resolve(&call, call.callee)?;
    let callbacks = module.metadata.tuple(module[callee].header.attachments.get(MdKind::CALLBACK)?)?;
    let names_operand = |&callback: &Md| {
        let first = module.metadata.tuple(callback).and_then(|fields| fields.first()?.as_value());
        first.and_then(|first| module.as_unsigned(first)) == Some(at.index.into())
    };
    callbacks.iter().filter_map(|callback| callback.as_node()).find(names_operand)
}

impl Escapes {
    /// Marks every global within a constant.
    fn add(&mut self, module: &Module, constant: Value) {
        let (mut pending, mut next) = (Vec::new(), Some(constant));
        while let Some(value) = next {
            match value {
                Value::Global(Global::Func(func)) => self.funcs.grow_and_insert(func.index()),
                Value::Global(Global::Var(var)) => self.vars.grow_and_insert(var.index()),
                Value::Const(id) if !self.constants.contains(id.index()) => {
                    self.constants.grow_and_insert(id.index());
                    if let Constant::BlockAddress(_, func, block) = module[id] {
                        self.blocks.insert((func, block));
                        self.funcs_with_blocks.grow_and_insert(func.index());
                    } else {
                        pending.extend(module[id].parts());
                    }
                }
                _ => {}
            }
            next = pending.pop();
        }
    }
}
