//! Facts about one value: `nonnull`, `align`, `range`, `nofpclass`, `dereferenceable`, `returned`; and `noreturn`.

use surmise_ir::{Attr, AttrValue, Attrs, CastOp, Constant, IntPredicate, Slot, Type, Value};

use super::checker::{Checker, built};
use super::claims::{Owner, spell};

/// Breaking one of these makes poison, which is undefined behaviour only beside `noundef`.
const POISONING: [Attr; 4] = [Attr::NonNull, Attr::Align, Attr::Range, Attr::NoFpClass];
const DEREFERENCEABLE: [Attr; 2] = [Attr::Dereferenceable, Attr::DereferenceableOrNull];

impl Checker<'_> {
    /// Checks the attributes of an argument or a result. Poison is harmless in a value that is not used.
    pub fn check_value(&mut self, owner: Owner, slot: Slot, value: Value, attrs: &Attrs, is_used: bool) {
        if attrs.has(Attr::SwiftError) {
            return;
        }
        let must_be_defined = attrs.has(Attr::NoUndef) || DEREFERENCEABLE.iter().any(|&attr| attrs.has(attr));
        if must_be_defined || is_used && !self.may_be_undefined(value) {
            // With `byval`, `align` describes the copy.
            for attr in POISONING.into_iter().filter(|&attr| attrs.has(attr) && !attrs.has(Attr::ByVal)) {
                if let Some(broken) = self.breaks(value, attrs, attr) {
                    self.forbid(broken, owner, slot, spell(&self.b, attrs, &[attr]));
                }
            }
        }
        for attr in DEREFERENCEABLE {
            let Some(size) = attrs.int(attr).filter(|&size| size > 0 && self.is_tracked(value)) else { continue };
            let or_null = attr == Attr::DereferenceableOrNull || self.b.has_attr(self.func, Attr::NullPointerIsValid);
            let (tag, claim) = (self.bounded_tag(value), self.claim(owner, slot, spell(&self.b, attrs, &[attr])));
            self.tell(self.rt.dereferenceable, &[value, tag, self.number(size), self.b.bool(or_null), claim]);
        }
    }

    /// Checks `noreturn` and `returned` where a function or a call has returned.
    pub fn check_return<'a>(
        &mut self,
        owner: Owner,
        attrs: &Attrs,
        result: Option<Value>,
        args: impl Iterator<Item = (Value, &'a Attrs)>,
    ) {
        if let Some(claim) = self.claim_if(attrs.has(Attr::NoReturn), owner, Attr::NoReturn) {
            self.tell(self.rt.returned, &[claim]);
        }
        let returned = args.zip(0..).find(|((_, attrs), _)| attrs.has(Attr::Returned));
        if let (Some(result), Some(((arg, _), index))) = (result, returned)
            && !self.may_be_undefined(result)
            && !self.may_be_undefined(arg)
            && let (Some(result), Some(arg)) = (self.bits_of(result), self.bits_of(arg))
            && let Ok(differs) = self.b.icmp(IntPredicate::Ne, result, arg)
        {
            self.forbid(differs, owner, Slot::Param(index), Attr::Returned.to_string());
        }
    }

    fn may_be_undefined(&self, value: Value) -> bool {
        self.program.undefined.may_be(&self.b, self.func, value)
    }

    fn forbid(&mut self, broken: Value, owner: Owner, slot: Slot, attribute: String) {
        let claim = self.claim(owner, slot, attribute);
        self.tell(self.rt.forbid, &[broken, claim]);
    }

    /// An `i1` that says whether some lane of `value` breaks `attr`. `None` for aggregates and scalable vectors.
    fn breaks(&mut self, value: Value, attrs: &Attrs, attr: Attr) -> Option<Value> {
        let ty = self.type_of(value);
        let lanes = self.b.lanes(ty);
        if lanes.is_some_and(|(_, scalable)| scalable) || attr == Attr::NoFpClass && !self.b.is_float_like(ty) {
            return None;
        }
        let value = built(self.b.freeze(value));
        let broken = match (attr, attrs.value(attr)) {
            (Attr::NonNull, _) => self.b.icmp(IntPredicate::Eq, value, self.b.zero(ty)),
            (Attr::Align, Some(&AttrValue::Int(bytes))) => {
                let numbers = self.b.shaped_like(ty, Type::I64);
                let address = built(self.b.cast(CastOp::PtrToInt, value, numbers));
                let excess = built(self.b.and(address, self.splat(numbers, self.number(bytes - 1))));
                self.b.icmp(IntPredicate::Ne, excess, self.b.zero(numbers))
            }
            (_, Some(&AttrValue::Range(start, end))) => {
                let [start, end] = [start, end].map(|bound| self.splat(ty, bound));
                let [offset, length] = [value, end].map(|number| built(self.b.sub(number, start)));
                self.b.icmp(IntPredicate::Uge, offset, length)
            }
            (_, Some(&AttrValue::Int(classes))) => {
                let signature = self.b.function_type(self.b.shaped_like(ty, Type::I1), &[ty, Type::I32]);
                let test = self.b.declare_intrinsic("llvm.is.fpclass", signature)?;
                self.b.call(test, &[value, self.b.int(Type::I32, classes.into())])
            }
            _ => return None,
        };
        let broken = built(broken);
        let Some((count, _)) = lanes else { return Some(broken) };
        let mask = self.b.int_type(count);
        let bits = self.b.cast(CastOp::BitCast, broken, mask).ok()?;
        Some(built(self.b.icmp(IntPredicate::Ne, bits, self.b.zero(mask))))
    }

    fn splat(&self, ty: Type, lane: Value) -> Value {
        if self.b.lanes(ty).is_some() { self.b.constant(Constant::Splat(ty, lane)) } else { lane }
    }

    /// A pointer as it is, or a number or a vector as one integer; frozen, so that a check may branch on it.
    fn bits_of(&mut self, value: Value) -> Option<Value> {
        let ty = self.type_of(value);
        if self.b.is_ptr(ty) {
            return self.b.freeze(value).ok();
        }
        let is_numeric = self.b.is_int_like(ty) || self.b.is_float_like(ty);
        let bits = self.b.data_layout.size_in_bits(&self.b, ty).filter(|&bits| is_numeric && bits <= 1 << 16)?;
        let frozen = built(self.b.freeze(value));
        self.b.cast(CastOp::BitCast, frozen, self.b.int_type(bits as u32)).ok()
    }
}
