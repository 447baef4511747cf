//! Which operands an operation takes, and the type of its result. Reader, builder and verifier all ask here.

use crate::{BinaryOp, Body, CastOp, Constant, Module, Op, Pool, Type, TypeKind, Value};

/// The typing rule that an operation breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct TypeError(pub &'static str);

type Typed<T = Type> = Result<T, TypeError>;

#[inline]
pub(crate) fn ensure(holds: bool, rule: &'static str) -> Typed<()> {
    if holds { Ok(()) } else { Err(TypeError(rule)) }
}

impl BinaryOp {
    /// Whether the operands are floating-point numbers and not integers.
    #[inline]
    pub fn is_float(self) -> bool {
        matches!(self, Self::FAdd | Self::FSub | Self::FMul | Self::FDiv | Self::FRem)
    }
}

impl Module {
    /// [`Pool::infer_type`] for operands of `body`.
    pub fn result_type(&self, body: &Body, op: &Op, operands: &[Value]) -> Typed<Option<Type>> {
        self.infer_type(op, operands, |index| self.type_of(body, operands[index]))
    }
}

impl Pool {
    /// The type that `op` gives for these operands, where `type_at` has the type of the operand at an index.
    ///
    /// `None` for an operation that states its own: a cast (see [`Pool::check_cast`]), `load`, `alloca`, `phi`,
    /// `va_arg` or `landingpad`. Operands are checked only where the result's type is worked out from them.
    pub fn infer_type(&self, op: &Op, operands: &[Value], type_at: impl Fn(usize) -> Type) -> Typed<Option<Type>> {
        let ty = match (*op, operands.len()) {
            (Op::Binary(op), 2) => self.binary_type(op, type_at(0), type_at(1)),
            (Op::ICmp(_), 2) => self.icmp_type(type_at(0), type_at(1)),
            (Op::FCmp(_), 2) => self.fcmp_type(type_at(0), type_at(1)),
            (Op::FNeg, 1) => {
                ensure(self.is_float_like(type_at(0)), "fneg takes a floating-point operand").map(|()| type_at(0))
            }
            (Op::Freeze, 1) => Ok(type_at(0)),
            (Op::Select, 3) => self.select_type(type_at(0), type_at(1), type_at(2)),
            (Op::Gep(source), count @ 1..) => {
                self.gep_type(source, type_at(0), (1..count).map(|index| (type_at(index), operands[index])))
            }
            (Op::ExtractElement, 2) => self.extract_element_type(type_at(0), type_at(1)),
            (Op::InsertElement, 3) => self.insert_element_type(type_at(0), type_at(1), type_at(2)),
            (Op::ShuffleVector, 3) => self.shuffle_type(type_at(0), type_at(1), operands[2]),
            (Op::ExtractValue(path), 1) => self.extract_value_type(type_at(0), &self[path]),
            (Op::InsertValue(path), 2) => self.insert_value_type(type_at(0), type_at(1), &self[path]),
            (Op::CmpXchg(..), 3) => self.cmpxchg_type(type_at(0), type_at(1), type_at(2)),
            (Op::AtomicRmw(..), 2) => {
                ensure(self.is_ptr(type_at(0)), "the address of an atomicrmw must be a pointer").map(|()| type_at(1))
            }
            (Op::Call(call) | Op::Invoke(call) | Op::CallBr(call), _) => match &self[call.ty] {
                TypeKind::Function(signature) => Ok(signature.ret),
                _ => Err(TypeError("a call must have a function type")),
            },
            (Op::CatchSwitch { .. } | Op::CatchPad | Op::CleanupPad, _) => Ok(Type::TOKEN),
            (Op::Cast(_) | Op::Load(_) | Op::Alloca { .. } | Op::VaArg, 1) | (Op::Phi | Op::LandingPad { .. }, _) => {
                return Ok(None);
            }
            (Op::Store(_), 2) | (Op::Fence { .. }, 0) => Ok(Type::VOID),
            _ if op.is_terminator() => Ok(Type::VOID),
            _ => Err(TypeError("the operation has the wrong number of operands")),
        };
        ty.map(Some)
    }

