//! The tag that travels beside each pointer.

use surmise_ir::{Attr, CastOp, Constant, Flags, Global, Inst, Op, Slot, Symbol, Type, TypeKind, Value, Var};

use super::checker::{Checker, built};
use super::runtime::{CONSTANT, GLOBAL, LOST, SLOTS};

/// How many constant `getelementptr`s are looked through.
const MAX_STEPS: usize = 8;
/// The tag of null and of undefined pointers. Storing one leaks nothing.
const NOWHERE: u64 = GLOBAL | LOST;

#[derive(Clone, Copy)]
pub struct Tag {
    /// The `i64` that the runtime takes.
    pub bits: Value,
    /// The object, if the pointer is plainly derived from one.
    pub root: Option<Root>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Root {
    /// An `alloca` of this function.
    Local,
    /// A global variable.
    Variable(Var),
}

impl Tag {
    pub fn of(bits: Value) -> Self {
        Self { bits, root: None }
    }
}

impl Checker<'_> {
    /// Whether a value is a pointer that has a tag. A `swifterror` one cannot be handed to the runtime.
    pub fn is_tracked(&self, value: Value) -> bool {
        self.type_of(value) == Type::PTR
            && match value {
                Value::Arg(index) => !self.b.attrs(self.attrs, Slot::Param(index)).has(Attr::SwiftError),
                Value::Inst(inst) => !self.b.body()[inst].flags.contains(Flags::SWIFTERROR),
                _ => true,
            }
    }

    /// Whether a call with these arguments may be passed a pointer without its tag.
    pub fn has_untagged(&self, args: &[Value]) -> bool {
        let is_number = |&arg: &Value| self.b.is_int_like(self.type_of(arg)) || self.b.is_float_like(self.type_of(arg));
        args.iter().zip(0..).any(|(arg, index)| !is_number(arg) && (index >= SLOTS || !self.is_tracked(*arg)))
    }

    pub fn tag(&self, mut value: Value) -> Tag {
        let lost = Tag::of(self.number(LOST));
        for _ in 0..MAX_STEPS {
            match value {
                Value::Arg(index) => return self.arg_tags[index as usize],
                Value::Inst(inst) => return self.tags[inst].unwrap_or(lost),
                Value::Global(Global::Var(var)) => {
                    let bits = self.number(if self.b[var].constant { GLOBAL | CONSTANT } else { GLOBAL });
                    return Tag { bits, root: Some(Root::Variable(var)) };
                }
                Value::Global(Global::Func(_)) => return Tag::of(self.number(GLOBAL | CONSTANT)),
                _ => match self.b.as_constant(value) {
                    Some(Constant::Expr(expr)) if matches!(expr.op, Op::Gep(_)) => value = expr.operands[0],
                    Some(Constant::Null(_) | Constant::Undef(_) | Constant::Poison(_)) => {
                        return Tag::of(self.number(NOWHERE));
                    }
                    _ => break,
                },
            }
        }
        lost
    }

    /// A value's tag, with the end of its object also if that is a variable, which takes a call.
    pub fn bounded_tag(&mut self, value: Value) -> Value {
        let tag = self.tag(value);
        let Some(Root::Variable(var)) = tag.root else { return tag.bits };
        let header = &self.b[var].header;
        // The linker may pick a larger definition, and lays out a named section as one array.
        let is_exact = self.b[var].initializer.is_some() && !header.linkage.is_interposable();
        let stands_alone = header.section == Symbol::EMPTY && header.thread_local.is_none();
        match self.b.data_layout.alloc_size(&self.b, header.value_type) {
            Some(size) if is_exact && stands_alone && header.address_type == Type::PTR => {
                self.call(self.rt.object, &[var.into(), self.number(size), tag.bits])
            }
            _ => tag.bits,
        }
    }

    /// Tells the runtime that a pointer goes where its tag does not.
    pub fn escape(&mut self, value: Value) {
        if self.is_tracked(value) {
            self.escape_tag(self.tag(value).bits);
        }
    }

