//! Instructions that need not run unless their results are used.

use surmise_ir::{
    Attr, Attrs, Body, Bundles, Constant, Flags, Func, Inst, Intrinsic, ModRef, Op, Ordering, Slot, Tail, Type, Value,
};

use super::{Memory, NoSync, NoUnwind, WillReturn};
use crate::cache::UnreadWrites;
use crate::queries::is_volatile_intrinsic;
use crate::{Attribute, Cx, InformationCache, Stage};

/// How many `getelementptr`s are looked through for the object that a pointer points into.
const MAX_STEPS: usize = 8;

/// A call of the function returns, and leaves no trace but its result.
#[doc(alias = "AAIsDead")]
pub struct Removable;

impl Attribute for Removable {
    const NAME: &'static str = "removable";
    const STAGE: Stage = Stage::Summaries;
    type At = Func;
    type Fact = bool;

    fn known(cache: &InformationCache<'_>, func: Func) -> bool {
        states_no_effect(&[cache.attrs_of(func)])
    }

    fn applies(cache: &InformationCache<'_>, func: Func) -> bool {
        cache.is_exact(func)
    }

    fn update(cx: &Cx<'_>, func: Func) -> bool {
        // Most functions fail at sight, and then none of their other facts has to be solved.
        let (body, index) = cx.indexed(func).expect("an exact function has a body");
        let may_be_own = |&pointer: &Value| may_point_into_frame(cx, body, pointer);
        let is_hopeful_store = |&inst| !matches!(body[inst].op, Op::Store(_)) || may_be_own(&body.operands(inst)[1]);
        let is_hopeful_call = |&inst| {
            let site = body.call_site(cx.module, inst).expect("the instruction is a call");
            cx.resolve(&site, site.callee).is_some_and(|callee| cx.get::<Self>(callee))
                || site.args.iter().any(may_be_own)
                || !cx.module.attrs(site.call.attrs, Slot::Function).memory().anywhere().contains(ModRef::WRITE)
        };
        index.accesses.iter().all(is_hopeful_store)
            && index.calls.iter().all(is_hopeful_call)
            && !cx.get::<Memory>(func).anywhere().contains(ModRef::WRITE)
            && cx.get::<WillReturn>(func)
            && cx.get::<NoUnwind>(func)
            && (!cx.states(func, Attr::Convergent) || cx.get::<NoSync>(func))
    }
}

fn states_no_effect(sets: &[&Attrs]) -> bool {
    let has = |attr| sets.iter().any(|attrs| attrs.has(attr));
    has(Attr::WillReturn)
        && has(Attr::NoUnwind)
        && sets.iter().any(|attrs| !attrs.memory().anywhere().contains(ModRef::WRITE))
        && (!has(Attr::Convergent) || has(Attr::NoSync))
}

fn may_point_into_frame(cache: &InformationCache<'_>, body: &Body, mut pointer: Value) -> bool {
    for _ in 0..MAX_STEPS {
        let Value::Inst(inst) = pointer else { return false };
        match body[inst].op {
            Op::Gep(_) => pointer = body.operands(inst)[0],
            Op::Alloca { .. } => return true,
            Op::Phi | Op::Select | Op::Cast(_) => break,
            _ => return false,
        }
    }
    let starts_with_slot =
        body.first_inst(body.entry()).is_some_and(|first| matches!(body[first].op, Op::Alloca { .. }));
    starts_with_slot && cache.module.is_ptr(cache.module.type_of(body, pointer))
}

impl Removable {
    /// Whether an instruction does nothing but give its result, whatever is known of memory and of callees.
    #[inline]
    pub fn is_pure(body: &Body, inst: Inst) -> bool {
        match body[inst].op {
            Op::Load(access) => {
                access.ordering <= Some(Ordering::Unordered) && !body[inst].flags.contains(Flags::VOLATILE)
            }
            Op::FNeg | Op::Binary(_) | Op::Cast(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Gep(_) | Op::Alloca { .. } => true,
            Op::Phi | Op::Select | Op::Freeze | Op::ExtractValue(_) | Op::InsertValue(_) => true,
            Op::ExtractElement | Op::InsertElement | Op::ShuffleVector => true,
            _ => false,
        }
    }

    /// Whether an instruction may go if nothing uses its result. An `invoke` first has to become a `call`.
    pub fn holds_of(cx: &Cx<'_>, (func, body): (Func, &Body), inst: Inst) -> bool {
        match body[inst].op {
            Op::Store(_) => cx.entry::<UnreadWrites>().contains(func, inst),
            Op::Call(_) => is_idle_call(cx, body, inst) || cx.entry::<UnreadWrites>().contains(func, inst),
            _ => Self::is_pure(body, inst),
        }
    }
}

fn is_idle_call(cx: &Cx<'_>, body: &Body, inst: Inst) -> bool {
    let (module, site) = (cx.module, body.call_site(cx.module, inst).expect("the instruction is a call"));
    if site.call.bundles != Bundles::NONE || site.call.tail == Some(Tail::Must) || body[inst].ty == Type::TOKEN {
        return false;
    }
    let own = module.attrs(site.call.attrs, Slot::Function);
    let Some(callee) = cx.resolve(&site, site.callee) else {
        let is_volatile = matches!(module.as_constant(site.callee), Some(Constant::Asm(asm)) if asm.side_effect);
        return states_no_effect(&[own]) && !is_volatile;
    };
    match (cx.intrinsic(callee), site.args) {
        (Some(Intrinsic::Assume), args) => args == [Value::TRUE],
        (Some(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd), &[slot]) => slot.is_constant(),
        (Some(intrinsic), args) if is_volatile_intrinsic(intrinsic, args) => false,
        _ => cx.get::<Removable>(callee) || states_no_effect(&[own, cx.attrs_of(callee)]),
    }
}
