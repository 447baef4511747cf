//! The classes that comparisons imply.

use std::cmp::Ordering;

use super::values::is_least_normal;
use super::{Denormals, Flush, FpClass};
use crate::analysis::Condition;
use crate::analysis::conditions::Conclusion;
use crate::{Body, FloatPredicate, Func, Intrinsic, Module, Op, Value};

const EQUAL: u8 = FloatPredicate::Oeq as u8;
const GREATER: u8 = FloatPredicate::Ogt as u8;
const LESS: u8 = FloatPredicate::Olt as u8;
const UNORDERED: u8 = FloatPredicate::Uno as u8;

impl Conclusion for FpClass {
    fn both(self, other: Self) -> Self {
        self & other
    }

    fn either(self, other: Self) -> Self {
        self | other
    }
}

impl FpClass {
    /// The answer of an `fcmp` whose operands are flushed by `input`, if it is the same for all values.
    /// `None` also if either set is empty.
    pub fn compare(self, predicate: FloatPredicate, other: Self, input: Flush) -> Option<bool> {
        let outcomes = input.widen(self).outcomes(input.widen(other), false);
        let (holds, fails) = (outcomes & predicate as u8 != 0, outcomes & !(predicate as u8) != 0);
        (holds != fails).then_some(holds)
    }

    /// What is left of these classes of `value` where `condition` is known, as after a branch or an `llvm.assume`.
    ///
    /// It reads `fcmp` and `llvm.is.fpclass` of the value, its negation or its magnitude. `class_of` has the classes
    /// of what it is compared with.
    pub fn given(
        self,
        module: &Module,
        (func, body): (Func, &Body),
        value: Value,
        condition: Condition,
        mut class_of: impl FnMut(Value) -> Self,
    ) -> Self {
        let relation = |tested: Value| -> Option<fn(Self) -> Self> {
            if tested == value {
                return Some(|class| class);
            }
            // `nsz` may flip the sign of a zero on the way.
            let inst = tested.as_inst().filter(|&inst| body.operands(inst).first() == Some(&value))?;
            match (body[inst].op, module.intrinsic_call(body, inst)) {
                (Op::FNeg, _) => Some(|class| class.negated().with_if(Self::ZERO, Self::ZERO)),
                (_, Some((Intrinsic::Fabs, _))) => Some(|class| class.abs().with_if(Self::ZERO, Self::ZERO)),
                _ => None,
            }
        };
        let narrowed = |classes: Self, tested, passes: &dyn Fn(Self) -> bool| match relation(tested) {
            Some(seen) => classes.classes().filter(|&class| passes(seen(class))).collect(),
            None => classes,
        };
        condition.conclude(body, &mut |Condition { value: test, holds }| {
            let Some(test) = test.as_inst() else { return self };
            if let Some((Intrinsic::IsFpclass, &[tested, mask])) = module.intrinsic_call(body, test)
                && let Some(mask) = module.as_unsigned(mask).map(|mask| Self::from_bits_truncate(mask as u16))
            {
                return narrowed(self, tested, &|seen| seen.intersects(if holds { mask } else { !mask }));
            }
            let (Op::FCmp(predicate), &[left, right]) = (body[test].op, body.operands(test)) else { return self };
            let accepted = if holds { predicate as u8 } else { !(predicate as u8) };
            if left == right {
                return narrowed(self, left, &|seen| {
                    accepted & if seen.intersects(Self::NAN) { UNORDERED } else { EQUAL } != 0
                });
            }
            let sides = [(left, accepted, right), (right, swapped(accepted), left)];
            sides.into_iter().filter(|side| relation(side.0).is_some()).fold(
                self,
                |classes, (tested, accepted, other)| {
                    let flush = Denormals::of(module, func, module.type_of(body, other)).input;
                    let (others, is_least) = (flush.widen(class_of(other)), is_least_normal(module, other));
                    narrowed(classes, tested, &|seen| flush.widen(seen).outcomes(others, is_least) & accepted != 0)
                },
            )
        })
    }

    /// How values of these classes can stand to those of `other`, which may be known to be a least normal number.
    fn outcomes(self, other: Self, other_is_least: bool) -> u8 {
        let of_pair = |a: Self, b: Self| match a.bits().cmp(&b.bits()) {
            _ if (a | b).intersects(Self::NAN) => UNORDERED,
            _ if Self::ZERO.contains(a | b) => EQUAL,
            Ordering::Less => LESS,
            Ordering::Greater => GREATER,
            Ordering::Equal if Self::INF.contains(a) => EQUAL,
            Ordering::Equal if other_is_least => EQUAL | if a == Self::POS_NORMAL { GREATER } else { LESS },
            Ordering::Equal => LESS | EQUAL | GREATER,
        };
        self.classes().flat_map(|a| other.classes().map(move |b| of_pair(a, b))).fold(0, |all, one| all | one)
    }
}

fn swapped(outcomes: u8) -> u8 {
    outcomes & !(LESS | GREATER) | (outcomes & LESS) >> 1 | (outcomes & GREATER) << 1
}
