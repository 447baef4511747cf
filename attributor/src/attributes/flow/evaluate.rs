//! What one instruction does, given what its operands may be.

use smallvec::SmallVec;
use surmise_ir::analysis::fold::{self, base_and_offset};
use surmise_ir::{
    Attr, Bundles, CallSite, Constant, Flags, Func, Global, Inst, Intrinsic, Op, Ordering, Slot, Type, Value,
};

use super::Exits;
use super::propagate::Propagation;
use crate::Attribute;
use crate::Position;
use crate::attributes::{Accesses, Field, FieldValue, NoReturn, NoUnwind, Object, ReturnValue};
use crate::cache::CalleeSet;
use crate::lattice::{Lattice, Potential};
use crate::queries::{MemoryAccess, Offset};

impl Propagation<'_> {
    pub(super) fn site(&self, call: Inst) -> CallSite<'_> {
        self.body.call_site(self.module, call).expect("the instruction is a call")
    }

    pub(super) fn callee(&self, site: &CallSite<'_>) -> Option<Func> {
        match site.callee {
            Value::Global(_) => self.cx.resolve(site, site.callee),
            other => match self.potential(other) {
                Potential::Constant(constant) => self.cx.resolve(site, constant),
                _ => None,
            },
        }
    }

    fn holds_of_callees<A: Attribute<At = Func, Fact = bool>>(&self, call: Inst) -> bool {
        match self.callee(&self.site(call)) {
            Some(callee) => self.cx.get::<A>(callee),
            None => CalleeSet::of(self.body, call).is_some_and(|set| self.cx.fact_of_each::<A>(set)),
        }
    }

    /// Whether control may pass from a live instruction to the next, or to the normal successor of an `invoke`.
    #[inline]
    pub(super) fn goes_on(&self, inst: Inst) -> bool {
        let Some(call) = self.body[inst].op.call() else { return true };
        // Nothing can come between such a call and its `ret`.
        call.is_guaranteed_tail()
            || !self.module.attrs(call.attrs, Slot::Function).has(Attr::NoReturn)
                && !self.holds_of_callees::<NoReturn>(inst)
    }

    fn may_unwind(&self, invoke: Inst) -> bool {
        let site = self.site(invoke);
        let is_nounwind = self.module.attrs(site.call.attrs, Slot::Function).has(Attr::NoUnwind)
            || self.holds_of_callees::<NoUnwind>(invoke);
        !is_nounwind || self.catches_faults()
    }

    /// Whether the function's handlers also get hardware faults, which `nounwind` says nothing of.
    fn catches_faults(&self) -> bool {
        let personality = self.module[self.func].personality.and_then(Value::as_func);
        personality.is_some_and(|personality| match self.module.name(personality) {
            b"__C_specific_handler" | b"_except_handler3" | b"_except_handler4" => true,
            b"__CxxFrameHandler3" => self.module.find_symbol("eh-asynch").is_some(),
            _ => false,
        })
    }

    /// The edges that a live terminator may take.
    pub(super) fn exits(&self, terminator: Inst) -> Exits {
        let only = |label: Value| label.as_block().map_or(Exits::All, Exits::Only);
        match (self.body[terminator].op, self.body.operands(terminator)) {
            (Op::CondBr, &[condition, then, otherwise]) => match self.potential(condition) {
                Potential::Constant(Value::TRUE) => only(then),
                Potential::Constant(Value::FALSE) => only(otherwise),
                _ => Exits::All,
            },
            (Op::Switch, &[value, default, ..]) => match self.potential(value) {
                Potential::Constant(number) if self.module.as_unsigned(number).is_some() => {
                    let case = self.body.cases(terminator).find(|&(case, _)| case == number);
                    case.map_or(only(default), |(_, target)| Exits::Only(target))
                }
                _ => Exits::All,
            },
            (Op::Invoke(_), &[.., normal, unwind]) => match (self.goes_on(terminator), self.may_unwind(terminator)) {
                (true, true) => Exits::All,
                (true, false) => only(normal),
                (false, true) => only(unwind),
                (false, false) => Exits::None,
            },
            _ => Exits::All,
        }
    }

    /// The result of a live instruction.
    #[inline]
    pub(super) fn evaluate(&mut self, inst: Inst) -> Potential {
        let ty = self.body[inst].ty;
        if !self.follows_constants || ty == Type::VOID || ty == Type::TOKEN {
            return Potential::Unknown;
        }
        let operands = self.body.operands(inst);
        match self.body[inst].op {
            Op::Phi => {
                let block = self.body.block_of(inst);
                let live = self.body.incoming(inst).filter(|&(_, from)| self.facts.is_edge_live(from, block));
                Potential::meet_all(live.map(|(value, _)| self.potential(value)))
            }
            Op::Select => match self.potential(operands[0]) {
                Potential::Constant(Value::TRUE) => self.potential(operands[1]),
                Potential::Constant(Value::FALSE) => self.potential(operands[2]),
                condition @ (Potential::None | Potential::Poison) => condition,
                Potential::Undef => self.wait_on_undef(inst),
                _ => self.potential(operands[1]).meet(&self.potential(operands[2])),
            },
            // A `freeze` is one value where its operand may be many, so only a literal passes.
            Op::Freeze => fold::fold(self.module, &Op::Freeze, Flags::empty(), ty, operands)
                .map_or(Potential::Unknown, Potential::Constant),
            Op::Call(call) | Op::Invoke(call) if !call.is_guaranteed_tail() => {
                self.cx.assumed_value(self.func, inst).unwrap_or_else(|| self.result_of(inst))
            }
            Op::Load(_) => self.cx.assumed_value(self.func, inst).unwrap_or_else(|| self.loaded(inst)),
            Op::FNeg | Op::Binary(_) | Op::Cast(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Gep(_) => self.folded(inst),
            Op::ExtractElement | Op::InsertElement | Op::ShuffleVector | Op::InsertValue(_) => self.folded(inst),
            Op::ExtractValue(path) => match (self.potential(operands[0]), &self.module[path], operands[0]) {
                (Potential::Unknown, &[index], Value::Inst(aggregate)) => {
                    self.cx.get::<FieldValue>(Field { of: Position::Inst(self.func, aggregate), index })
                }
                _ => self.folded(inst),
            },
            _ => Potential::Unknown,
        }
    }

    fn wait_on_undef(&mut self, inst: Inst) -> Potential {
        if self.potential(inst.into()) != Potential::Unknown {
            self.work.on_undef.push(inst);
        }
        Potential::None
    }

    fn folded(&mut self, inst: Inst) -> Potential {
        let (instruction, operands) = (&self.body[inst], self.body.operands(inst));
        let mut constants = SmallVec::<[Value; 4]>::new();
        let (mut has_unknown, mut has_undef) = (false, false);
        for &operand in operands {
            constants.push(match self.potential(operand) {
                Potential::None => return Potential::None,
                Potential::Constant(constant) => constant,
                Potential::Poison => self.module.poison(self.module.type_of(self.body, operand)),
                other => {
                    *(if other == Potential::Undef { &mut has_undef } else { &mut has_unknown }) = true;
                    operand
                }
            });
        }
        let absorb = |(index, &constant): (usize, &Value)| {
            fold::absorb(self.module, &instruction.op, instruction.ty, index, constant)
        };
        let folded = match has_unknown || has_undef {
            true => constants.iter().enumerate().filter(|(_, constant)| constant.is_constant()).find_map(absorb),
            false => fold::fold(self.module, &instruction.op, instruction.flags, instruction.ty, &constants),
        };
        match folded {
            Some(constant) => Potential::of(self.module, constant),
            None if has_undef => self.wait_on_undef(inst),
            None => Potential::Unknown,
        }
    }

    fn result_of(&self, call: Inst) -> Potential {
        let site = self.site(call);
        // Such a call's result is used by its bundle too, as in `clang.arc.attachedcall`.
        let Some(callee) = self.callee(&site).filter(|_| site.call.bundles == Bundles::NONE) else {
            return Potential::Unknown;
        };
        match self.cx.intrinsic(callee) {
            Some(intrinsic) if intrinsic.may_fold() => self.computed(intrinsic, self.body[call].ty, site.args),
            _ if self.cx.is_exact(callee) => self.cx.get::<ReturnValue>(callee),
            _ => Potential::Unknown,
        }
    }

    fn computed(&self, intrinsic: Intrinsic, ty: Type, args: &[Value]) -> Potential {
        let mut constants = SmallVec::<[Value; 4]>::new();
        for &arg in args {
            match self.potential(arg) {
                Potential::None => return Potential::None,
                Potential::Constant(constant) => constants.push(constant),
                _ => return Potential::Unknown,
            }
        }
        fold::intrinsic(self.module, intrinsic, ty, &constants).map_or(Potential::Unknown, Potential::Constant)
    }

    fn loaded(&self, load: Inst) -> Potential {
        let access = MemoryAccess::of(self.module, self.body, load).expect("a load is an access");
        if access.is_volatile || access.access.ordering > Some(Ordering::Unordered) {
            return Potential::Unknown;
        }
        let (object, offset) = match self.potential(access.pointer) {
            Potential::Constant(pointer) => match base_and_offset(self.module, pointer) {
                Some((Global::Var(var), _)) if self.module[var].constant => {
                    let loaded = fold::load(self.module, pointer, access.ty);
                    let is_usable =
                        |&loaded: &Value| !matches!(self.module.as_constant(loaded), Some(Constant::BlockAddress(..)));
                    return loaded
                        .filter(is_usable)
                        .map_or(Potential::Unknown, |loaded| Potential::of(self.module, loaded));
                }
                Some((Global::Var(var), offset)) if !self.cx.symbols().escapes(var) => (Object::Var(var), Some(offset)),
                _ => return Potential::Unknown,
            },
            _ => match Offset::strip(self.module, self.body, access.pointer) {
                (Value::Inst(slot), offset) if matches!(self.body[slot].op, Op::Alloca { .. }) => {
                    (Object::Slot(self.func, slot), offset.exact())
                }
                _ => return Potential::Unknown,
            },
        };
        offset.map_or(Potential::Unknown, |offset| Accesses::load(self.cx, object, offset, access.ty))
    }
}
