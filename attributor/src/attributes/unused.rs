//! A parameter, a result or an instruction's value that has no bearing on what the program does.
//!
//! The fact describes the module once each unused operand is gone or poison, and each [`Removable`] instruction
//! whose result is unused has gone. A cycle of uses justifies itself.

use surmise_ir::analysis::Use;
use surmise_ir::{Attr, AttrList, Body, Func, Module, Op, Slot, Type, Value};

use super::{Removable, Rewritable};
use crate::cache::Site;
use crate::{Arg, Attribute, Cx, InformationCache, Position, Stage};

/// How many instructions in a row, each with one use, are looked through before one gets a node.
const MAX_STEPS: usize = 8;
/// How many uses are looked at for one that is needed at sight.
const MAX_GLANCES: usize = 4;

/// Holds when each use is an unused parameter, an unused result, or a removable instruction that is unused itself.
#[doc(alias = "AAIsDead")]
pub struct Unused;

impl Attribute for Unused {
    const NAME: &'static str = "unused";
    const STAGE: Stage = Stage::Summaries;
    type At = Position;
    type Fact = bool;

    fn applies(cache: &InformationCache<'_>, at: Position) -> bool {
        let (module, func) = (cache.module, at.func());
        let Some((body, index)) = cache.indexed(func).filter(|_| cache.may_edit(func)) else { return false };
        let is_needed_at_sight = |at: &Use| matches!(body[at.inst].op, Op::CondBr | Op::Switch);
        let is_open = match at {
            Position::Return(_) => module[func].header.linkage.is_local() && at.ty(cache) != Type::VOID,
            Position::Arg(_) => cache.is_exact(func) && module[func].prologue.is_none(),
            Position::Inst(..) => true,
        };
        let uses = at.value().map_or(&[][..], |value| index.uses.of(value));
        is_open && !uses.iter().take(MAX_GLANCES).any(is_needed_at_sight)
    }

    fn update(cx: &Cx<'_>, at: Position) -> bool {
        let (module, func) = (cx.module, at.func());
        let Some(value) = at.value() else {
            let is_ignored = |site: &Site| cx.get::<Self>(Position::Inst(site.caller, site.inst));
            return !cx.has_unknown_uses(func)
                && !cx.states(func, Attr::AllocKind)
                && cx.symbols().sites(func).iter().all(is_ignored)
                && cx.get::<Rewritable>(func);
        };
        let (body, index) = cx.indexed(func).expect("the attribute applies only to definitions");
        index.uses.of(value).iter().all(|&at| is_use_dead(cx, (func, body), at))
            && match at {
                Position::Arg(arg) => may_go(cx, arg, module[func].attrs),
                _ => true,
            }
    }
}

impl Unused {
    /// Whether the direct call with these attributes may pass poison for the parameter, or else leave it out.
    pub fn is_operand(cx: &Cx<'_>, param: Arg, call_attrs: AttrList) -> bool {
        cx.get::<Self>(param.into()) && may_go(cx, param, call_attrs)
    }
}

fn is_use_dead(cx: &Cx<'_>, (func, body): (Func, &Body), mut at: Use) -> bool {
    let (module, (_, index)) = (cx.module, cx.indexed(func).expect("a use stands in a body"));
    for _ in 0..MAX_STEPS {
        match index.uses.of(at.inst.into()) {
            &[only] if Removable::is_pure(body, at.inst) && !matches!(body[at.inst].op, Op::Phi) => at = only,
            _ => break,
        }
    }
    let is_result_unused =
        || index.uses.of(Value::Inst(at.inst)).is_empty() || cx.get::<Unused>(Position::Inst(func, at.inst));
    let goes_to_unused_param = || {
        body.call_site(module, at.inst).is_some_and(|site| {
            let callee = site.callee.as_func().and_then(|callee| cx.resolve(&site, callee.into()));
            let has_param = |&callee: &Func| (at.index as usize) < module.signature_of(callee).params.len();
            let param = callee.filter(has_param).map(|func| Arg { func, index: at.index });
            param.is_some_and(|param| Unused::is_operand(cx, param, site.call.attrs))
        })
    };
    match body[at.inst].op {
        Op::Ret => cx.get::<Unused>(Position::Return(func)),
        Op::Call(_) | Op::Invoke(_) if goes_to_unused_param() => true,
        _ => Removable::holds_of(cx, (func, body), at.inst) && is_result_unused(),
    }
}

/// Whether nothing in a list of attributes gives the operand a meaning beyond its uses in the body.
fn may_go(cx: &Cx<'_>, arg: Arg, list: AttrList) -> bool {
    use Attr::*;
    let has_any = |attrs: &[Attr]| attrs.iter().any(|&attr| cx.module.attrs(list, Slot::Param(arg.index)).has(attr));
    !has_any(&[InAlloca, Preallocated, SwiftError, SwiftAsync, AllocAlign, AllocPtr])
        && !gives_size(cx.module, list, arg.index)
        // These may be left out, but are never poison.
        && (!has_any(&[ByVal, ByRef, SRet]) || cx.get::<Rewritable>(arg.func))
}

fn gives_size(module: &Module, list: AttrList, index: u32) -> bool {
    let packed = module.attrs(list, Slot::Function).int(Attr::AllocSize);
    packed.is_some_and(|packed| [(packed >> 32) as u32, packed as u32].contains(&index))
}
