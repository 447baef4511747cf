//! Instructions that have undefined behavior for the operands that they get.

use surmise_ir::analysis::fold::{self, base_and_offset};
use surmise_ir::{Attr, Attrs, BinaryOp, Flags, Global, Inst, Intrinsic, Op, Slot, Type, Value};

use super::propagate::Propagation;
use crate::lattice::Potential;

impl Propagation<'_> {
    /// Whether the instruction has undefined behavior, unless an operand gets worse.
    pub(super) fn is_undefined(&self, inst: Inst) -> bool {
        use BinaryOp::{SDiv, SRem, UDiv, URem};
        match (self.body[inst].op, self.body.operands(inst)) {
            (Op::CondBr | Op::Switch | Op::IndirectBr, &[choice, ..]) => self.potential(choice).is_undefined(),
            // A volatile access may be meant to trap.
            _ if self.body[inst].flags.contains(Flags::VOLATILE) => false,
            (Op::Load(_) | Op::CmpXchg(..) | Op::AtomicRmw(..), &[pointer, ..]) => self.points_nowhere(pointer),
            (Op::Store(_), &[value, pointer]) => self.points_nowhere(pointer) || self.changes_constant(value, pointer),
            (Op::Binary(UDiv | SDiv | URem | SRem), &[_, divisor]) => self.may_be_taken_for_zero(divisor),
            (Op::Ret, &[value]) => self.is_refused(value, || [self.module.func_attrs(self.func, Slot::Return)]),
            (Op::Call(_) | Op::Invoke(_), _) => self.is_undefined_call(inst),
            _ => false,
        }
    }

    fn is_undefined_call(&self, call: Inst) -> bool {
        let site = self.site(call);
        let callee = self.callee(&site);
        if callee.is_some_and(|callee| self.cx.intrinsic(callee) == Some(Intrinsic::Assume)) {
            return self.may_be_taken_for_zero(site.args[0]);
        }
        let lists = || [site.call.attrs].into_iter().chain(callee.map(|callee| self.module[callee].attrs));
        let attrs_at = |index| lists().map(move |list| self.module.attrs(list, Slot::Param(index)));
        self.points_nowhere(site.callee)
            || (0..).zip(site.args).any(|(index, &value)| self.is_refused(value, || attrs_at(index)))
    }

    /// Whether passing a value to a parameter or result is undefined. `nonnull` alone only makes poison.
    fn is_refused<'a, I: IntoIterator<Item = &'a Attrs>>(&self, value: Value, attrs: impl Fn() -> I) -> bool {
        let has = |attr| attrs().into_iter().any(|attrs| attrs.has(attr));
        let must_be_defined = || has(Attr::NoUndef) || has(Attr::Dereferenceable) || has(Attr::DereferenceableOrNull);
        match self.potential(value) {
            Potential::Constant(Value::NULL) => {
                has(Attr::NonNull) && must_be_defined() || has(Attr::Dereferenceable) && self.points_nowhere(value)
            }
            potential => potential.is_undefined() && must_be_defined(),
        }
    }

    fn points_nowhere(&self, pointer: Value) -> bool {
        match self.potential(pointer) {
            Potential::Constant(constant) => constant == Value::NULL && !self.cx.null_is_valid(self.func, Type::PTR),
            potential => potential.is_undefined(),
        }
    }

    fn may_be_taken_for_zero(&self, number: Value) -> bool {
        match self.potential(number) {
            Potential::Constant(constant) => self.module.as_unsigned(constant) == Some(0),
            potential => potential.is_undefined(),
        }
    }

    /// A constant variable is never modified, but a store of what it already holds modifies nothing.
    fn changes_constant(&self, value: Value, pointer: Value) -> bool {
        let Potential::Constant(pointer) = self.potential(pointer) else { return false };
        if !matches!(base_and_offset(self.module, pointer), Some((Global::Var(var), _)) if self.module[var].constant) {
            return false;
        }
        let held = fold::load(self.module, pointer, self.module.type_of(self.body, value));
        let number = |constant| self.module.as_unsigned(constant);
        held.and_then(number).is_some_and(|held| match self.potential(value) {
            Potential::Constant(stored) => number(stored).is_some_and(|stored| stored != held),
            potential => potential.is_undefined(),
        })
    }
}