    /// The result of an operation on two numbers.
    #[inline]
    pub fn binary_type(&self, op: BinaryOp, left: Type, right: Type) -> Typed {
        ensure(left == right, "both operands must have the same type")?;
        if op.is_float() {
            ensure(self.is_float_like(left), "the operation takes floating-point operands")?;
        } else {
            ensure(self.is_int_like(left), "the operation takes integer operands")?;
        }
        Ok(left)
    }

    /// The result of an `icmp`.
    #[inline]
    pub fn icmp_type(&self, left: Type, right: Type) -> Typed {
        ensure(left == right, "both operands must have the same type")?;
        ensure(self.is_int_like(left) || self.is_ptr_like(left), "icmp takes integers or pointers")?;
        Ok(self.shaped_like(left, Type::I1))
    }

    /// The result of an `fcmp`.
    pub fn fcmp_type(&self, left: Type, right: Type) -> Typed {
        ensure(left == right, "both operands must have the same type")?;
        ensure(self.is_float_like(left), "fcmp takes floating-point operands")?;
        Ok(self.shaped_like(left, Type::I1))
    }

    /// The result of a `select`.
    pub fn select_type(&self, condition: Type, then: Type, otherwise: Type) -> Typed {
        ensure(then == otherwise, "both choices of a select must have the same type")?;
        ensure(then != Type::TOKEN, "a select cannot choose a token")?;
        let fits = condition == Type::I1 || condition == self.shaped_like(then, Type::I1);
        ensure(fits, "the condition of a select must be i1, or one i1 for each lane")?;
        Ok(then)
    }

    /// The result of a `getelementptr`. Whether `source` is sized is for the data layout to say.
    #[inline]
    pub fn gep_type(&self, source: Type, base: Type, indices: impl IntoIterator<Item = (Type, Value)>) -> Typed {
        ensure(self.is_ptr_like(base), "the base of a getelementptr must be a pointer")?;
        let (mut result, mut current) = (base, None);
        for (ty, index) in indices {
            ensure(self.is_int_like(ty), "a getelementptr index must be an integer")?;
            if let Some(lanes) = self.lanes(ty) {
                let agrees = self.lanes(result).is_none_or(|others| others == lanes);
                ensure(agrees, "the vectors of a getelementptr must have the same length")?;
                result = self.shaped_like(ty, self.scalar_type(base));
            }
            current = Some(current.map_or(Ok(source), |aggregate| self.indexed_type(aggregate, ty, index))?);
        }
        Ok(result)
    }

