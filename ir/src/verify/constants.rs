//! Constants, and the addresses of globals.

use super::types::Traits;
use super::{Checked, Verifier, fault};
use crate::{BinaryOp, CastOp, Const, ConstExpr, Constant, EntityRef, Global, Op, Type, TypeKind, Value};

/// The verdict on one constant. The pool also holds ones that nothing uses, so only a use reports it.
#[derive(Clone, Copy)]
pub(super) enum ConstFacts {
    Valid(Type),
    /// It breaks a rule because this constant does: itself, or a part of it.
    Broken(Const),
}

impl Verifier<'_> {
    /// Judges every constant of the pool. The parts of a constant were interned before it.
    pub(super) fn judge_constants(&mut self) {
        let count = self.module.constant_count();
        self.constants.reserve_exact(count);
        for id in (0..count as u32).map(Const) {
            let constant = &self.module[id];
            let broken_part = constant.parts().find_map(|part| match part {
                Value::Const(part) => {
                    self.constants.get(part.index()).filter(|facts| matches!(facts, ConstFacts::Broken(_)))
                }
                _ => None,
            });
            let judge =
                || if self.judge(constant).is_ok() { ConstFacts::Valid(constant.ty()) } else { ConstFacts::Broken(id) };
            self.constants.push(broken_part.copied().unwrap_or_else(judge));
        }
    }

    /// The type of a constant or a global's address, if it may be used.
    #[inline]
    pub(super) fn constant(&self, value: Value) -> Checked<Type> {
        match value {
            Value::Const(id) => match self.constants.get(id.index()) {
                Some(&ConstFacts::Valid(ty)) => Ok(ty),
                other => Err(self.explain(other)),
            },
            Value::Global(global) => {
                let ty = self.global(global)?;
                match global {
                    Global::Func(func) => {
                        ensure!(self.intrinsic(func).is_none(), "an intrinsic can only be called");
                    }
                    _ => ensure!(!self.reserved.contains(&global), "`{}` cannot be used", self.name(global)),
                }
                Ok(ty)
            }
            _ => Err(fault(format_args!("a value of a function stands where a constant must"))),
        }
    }

    #[cold]
    fn explain(&self, facts: Option<&ConstFacts>) -> super::Fault {
        let culprit = if let Some(&ConstFacts::Broken(culprit)) = facts { Some(culprit) } else { None };
        let own = culprit.and_then(|culprit| self.judge(&self.module[culprit]).err());
        own.unwrap_or_else(|| "a constant belongs to another module".into())
    }

    /// The type of a global's address, if it is part of the module.
    #[inline]
    pub(super) fn global(&self, global: Global) -> Checked<Type> {
        let known = match global {
            Global::Func(func) => self.func_addresses.get(func.index()),
            Global::Var(var) => self.var_addresses.get(var.index()),
            Global::Alias(_) => None,
        };
        known.copied().flatten().map_or_else(|| self.look_up_global(global), Ok)
    }

    #[cold]
    fn look_up_global(&self, global: Global) -> Checked<Type> {
        ensure!(self.has_global(global), "a global belongs to another module");
        let header = &self.module[global];
        ensure!(!header.removed, "`{}` was removed but is still in use", self.name(global));
        Ok(header.address_type)
    }

    /// Whether the id is in range. The global may have been removed.
    #[inline]
    pub(super) fn has_global(&self, global: Global) -> bool {
        match global {
            Global::Func(func) => self.module.functions.is_valid(func),
            Global::Var(var) => self.module.variables.is_valid(var),
            Global::Alias(alias) => self.module.aliases.is_valid(alias),
        }
    }

    fn name(&self, global: Global) -> String {
        format!("@{}", self.symbol(self.module[global].name).unwrap_or_default().escape_ascii())
    }

    fn judge(&self, constant: &Constant) -> Checked {
        let (module, ty) = (self.module, constant.ty());
        let traits = self.ty(ty)?;
        let kind = &module[ty];
        let fits = match *constant {
            Constant::Int(_, value) => {
                matches!(*kind, TypeKind::Int(bits @ ..=128) if crate::truncate(value, bits) == value)
            }
            Constant::WideInt(..) => matches!(kind, TypeKind::Int(129..)),
            Constant::Float(..) => matches!(kind, TypeKind::Float(_)),
            Constant::Null(_) => matches!(kind, TypeKind::Ptr(_) | TypeKind::Token),
            Constant::Zero(_) => {
                traits.contains(Traits::VALUE)
                    && !matches!(kind, TypeKind::Int(_) | TypeKind::Float(_) | TypeKind::Ptr(_))
            }
            Constant::Undef(_) | Constant::Poison(_) => traits.contains(Traits::VALUE),
            Constant::Bytes(_, ref bytes) => *kind == TypeKind::Array { len: bytes.len() as u64, element: Type::I8 },
            Constant::Splat(_, lane) => module.lanes(ty).is_some() && self.constant(lane)? == module.scalar_type(ty),
            Constant::Aggregate(_, ref members) => self.members_fit(ty, members)?,
            Constant::Expr(ref expr) => self.expression(expr)? == ty,
            Constant::BlockAddress(_, func, block) => {
                self.global(func.into())?;
                let body = module[func].body.as_ref().filter(|body| body.has_block(block));
                let body = body.ok_or("a blockaddress names a block that is not in its function")?;
                ensure!(body.entry() != block, "a blockaddress cannot name the entry block");
                module.is_ptr(ty)
            }
            Constant::DsoLocalEquivalent(_, global) | Constant::NoCfi(_, global) => self.global(global)? == ty,
            Constant::PtrAuth(_, ref operands) => self.signed_pointer(operands)? == ty,
            Constant::Asm(_) => return Err("inline assembly can only be called".into()),
        };
        ensure!(fits, "a constant does not fit its type");
        Ok(())
    }

    fn members_fit(&self, ty: Type, members: &[Value]) -> Checked<bool> {
        let (len, types) = match &self.module[ty] {
            TypeKind::Array { len, element } => (*len, std::slice::from_ref(element)),
            TypeKind::Vector { len, scalable: false, element } => (u64::from(*len), std::slice::from_ref(element)),
            _ => match self.module.struct_body(ty) {
                Some(body) => (body.fields.len() as u64, &body.fields[..]),
                None => return Ok(false),
            },
        };
        for (&member, &wanted) in members.iter().zip(types.iter().cycle()) {
            ensure!(self.constant(member)? == wanted, "a member of a constant has the wrong type");
        }
        Ok(members.len() as u64 == len)
    }

    fn expression(&self, expr: &ConstExpr) -> Checked<Type> {
        use CastOp::*;
        let types = expr.operands.iter().map(|&operand| self.constant(operand));
        let types = types.collect::<Checked<smallvec::SmallVec<[Type; 4]>>>()?;
        match (expr.op, &types[..]) {
            (Op::Cast(op @ (Trunc | PtrToInt | PtrToAddr | IntToPtr | BitCast | AddrSpaceCast)), &[from]) => {
                self.cast(op, from, expr.ty)?;
            }
            (Op::Gep(source), _) => {
                ensure!(self.is_sized(source)? || types.len() == 1, "a getelementptr needs a sized type");
            }
            (Op::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Xor), _)
            | (Op::ExtractElement | Op::InsertElement | Op::ShuffleVector, _) => {}
            (op, _) => return Err(fault(format_args!("this `{}` cannot be a constant expression", op.keyword()))),
        }
        Ok(self.module.infer_type(&expr.op, &expr.operands, |index| types[index])?.unwrap_or(expr.ty))
    }

    /// Checks a cast between well-formed types.
    pub(super) fn cast(&self, op: CastOp, from: Type, to: Type) -> Checked {
        let module = self.module;
        module.check_cast(op, from, to)?;
        if op == CastOp::PtrToAddr {
            let width =
                module.address_space(module.scalar_type(from)).map(|space| module.data_layout.index_bits(space));
            ensure!(module.int_bits(module.scalar_type(to)) == width, "ptrtoaddr must give the width of an address");
        }
        Ok(())
    }

    fn signed_pointer(&self, operands: &[Value]) -> Checked<Type> {
        ensure!((2..=5).contains(&operands.len()), "ptrauth takes from two to five operands");
        for (&operand, wanted) in operands.iter().zip([None, Some(Type::I32), Some(Type::I64), None, None]) {
            let ty = self.constant(operand)?;
            let fits = match wanted {
                Some(wanted) => ty == wanted && self.module.as_unsigned(operand).is_some(),
                None => self.module.is_ptr(ty),
            };
            ensure!(fits, "ptrauth takes a pointer, an i32 key, an i64 discriminator and then pointers");
        }
        self.constant(operands[0])
    }
}