    pub fn escape_tag(&mut self, tag: Value) {
        let is_harmless = self.b.as_unsigned(tag).is_some_and(|bits| bits as u64 & (GLOBAL | CONSTANT) == GLOBAL);
        if !is_harmless {
            self.tell(self.rt.escape, &[tag]);
        }
    }

    /// Whether a tag is plainly that of null or of a constant, through which nothing is written.
    pub fn is_constant_tag(&self, tag: Value) -> bool {
        [GLOBAL | CONSTANT, NOWHERE].iter().any(|&bits| tag == self.number(bits))
    }

    /// Follows pointers through an instruction that is neither an access nor a call.
    pub fn derive_tag(&mut self, inst: Inst) {
        let operands = self.b.body().operands(inst).to_vec();
        let is_tracked = self.is_tracked(inst.into());
        self.tags[inst] = match self.b.body()[inst].op {
            Op::Gep(_) | Op::Freeze | Op::Cast(CastOp::BitCast) if is_tracked => Some(self.tag(operands[0])),
            Op::Select if is_tracked => {
                let condition = built(self.b.freeze(operands[0]));
                let [then, otherwise] = [1, 2].map(|at| self.tag(operands[at]).bits);
                Some(Tag::of(built(self.b.select(condition, then, otherwise))))
            }
            Op::Alloca { ty, .. } if is_tracked => {
                self.position_after(inst);
                let size = self.b.data_layout.alloc_size(&self.b, ty).map(|size| self.number(size));
                let factors = size.map(|size| vec![size, operands[0]]).unwrap_or_default();
                let bits = self.new_object(inst.into(), &factors);
                Some(Tag { bits, root: Some(Root::Local) })
            }
            Op::ICmp(_) | Op::Cast(CastOp::PtrToAddr) | Op::IndirectBr => None,
            op => {
                operands.into_iter().for_each(|operand| self.escape(operand));
                if op == Op::VaArg {
                    self.tell(self.rt.lose_track, &[]);
                }
                None
            }
        };
    }

    /// The tag of an object that has just been made, whose size is the product of `factors` if there are any.
    pub fn new_object(&mut self, pointer: Value, factors: &[Value]) -> Value {
        if factors.is_empty() {
            return self.number(0);
        }
        let mut size = self.number(1);
        for &factor in factors {
            let Some(factor) = self.widen(factor) else { return self.number(0) };
            size = match (self.b.as_unsigned(size), self.b.as_unsigned(factor)) {
                (Some(left), Some(right)) => self.number((left as u64).saturating_mul(right as u64)),
                _ => built(self.b.mul(size, factor)),
            };
        }
        self.call(self.rt.object, &[pointer, size, self.number(0)])
    }

    /// An unsigned number as an `i64`, if it fits.
    pub fn widen(&mut self, number: Value) -> Option<Value> {
        match (&self.b[self.type_of(number)], self.b.as_unsigned(number)) {
            (TypeKind::Int(..=64), Some(constant)) => Some(self.number(constant as u64)),
            (TypeKind::Int(64), _) => Some(number),
            (TypeKind::Int(..64), _) => Some(built(self.b.cast(CastOp::ZExt, number, Type::I64))),
            _ => None,
        }
    }

    /// Gives each phi of pointers an empty phi of tags.
    pub fn start_tag_phis(&mut self, insts: &[Inst]) -> Vec<Inst> {
        let is_pointer_phi = |&inst: &Inst| self.b.body()[inst].op == Op::Phi && self.is_tracked(inst.into());
        let phis: Vec<Inst> = insts.iter().copied().filter(is_pointer_phi).collect();
        for &phi in &phis {
            self.b.position_before(phi);
            self.tags[phi] = Some(Tag::of(built(self.b.phi(Type::I64, &[]))));
        }
        phis
    }

    pub fn finish_tag_phis(&mut self, phis: &[Inst]) {
        for &phi in phis {
            let incoming: Vec<_> =
                self.b.body().incoming(phi).map(|(value, from)| (self.tag(value).bits, from)).collect();
            let tag = self.tag(phi.into()).bits;
            self.b.add_incoming(tag, &incoming).expect("tags have one type");
        }
    }
}
