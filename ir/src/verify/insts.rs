//! The types and modifiers of each kind of instruction.

use super::Checked;
use super::body::BodyVerifier;
use super::types::Traits;
use crate::{Access, BinaryOp, CastOp, Flags, Inst, Op, Ordering, RmwOp, Symbol, Type};

impl BodyVerifier<'_, '_> {
    /// Checks an instruction whose operands have passed.
    #[inline]
    pub(super) fn instruction(&mut self, inst: Inst) -> Checked {
        let (verifier, module, body) = (self.verifier, self.module, self.body);
        let (op, ty, flags) = (&body[inst].op, body[inst].ty, body[inst].flags);
        let traits = verifier.ty(ty)?;
        ensure!(flags.is_empty() || allowed_flags(op).contains(flags), "a `{}` cannot have these flags", op.keyword());
        if op.is_terminator() {
            self.terminator(inst)?;
        }
        match (op, &self.scratch.types[..]) {
            (Op::Call(call) | Op::Invoke(call) | Op::CallBr(call), _) => return self.call(inst, call),
            (Op::Phi, _) => return self.phi(inst),
            (Op::Load(access), &[address]) => {
                ensure!(module.is_ptr(address), "the address of a `load` must be a pointer");
                ensure!(traits.contains(Traits::SIZED), "a `load` needs a sized type");
                return self.access(access, ty, Ordering::Release);
            }
            (Op::Store(access), &[value, address]) => {
                ensure!(module.is_ptr(address), "the address of a `store` must be a pointer");
                ensure!(verifier.is_sized(value)?, "a `store` needs a sized type");
                self.access(access, value, Ordering::Acquire)?;
            }
            (&Op::Gep(source), _) => {
                let traits = verifier.ty(source)?;
                ensure!(traits.contains(Traits::SIZED), "a getelementptr needs a sized type");
                let is_tuple = traits.contains(Traits::SCALABLE) && module.struct_body(source).is_some();
                ensure!(!is_tuple, "a getelementptr cannot index a struct of scalable vectors");
            }
            (&Op::Cast(op), &[from]) => return verifier.cast(op, from, ty),
            (&Op::Alloca { ty: held, .. }, &[count]) => return self.alloca(inst, held, count),
            (Op::VaArg | Op::Freeze | Op::Select, _) => self.value_type(ty)?,
            (&Op::Fence { ordering, scope }, _) => {
                verifier.symbol(scope)?;
                ensure!(ordering > Ordering::Monotonic, "a `fence` cannot be `{ordering}`");
            }
            (Op::CmpXchg(access, failure), &[_, expected, _]) => {
                self.update(access, expected)?;
                let allowed = matches!(failure, Ordering::Monotonic | Ordering::Acquire | Ordering::SeqCst);
                ensure!(allowed, "a `cmpxchg` that fails cannot be `{failure}`");
            }
            (&Op::AtomicRmw(ref access, op), &[_, value]) => {
                ensure!(self.can_update(op, value), "`atomicrmw {op}` cannot take a value of this type");
                self.update(access, value)?;
            }
            (&(Op::ExtractValue(path) | Op::InsertValue(path)), _) => {
                ensure!(path.index() < module.pool.indices.len(), "a list of indices belongs to another module");
            }
            (Op::Resume | Op::CatchRet | Op::CleanupRet, _) => self.exception_op(inst)?,
            _ if op.is_eh_pad() => self.exception_op(inst)?,
            _ => {}
        }
        let types = &self.scratch.types[..];
        let inferred = module.infer_type(op, body.operands(inst), |index| types[index])?;
        ensure!(
            inferred.is_none_or(|inferred| inferred == ty),
            "the instruction does not have the type that its operands give"
        );
        Ok(())
    }