    fn indexed_type(&self, aggregate: Type, index_type: Type, index: Value) -> Typed {
        match self[aggregate] {
            TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } => Ok(element),
            TypeKind::Struct(_) | TypeKind::Named(_) => {
                let fits =
                    self.scalar_type(index_type) == Type::I32 && !matches!(self.lanes(index_type), Some((_, true)));
                let field = self.field_index(index).filter(|_| fits);
                let field = field.ok_or(TypeError("a getelementptr index into a struct must be a constant i32"))?;
                self.member_type(aggregate, field).ok_or(TypeError("a getelementptr index is beyond the last field"))
            }
            _ => Err(TypeError("a getelementptr has more indices than its type has levels")),
        }
    }

    /// The field that an index picks: a number, or a vector with that number in all lanes.
    #[inline]
    pub(crate) fn field_index(&self, index: Value) -> Option<u64> {
        let number = match self.as_constant(index)? {
            &Constant::Int(_, number) => number,
            Constant::Zero(_) => 0,
            &Constant::Splat(_, lane) => self.as_unsigned(lane)?,
            Constant::Aggregate(_, lanes) if lanes.iter().all(|&lane| lane == lanes[0]) => {
                self.as_unsigned(*lanes.first()?)?
            }
            _ => return None,
        };
        number.try_into().ok()
    }

    /// The result of an `extractvalue`.
    pub fn extract_value_type(&self, aggregate: Type, path: &[u32]) -> Typed {
        ensure(!path.is_empty(), "at least one index is needed")?;
        let member = path.iter().try_fold(aggregate, |ty, &index| self.member_type(ty, index.into()));
        member.ok_or(TypeError("the indices name no member of a struct or an array"))
    }

    /// The result of an `insertvalue`.
    pub fn insert_value_type(&self, aggregate: Type, value: Type, path: &[u32]) -> Typed {
        let member = self.extract_value_type(aggregate, path)?;
        ensure(member == value, "the inserted value must have the type of the member")?;
        Ok(aggregate)
    }

    /// The result of an `extractelement`.
    pub fn extract_element_type(&self, vector: Type, index: Type) -> Typed {
        ensure(self.lanes(vector).is_some(), "the first operand must be a vector")?;
        ensure(self.int_bits(index).is_some(), "the index of a lane must be an integer")?;
        Ok(self.scalar_type(vector))
    }

    /// The result of an `insertelement`.
    pub fn insert_element_type(&self, vector: Type, value: Type, index: Type) -> Typed {
        ensure(self.extract_element_type(vector, index)? == value, "the inserted value must have the type of a lane")?;
        Ok(vector)
    }

    /// The result of a `shufflevector`.
    pub fn shuffle_type(&self, left: Type, right: Type, mask: Value) -> Typed {
        const BAD_MASK: &str = "a shufflevector mask must be a constant vector of i32";
        let lanes = self.lanes(left).filter(|_| left == right);
        let (len, scalable) = lanes.ok_or(TypeError("shufflevector takes two vectors of the same type"))?;
        let mask = self.as_constant(mask).ok_or(TypeError(BAD_MASK))?;
        let (_, scalable_mask) = self.lanes(mask.ty()).ok_or(TypeError(BAD_MASK))?;
        ensure(self.scalar_type(mask.ty()) == Type::I32, BAD_MASK)?;
        ensure(scalable_mask == scalable, "a shufflevector mask must be scalable exactly if its vectors are")?;
        let choices = if scalable { 1 } else { 2 * u128::from(len) };
        let picks_a_lane = |pick| match self.as_constant(pick) {
            Some(&Constant::Int(_, lane)) => lane < choices,
            other => matches!(other, Some(Constant::Undef(_) | Constant::Poison(_))),
        };
        ensure(!matches!(mask, Constant::Expr(_)), BAD_MASK)?;
        ensure(mask.parts().all(picks_a_lane), "a shufflevector mask picks a lane that is not there")?;
        Ok(self.shaped_like(mask.ty(), self.scalar_type(left)))
    }

    /// The result of a `cmpxchg`: the old value, and whether it was replaced.
    pub fn cmpxchg_type(&self, pointer: Type, expected: Type, replacement: Type) -> Typed {
        ensure(self.is_ptr(pointer), "the address of a cmpxchg must be a pointer")?;
        ensure(expected == replacement, "both values of a cmpxchg must have the same type")?;
        ensure(self.int_bits(expected).is_some() || self.is_ptr(expected), "cmpxchg takes integers or pointers")?;
        Ok(self.struct_type(&[expected, Type::I1]))
    }

    /// Whether `op` can turn a `from` into a `to`. That `ptrtoaddr` gives the index width is left to the data layout.
    pub fn check_cast(&self, op: CastOp, from: Type, to: Type) -> Typed<()> {
        use TypeKind::{Float, Int, Ptr};
        let (valid, rule) = match (op, &self[self.scalar_type(from)], &self[self.scalar_type(to)]) {
            (CastOp::BitCast, Ptr(a), Ptr(b)) => {
                ensure(a == b, "bitcast cannot change an address space")?;
                let [from, to] = [from, to].map(|ty| self.lanes(ty).unwrap_or((1, false)));
                return ensure(from == to, "a cast must keep the number of pointers");
            }
            (CastOp::BitCast, ..) => {
                let same_size = self.plain_bits(from).is_some() && self.plain_bits(from) == self.plain_bits(to);
                return ensure(same_size, "bitcast takes pointers, or numbers and vectors of the same size");
            }
            (CastOp::Trunc, a, b) => (matches!((a, b), (Int(a), Int(b)) if a > b), "trunc must narrow an integer"),
            (CastOp::ZExt | CastOp::SExt, a, b) => {
                (matches!((a, b), (Int(a), Int(b)) if a < b), "zext and sext must widen an integer")
            }
            (CastOp::FpTrunc, a, b) => {
                (matches!((a, b), (Float(a), Float(b)) if a.bits() > b.bits()), "fptrunc must narrow a float")
            }
            (CastOp::FpExt, a, b) => {
                (matches!((a, b), (Float(a), Float(b)) if a.bits() < b.bits()), "fpext must widen a float")
            }
            (CastOp::FpToUi | CastOp::FpToSi, a, b) => {
                (matches!((a, b), (Float(_), Int(_))), "the cast must go from a float to an integer")
            }
            (CastOp::UiToFp | CastOp::SiToFp, a, b) => {
                (matches!((a, b), (Int(_), Float(_))), "the cast must go from an integer to a float")
            }
            (CastOp::PtrToInt | CastOp::PtrToAddr, a, b) => {
                (matches!((a, b), (Ptr(_), Int(_))), "the cast must go from a pointer to an integer")
            }
            (CastOp::IntToPtr, a, b) => {
                (matches!((a, b), (Int(_), Ptr(_))), "inttoptr must go from an integer to a pointer")
            }
            (CastOp::AddrSpaceCast, a, b) => {
                (matches!((a, b), (Ptr(a), Ptr(b)) if a != b), "addrspacecast must change a pointer's address space")
            }
        };
        ensure(valid, rule)?;
        ensure(self.lanes(from) == self.lanes(to), "a cast must keep the number of lanes")
    }

    /// The size of a type that is the same on all targets, and whether `vscale` multiplies it.
    fn plain_bits(&self, ty: Type) -> Option<(u64, bool)> {
        let (len, scalable) = self.lanes(ty).unwrap_or((1, false));
        let bits = match self[self.scalar_type(ty)] {
            TypeKind::Int(bits) => bits,
            TypeKind::Float(kind) => kind.bits(),
            TypeKind::X86Amx => 8192,
            // LLVM sizes target types as 0 bits here, and so lets any be cast to any other.
            TypeKind::Target { .. } => 0,
            _ => return None,
        };
        Some((u64::from(len) * u64::from(bits), scalable))
    }

    /// The length of a vector type, and whether it is scalable.
    #[inline]
    pub fn lanes(&self, ty: Type) -> Option<(u32, bool)> {
        if let TypeKind::Vector { len, scalable, .. } = self[ty] { Some((len, scalable)) } else { None }
    }

    /// Whether `ty` is an integer or a vector of them.
    #[inline]
    pub fn is_int_like(&self, ty: Type) -> bool {
        matches!(ty, Type::I1 | Type::I8 | Type::I32 | Type::I64) || self.int_bits(self.scalar_type(ty)).is_some()
    }

    /// Whether `ty` is a floating-point type or a vector of them.
    #[inline]
    pub fn is_float_like(&self, ty: Type) -> bool {
        matches!(self[self.scalar_type(ty)], TypeKind::Float(_))
    }

    /// Whether `ty` may have fast-math flags and `nofpclass`: it is floating-point, or an aggregate of one such type.
    pub fn holds_only_floats(&self, mut ty: Type) -> bool {
        if let TypeKind::Struct(body) = &self[ty] {
            let is_all = |&first: &Type| self.is_float_like(first) && body.fields.iter().all(|&field| field == first);
            return body.fields.first().is_some_and(is_all);
        }
        while let TypeKind::Array { element, .. } = self[ty] {
            ty = element;
        }
        self.is_float_like(ty)
    }

    /// Whether `ty` is a pointer or a vector of them.
    #[inline]
    pub fn is_ptr_like(&self, ty: Type) -> bool {
        ty == Type::PTR || self.is_ptr(self.scalar_type(ty))
    }
}
