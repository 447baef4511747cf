//! `noalias` on a result: the function returns null, or memory that nothing else points to, as `malloc` does.

use rustc_hash::FxHashSet;
use surmise_ir::{Attr, Capture, CastOp, Constant, Flags, Func, Op, Slot, Value};

use crate::{Attribute, Cx, Edits, InformationCache, Position, Stage, Subject};

/// Holds when each result comes from a call that returns `noalias`, and no copy of it is kept.
#[doc(alias = "AANoAliasReturned")]
pub struct NoAliasReturn;

impl Attribute for NoAliasReturn {
    const NAME: &'static str = "noalias-return";
    const FAMILY: &'static str = "noalias";
    const STAGE: Stage = Stage::Effects;
    type At = Func;
    type Fact = bool;

    fn known(cache: &InformationCache<'_>, func: Func) -> bool {
        cache.module.func_attrs(func, Slot::Return).has(Attr::NoAlias)
    }

    fn applies(cache: &InformationCache<'_>, func: Func) -> bool {
        cache.is_exact(func) && cache.module.is_ptr(cache.module.signature_of(func).ret)
    }

    fn update(cx: &Cx<'_>, func: Func) -> bool {
        let code = cx.body(func).expect("the attribute applies only to definitions");
        let mut pending: Vec<Value> = code.live_results().map(|(_, value)| value).collect();
        let (mut allocations, mut seen) = (Vec::new(), FxHashSet::default());
        while let Some(value) = pending.pop() {
            let inst = match (value, cx.module.as_constant(value)) {
                (Value::Inst(inst), _) => inst,
                (_, Some(Constant::Undef(_) | Constant::Poison(_))) => continue,
                (_, Some(Constant::Null(_))) if !code.null_is_valid(value) => continue,
                _ => return false,
            };
            let operands = code.body.operands(inst);
            match (code.body[inst].op, code.call(inst)) {
                _ if !seen.insert(inst) => {}
                (Op::Phi, _) => pending.extend(code.live_incoming(inst).map(|(value, _)| value)),
                (Op::Select, _) => pending.extend(&operands[1..]),
                // Any other offset may turn null into the address of another object.
                (Op::Gep(_), _) if !code.body[inst].flags.contains(Flags::INBOUNDS) => return false,
                (Op::Gep(_) | Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast), _) => pending.push(operands[0]),
                (_, Some(call)) if call.attrs(Slot::Return).has(Attr::NoAlias) || call.callee_fact::<Self>() => {
                    allocations.push(value)
                }
                _ => return false,
            }
        }
        // To have looked at the address gives no way to the memory.
        !code.usage(allocations).captures.other.intersects(Capture::PROVENANCE)
    }

    fn manifest(_: &Cx<'_>, edits: &mut Edits, func: Func, &holds: &bool) {
        edits.add_attr_if(holds, Position::Return(func), Attr::NoAlias);
    }

    fn is_about(cache: &InformationCache<'_>, func: Func) -> bool {
        cache.module.is_ptr(cache.module.signature_of(func).ret)
    }

    fn subject(_: &InformationCache<'_>, func: Func) -> Subject {
        Subject::Value(Position::Return(func))
    }
}
