//! `noalias` on a parameter: while the call runs, it is the only route to its object.

use std::ops::ControlFlow;

use rustc_hash::FxHashMap;
use surmise_ir::analysis::Cycles;
use surmise_ir::analysis::fold::base_and_offset;
use surmise_ir::{Attr, Capture, Constant, Global, Inst, ModRef, Op, Slot, Value};

use super::{NoAliasReturn, PointerUse};
use crate::queries::{Code, Offset, Passed};
use crate::{Arg, Attribute, Cx, Edits, InformationCache, Position, Stage, Summary};

/// Holds when each caller passes a pointer into an object of its own, of which no copy has been kept, and passes
/// no second pointer into it unless both are only read through. A pointer into a constant, or one that is not
/// accessed at all, meets no write.
#[doc(alias = "AANoAlias")]
pub struct NoAliasArg;

impl Attribute for NoAliasArg {
    const NAME: &'static str = "noalias-arg";
    const FAMILY: &'static str = "noalias";
    const STAGE: Stage = Stage::Values;
    type At = Arg;
    type Fact = bool;

    fn known(cache: &InformationCache<'_>, arg: Arg) -> bool {
        let attrs = cache.module.func_attrs(arg.func, Slot::Param(arg.index));
        attrs.has(Attr::NoAlias) || attrs.has(Attr::ByVal)
    }

    fn applies(cache: &InformationCache<'_>, arg: Arg) -> bool {
        !cache.symbols().escapes(arg.func) && cache.module.is_ptr(Position::Arg(arg).ty(cache))
    }

    fn update(cx: &Cx<'_>, arg: Arg) -> bool {
        if cx.is_exact(arg.func) && cx.get::<PointerUse>(arg).access.is_empty() {
            return true;
        }
        // Objects are looked at only once all callers have one, since that takes a walk.
        cx.meet_passed(arg, |passed| own_object(&passed).is_some())
            && cx.meet_passed(arg, |passed| {
                let object = own_object(&passed).flatten();
                object
                    .is_none_or(|object| cx.summary::<Routes>(object).is_only_one(&passed.call.code, passed.call.inst))
            })
    }

    fn manifest(cx: &Cx<'_>, edits: &mut Edits, arg: Arg, &holds: &bool) {
        edits.add_attr_if(holds && cx.is_exact(arg.func), arg, Attr::NoAlias);
    }

    fn is_about(cache: &InformationCache<'_>, arg: Arg) -> bool {
        cache.module.is_ptr(Position::Arg(arg).ty(cache))
    }
}

/// `Some` if the pointer leads nowhere or to a constant, or into the given object, which only its caller has a pointer to at first.
fn own_object(passed: &Passed<'_>) -> Option<Option<Position>> {
    let code = &passed.call.code;
    let (base, _) = Offset::strip(code.module, code.body, passed.value);
    let is_fresh = |inst: Inst| match code.call(inst) {
        Some(call) => call.attrs(Slot::Return).has(Attr::NoAlias) || call.callee_fact::<NoAliasReturn>(),
        None => matches!(code.body[inst].op, Op::Alloca { .. }),
    };
    let callee_allows_null =
        || !passed.site.is_direct() || passed.call.states(Slot::Function, Attr::NullPointerIsValid);
    let is_constant = |base: Value| {
        let global = base.is_constant().then(|| base_and_offset(code.module, base)).flatten();
        matches!(global, Some((Global::Var(var), _)) if code.module[var].constant)
    };
    match (base, code.module.as_constant(passed.value)) {
        (_, Some(Constant::Undef(_) | Constant::Poison(_))) => Some(None),
        (_, Some(Constant::Null(_))) if !code.null_is_valid(passed.value) && !callee_allows_null() => Some(None),
        _ if is_constant(base) => Some(None),
        // A broker may run the function beside its caller, or beside itself.
        _ if !passed.site.is_direct() || !code.cx.may_edit(code.func) => None,
        (Value::Inst(inst), _) if is_fresh(inst) => Some(Some(Position::Inst(code.func, inst))),
        (Value::Arg(index), _) => {
            let arg = Arg { func: code.func, index };
            code.cx.get::<NoAliasArg>(arg).then_some(Some(arg.into()))
        }
        _ => None,
    }
}

/// The ways in which a function hands out an object.
struct Routes {
    /// When a copy is first kept.
    first_kept: Option<Moment>,
    /// For each call: how many of its operands lead to the object, and what is done through them.
    calls: FxHashMap<Inst, (u32, ModRef)>,
}

impl Routes {
    fn is_only_one(&self, code: &Code<'_>, call: Inst) -> bool {
        let (count, access) = self.calls.get(&call).copied().unwrap_or((0, ModRef::empty()));
        let is_before = |first_kept| {
            let now = Moment::of(code, call);
            now < first_kept || now == first_kept && !now.repeats
        };
        (count <= 1 || !access.contains(ModRef::WRITE)) && self.first_kept.is_none_or(is_before)
    }
}

impl Summary for Routes {
    const NAME: &'static str = "routes";
    const STAGE: Stage = Stage::Values;
    type At = Position;
    type Value = Self;

    fn compute(cx: &Cx<'_>, object: Position) -> Self {
        let code = cx.body(object.func()).expect("an object has a body");
        let mut routes = Self { first_kept: None, calls: FxHashMap::default() };
        code.for_each_usage(object.value(), |inst, usage| {
            let Some(inst) = inst else { return ControlFlow::Continue(()) };
            let is_kept = usage.captures.other.intersects(Capture::PROVENANCE);
            if is_kept {
                routes.first_kept = routes.first_kept.into_iter().chain([Moment::of(&code, inst)]).min();
            }
            if code.body[inst].op.call().is_some() && (is_kept || !usage.access.is_empty()) {
                let (count, access) = routes.calls.entry(inst).or_insert((0, ModRef::empty()));
                (*count, *access) = (*count + 1, *access | usage.access);
            }
            ControlFlow::Continue(())
        });
        routes
    }
}

/// A time in one run of a function. Nothing can run after what has a later moment, nor after its own unless it repeats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Moment {
    block: u32,
    inst: u32,
    repeats: bool,
}

impl Moment {
    fn of(code: &Code<'_>, inst: Inst) -> Self {
        let (block, place) = (code.body.block_of(inst), |block| code.index.cfg.rpo_index(block).unwrap_or(0));
        match code.cx.body_entry::<Cycles>(code.func).and_then(|cycles| cycles.component(block)) {
            _ if code.has_hidden_edges() => Self { block: 0, inst: 0, repeats: true },
            Some(first) => Self { block: place(first), inst: 0, repeats: true },
            None => Self { block: place(block), inst: code.index.order(inst), repeats: false },
        }
    }
}
