//! What a call may lead to.

use std::collections::{BTreeSet, HashSet};

use crate::attributor::Cx;
use crate::attributor::attributes::Referents;
use crate::attributor::cache::CalleeSet;
use crate::attributor::queries::Call;
use crate::ir::{Attr, Func, Inst, Slot, Type};

/// The functions that may run before a call ends.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reach {
    /// Those that a chain of live calls leads to, declarations included.
    pub called: BTreeSet<Func>,
    /// Whether it may run code that the module does not show, and that may call back: an unknown function pointer,
    /// inline assembly, a declaration without `nocallback`, or another body that the linker picks.
    pub runs_unknown_code: bool,
    /// The further definitions that unknown code may call, and all that those lead to.
    pub called_back: BTreeSet<Func>,
}

impl Reach {
    /// Whether a function that the module defines may run. Of a declaration, unknown code may run any.
    pub fn may_run(&self, func: Func) -> bool {
        self.called.contains(&func) || self.called_back.contains(&func)
    }

    pub(super) fn of(cx: &Cx<'_>, func: Func, inst: Inst) -> Self {
        let code = cx.body(func).filter(|code| code.body.has_inst(inst) && code.is_live(inst));
        let Some(call) = code.and_then(|code| code.call(inst)) else { return Self::default() };
        let mut walk = Walk::default();
        walk.add_call(&call);
        walk.finish(cx);
        let (called, runs_unknown_code) = (walk.found.clone(), walk.is_open);
        if runs_unknown_code {
            let is_brokered = |func| cx.symbols().sites(func).iter().any(|site| !site.is_direct());
            let defined = cx.module.bodies().map(|(func, _)| func);
            defined.filter(|&func| cx.has_unknown_uses(func) || is_brokered(func)).for_each(|func| walk.add(func));
            walk.finish(cx);
        }
        Self { called_back: &walk.found - &called, called, runs_unknown_code }
    }
}

#[derive(Default)]
struct Walk {
    found: BTreeSet<Func>,
    pending: Vec<Func>,
    is_open: bool,
    /// Many calls share one list or table of callees, which is spelled out once.
    lists: HashSet<CalleeSet>,
    tables: HashSet<(Referents, Type)>,
}

impl Walk {
    fn add(&mut self, func: Func) {
        if self.found.insert(func) {
            self.pending.push(func);
        }
    }

    fn add_call(&mut self, call: &Call<'_>) {
        let code = &call.code;
        self.is_open |= !call.has_harmless_bundles();
        if let Some(callee) = call.callee {
            if code.module[callee].body.is_none() && call.states(Slot::Function, Attr::NoCallback) {
                self.found.insert(callee);
            } else {
                // It may have been found already, by a call that promised not to call back.
                self.is_open |= code.module[callee].body.is_none();
                self.add(callee);
            }
        } else if let Some(list) = CalleeSet::of(code.body, call.inst) {
            if self.lists.insert(list) {
                for member in list.members(code.module) {
                    self.is_open |= member.is_none();
                    member.into_iter().for_each(|member| self.add(member));
                }
            }
        } else if let (referents, ty) = (call.referents(), code.ty(call.site.callee))
            && self.tables.insert((referents.clone(), ty))
        {
            let callees = referents.callees(code.module, ty, &mut { usize::MAX }).unwrap_or_default();
            self.is_open |= !callees.is_complete;
            callees.funcs.into_iter().for_each(|callee| self.add(callee));
        }
    }

    fn finish(&mut self, cx: &Cx<'_>) {
        while let Some(func) = self.pending.pop() {
            self.is_open |= !cx.is_exact(func) && !cx.states(func, Attr::NoCallback);
            cx.body(func).into_iter().flat_map(|code| code.live_calls()).for_each(|call| self.add_call(&call));
        }
    }
}
