//! `returned`: the function's result is always one of its arguments.

use rustc_hash::FxHashSet;
use surmise_ir::{Attr, CastOp, Func, Op, Slot, Type, Value};

use crate::lattice::{Flat, Lattice};
use crate::queries::{Call, Offset, is_passed_in_memory};
use crate::{Arg, Attribute, Cx, Edits, InformationCache, Key, Stage};

/// The parameter that every live `ret` returns, through phis, selects and calls that do the same.
pub struct Returned;

impl Attribute for Returned {
    const NAME: &'static str = "returned";
    const STAGE: Stage = Stage::Effects;
    type At = Func;
    type Fact = Flat<u32>;

    fn known(cache: &InformationCache<'_>, func: Func) -> Flat<u32> {
        let is_returned = |arg: &Arg| cache.module.func_attrs(func, Slot::Param(arg.index)).has(Attr::Returned);
        Arg::within(cache, func).find(is_returned).map_or(Flat::Many, |arg| Flat::One(arg.index))
    }

    fn applies(cache: &InformationCache<'_>, func: Func) -> bool {
        cache.is_exact(func)
            && cache.module.signature_of(func).ret != Type::VOID
            && Self::known(cache, func) == Flat::Many
    }

    fn update(cx: &Cx<'_>, func: Func) -> Flat<u32> {
        let code = cx.body(func).expect("the attribute applies only to definitions");
        let mut pending: Vec<Value> = code.live_results().map(|(_, value)| value).collect();
        let (mut returned, mut seen) = (Flat::None, FxHashSet::default());
        while let Some(value) = pending.pop().filter(|_| returned != Flat::Many) {
            let inst = match value {
                Value::Arg(index) if !is_passed_in_memory(cx.module.func_attrs(func, Slot::Param(index))) => {
                    returned = returned.meet(&Flat::One(index));
                    continue;
                }
                Value::Inst(inst) => inst,
                _ => return Flat::Many,
            };
            let operands = code.body.operands(inst);
            match code.body[inst].op {
                Op::Phi | Op::Select | Op::Gep(_) | Op::Cast(CastOp::BitCast) | Op::Call(_) | Op::Invoke(_)
                    if !seen.insert(inst) => {}
                Op::Phi => pending.extend(code.live_incoming(inst).map(|(value, _)| value)),
                Op::Select => pending.extend(&operands[1..]),
                Op::Gep(_) if Offset::of(cx.module, code.body, inst).and_then(Offset::exact) == Some(0) => {
                    pending.push(operands[0])
                }
                Op::Cast(CastOp::BitCast) if code.ty(operands[0]) == code.body[inst].ty => pending.push(operands[0]),
                _ => match code.call(inst).map_or(Flat::Many, |call| call.returned()) {
                    Flat::None => {}
                    Flat::One(index) => pending.push(operands[index as usize]),
                    Flat::Many => return Flat::Many,
                },
            }
        }
        returned
    }

    fn manifest(cx: &Cx<'_>, edits: &mut Edits, func: Func, &returned: &Flat<u32>) {
        if let Flat::One(index) = returned {
            edits.add_attr_if(
                !cx.module.func_attrs(func, Slot::Param(index)).has(Attr::SRet),
                Arg { func, index },
                Attr::Returned,
            );
        }
    }

    fn describe(_: &InformationCache<'_>, returned: &Flat<u32>) -> String {
        match returned {
            Flat::None => "without a result".to_owned(),
            Flat::One(index) => format!("returned parameter {index}"),
            Flat::Many => "not returned".to_owned(),
        }
    }

    fn is_about(cache: &InformationCache<'_>, func: Func) -> bool {
        cache.module.signature_of(func).params.contains(&cache.module.signature_of(func).ret)
    }
}

impl Call<'_> {
    /// The argument that the call's result is.
    pub fn returned_arg(&self) -> Option<u32> {
        match self.returned() {
            Flat::One(index) => Some(index),
            Flat::None | Flat::Many => None,
        }
    }

    /// The same for an update in this stage, to which a call that has not returned yet is no reason to give up.
    pub fn returned(&self) -> Flat<u32> {
        let params = self.code.module[self.site.call.attrs].params.iter();
        let stated = (0..).zip(params).find(|&(_, &set)| self.code.module[set].has(Attr::Returned));
        // The attributes of a callee may turn the argument into poison, so readers must be able to see them.
        let deduced = || self.callee.map_or(Flat::Many, |callee| self.code.cx.get::<Returned>(callee));
        match stated.map_or_else(deduced, |(index, _)| Flat::One(index)) {
            // The attribute allows a cast between the two.
            Flat::One(index) if self.code.ty(self.site.args[index as usize]) != self.code.body[self.inst].ty => {
                Flat::Many
            }
            Flat::One(index) if self.copies(index) => Flat::Many,
            returned => returned,
        }
    }
}