    fn alloca(&self, inst: Inst, held: Type, count: Type) -> Checked {
        const AMDGPU_PRIVATE: u32 = 5;
        let (module, traits) = (self.module, self.verifier.ty(held)?);
        ensure!(traits.contains(Traits::SIZED), "an `alloca` needs a sized type");
        ensure!(!traits.contains(Traits::NOT_LOCAL), "an `alloca` cannot hold this target type");
        ensure!(module.int_bits(count).is_some(), "the count of an `alloca` must be an integer");
        let space = module.address_space(self.body[inst].ty).ok_or("an `alloca` gives a pointer")?;
        let is_amdgpu = module.triple.starts_with("amdgcn") || module.triple.starts_with("r600");
        ensure!(!is_amdgpu || space == AMDGPU_PRIVATE, "an `alloca` on AMDGPU must be in address space 5");
        if self.body[inst].flags.contains(Flags::SWIFTERROR) {
            let is_single = module.as_unsigned(self.body.operands(inst)[0]) == Some(1);
            ensure!(module.is_ptr(held) && is_single, "a `swifterror` slot holds one pointer");
        }
        Ok(())
    }

    /// Checks the ordering of a load or a store, which can have neither `forbidden` nor `acq_rel`.
    #[inline]
    fn access(&self, access: &Access, ty: Type, forbidden: Ordering) -> Checked {
        let Some(ordering) = access.ordering else {
            ensure!(access.scope == Symbol::EMPTY, "only an atomic access can have a `syncscope`");
            return Ok(());
        };
        ensure!(ordering != forbidden && ordering != Ordering::AcqRel, "this access cannot be `{ordering}`");
        self.atomic(access, ty)
    }

    fn update(&self, access: &Access, ty: Type) -> Checked {
        ensure!(access.ordering > Some(Ordering::Unordered), "an atomic update must be `monotonic` or stronger");
        self.atomic(access, ty)
    }

    fn atomic(&self, access: &Access, ty: Type) -> Checked {
        let module = self.module;
        self.verifier.symbol(access.scope)?;
        let is_plain = module.is_int_like(ty) || module.is_ptr_like(ty) || module.is_float_like(ty);
        ensure!(is_plain, "an atomic access takes integers, floats or pointers");
        let bits = module.data_layout.size_in_bits(module, ty).unwrap_or(0);
        ensure!(bits >= 8 && bits.is_power_of_two(), "the size of an atomic access must be a power of two in bytes");
        Ok(())
    }

    fn can_update(&self, op: RmwOp, ty: Type) -> bool {
        use RmwOp::*;
        match op {
            Xchg => self.module.lanes(ty).is_none(),
            FAdd | FSub | FMax | FMin | FMaximum | FMinimum => self.module.is_float_like(ty),
            _ => self.module.int_bits(ty).is_some(),
        }
    }
}

#[inline]
fn allowed_flags(op: &Op) -> Flags {
    use BinaryOp::*;
    match op {
        Op::Binary(Add | Sub | Mul | Shl) | Op::Cast(CastOp::Trunc) => Flags::NUW | Flags::NSW,
        Op::Binary(UDiv | SDiv | LShr | AShr) => Flags::EXACT,
        Op::Binary(Or) => Flags::DISJOINT,
        Op::Cast(CastOp::ZExt | CastOp::UiToFp) => Flags::NNEG,
        Op::ICmp(_) => Flags::SAMESIGN,
        Op::Gep(_) => Flags::INBOUNDS | Flags::NUSW | Flags::NUW,
        Op::Binary(FAdd | FSub | FMul | FDiv | FRem) | Op::Cast(CastOp::FpTrunc | CastOp::FpExt) => Flags::FAST,
        Op::FNeg | Op::FCmp(_) | Op::Phi | Op::Select | Op::Call(_) => Flags::FAST,
        Op::Load(_) | Op::Store(_) | Op::AtomicRmw(..) => Flags::VOLATILE,
        Op::CmpXchg(..) => Flags::VOLATILE | Flags::WEAK,
        Op::Alloca { .. } => Flags::INALLOCA | Flags::SWIFTERROR,
        _ => Flags::empty(),
    }
}
