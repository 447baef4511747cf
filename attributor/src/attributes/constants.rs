//! Constants that cross a function's boundary. [`Flow`](super::Flow) reads them, and makes the replacements.

use surmise_ir::{Attr, Constant, Func, Module, Slot, Value};

use crate::lattice::{Lattice, Potential};
use crate::queries::{Passed, is_passed_in_memory};
use crate::{Arg, Attribute, Cx, InformationCache, Stage};

/// What all live calls pass to a parameter.
#[doc(alias = "AAValueSimplify")]
pub struct ArgValue;

impl Attribute for ArgValue {
    const NAME: &'static str = "arg-value";
    const STAGE: Stage = Stage::Core;
    type At = Arg;
    type Fact = Potential;

    fn applies(cache: &InformationCache<'_>, arg: Arg) -> bool {
        let attrs = cache.module.func_attrs(arg.func, Slot::Param(arg.index));
        cache.module[arg.func].header.linkage.is_local() && !is_passed_in_memory(attrs) && !attrs.has(Attr::SwiftError)
    }

    fn update(cx: &Cx<'_>, arg: Arg) -> Potential {
        cx.meet_passed(arg, |passed| match passed.site.is_direct() || may_bypass_broker(&passed) {
            true => portable(cx.module, passed.call.code.potential(passed.call.inst, passed.value)),
            false => Potential::Unknown,
        })
    }
}

/// Whether a callback may name a pointer's target itself. The broker must promise nothing about the way to that.
fn may_bypass_broker(&Passed { call, index, value, .. }: &Passed<'_>) -> bool {
    let module = call.code.module;
    !module.is_ptr_like(call.code.ty(value))
        || call.callee.is_some_and(|broker| module[broker].body.is_none())
            && !call.states(Slot::Function, Attr::Memory)
            && ![Attr::NoAlias, Attr::Initializes].iter().any(|&attr| call.states(Slot::Param(index), attr))
}

/// What all live `ret`s of a function return.
#[doc(alias = "AAPotentialValues")]
pub struct ReturnValue;

impl Attribute for ReturnValue {
    const NAME: &'static str = "return-value";
    const STAGE: Stage = Stage::Core;
    type At = Func;
    type Fact = Potential;

    fn update(cx: &Cx<'_>, func: Func) -> Potential {
        let Some(code) = cx.exact_body(func) else { return Potential::Unknown };
        Potential::meet_all(code.live_results().map(|(ret, value)| portable(cx.module, code.potential(ret, value))))
    }
}

/// What a value is to other functions, which may run in other threads.
pub(crate) fn portable(module: &Module, potential: Potential) -> Potential {
    const MAX_PARTS: u32 = 64;
    match potential {
        Potential::Constant(constant) if !is_portable(module, constant, &mut { MAX_PARTS }) => Potential::Unknown,
        _ => potential,
    }
}

fn is_portable(module: &Module, constant: Value, budget: &mut u32) -> bool {
    let Some(rest) = budget.checked_sub(1) else { return false };
    *budget = rest;
    match (constant, module.as_constant(constant)) {
        (Value::Global(global), _) => module[global].thread_local.is_none(),
        (_, Some(Constant::BlockAddress(..)) | None) => false,
        (_, Some(constant)) => constant.parts().all(|part| is_portable(module, part, budget)),
    }
}
