//! Facts about values, written to the calls at which they beat the callee's.

use surmise_ir::{Body, Func, Inst, Slot, Tail, Type, Value};

use super::{Call, ValueAttribute};
use crate::cache::BodyIndex;
use crate::lattice::Lattice;
use crate::{Arg, Cx, Edits, Plan, Position, Target};

impl Plan {
    /// Adds an attribute for results and parameters, and for the operands and results of calls.
    #[must_use]
    pub fn with_call_sites<V: ValueAttribute>(self) -> Self {
        self.with::<V>().with_step(V::NAME, manifest_calls::<V>)
    }
}

fn manifest_calls<V: ValueAttribute>(cx: &Cx<'_>, edits: &mut Edits, func: Func) {
    let Some(code) = cx.body(func) else { return };
    for &inst in &code.index.calls {
        let fits = |value: Value| matches!(value, Value::Inst(_) | Value::Arg(_)) && V::fits(cx.module, code.ty(value));
        // A constant speaks for itself, and intrinsics and assembly are no boundary that facts stop at.
        let is_boundary = |call: &Call<'_>| call.intrinsic().is_none() && !matches!(call.site.callee, Value::Const(_));
        if !code.body.operands(inst).iter().any(|&operand| fits(operand)) || !code.is_live(inst) {
            continue;
        }
        let Some(call) = code.call(inst).filter(is_boundary) else { continue };
        let mut write = |slot, ty: Type, of_callee: V::Fact| {
            let target = Target { func, call: Some(inst), slot };
            let stated = V::stated(cx, func, ty, call.attrs(slot)).join(&of_callee);
            let fact = stated.clone().or_prove(|| cx.fact_at::<V>(target));
            if fact != stated {
                V::write(cx, edits, target, ty, &fact);
            }
        };
        for (index, &value) in (0..).zip(call.site.args).filter(|&(index, &value)| fits(value) && !call.copies(index)) {
            let has_param = |&callee: &Func| (index as usize) < cx.module.signature_of(callee).params.len();
            let of_callee = call
                .callee
                .filter(has_param)
                .map_or_else(Lattice::worst, |func| cx.get::<V>(Arg { func, index }.into()));
            write(Slot::Param(index), code.ty(value), of_callee);
        }
        if fits(inst.into()) && call.returned_arg().is_some() && call.site.call.tail != Some(Tail::Must) {
            write(Slot::Return, code.body[inst].ty, call.result_fact::<V>());
        }
    }
}

impl Cx<'_> {
    /// Whether this is a result that a `musttail` call gives or hands on. If an attribute leaves it one value, LLVM
    /// folds it and then fails to compile the call.
    pub fn is_tail_call_result(&self, Target { func, call, slot }: Target) -> bool {
        let is_tail_call = |caller, inst: Inst| {
            let call = self.indexed(caller).and_then(|(body, _)| body[inst].op.call());
            call.is_some_and(|call| call.tail == Some(Tail::Must))
        };
        let makes_one = |(body, index): (&Body, &BodyIndex)| {
            index.returns.iter().filter_map(|&ret| body.prev_inst(ret)).any(|last| is_tail_call(func, last))
        };
        (call, slot) == (None, Slot::Return)
            && (self.indexed(func).is_some_and(makes_one)
                || self.symbols().sites(func).iter().any(|site| is_tail_call(site.caller, site.inst)))
    }

    /// The fact of the value at a place for attributes.
    pub fn fact_at<V: ValueAttribute>(&self, Target { func, call, slot }: Target) -> V::Fact {
        match (call, slot) {
            (_, Slot::Function) => V::Fact::worst(),
            (None, Slot::Return) => self.get::<V>(Position::Return(func)),
            (None, Slot::Param(index)) => self.get::<V>(Arg { func, index }.into()),
            (Some(call), Slot::Return) => self.get::<V>(Position::Inst(func, call)),
            (Some(inst), Slot::Param(index)) => {
                self.body(func).and_then(|code| code.call(inst)).map_or_else(Lattice::worst, |call| {
                    let value = call.site.args[index as usize];
                    let stated = V::stated(self, func, call.code.ty(value), call.attrs(slot));
                    stated.or_prove(|| {
                        super::Source::Operand(&call.code, value, inst).fact_after::<V>(call.all_attrs(slot))
                    })
                })
            }
        }
    }
}
