//! The attachments whose meaning LLVM fixes.

use super::body::BodyVerifier;
use super::passed::{NodeRule, Rule};
use super::{Checked, Verifier};
use crate::metadata::{Md, MdKind, MdOperand};
use crate::{Align, Constant, EntityRef, Global, Inst, Op, Type, Value, sign_extend};

impl<'m> Verifier<'m> {
    /// The members of an attached node, which must be a tuple.
    fn members(&self, kind: MdKind, md: Md) -> Checked<&'m [MdOperand]> {
        let name = || kind.name(self.module).escape_ascii();
        self.module.metadata.tuple(md).ok_or_else(|| format!("`!{}` must be a tuple", name()).into())
    }

    #[inline]
    fn once(&self, rule: NodeRule, md: Md, check: impl FnOnce() -> Checked) -> Checked {
        self.passed.once_for_node(rule, self.module.metadata.slot(md), check)
    }

    /// The number that an operand is, and its type.
    pub(super) fn number(&self, operand: MdOperand) -> Option<(Type, u128)> {
        if let Constant::Int(ty, number) = *self.module.as_constant(operand.as_value()?)? {
            Some((ty, number))
        } else {
            None
        }
    }

    pub(super) fn global_attachments(&self, global: Global) -> Checked {
        let (module, attachments) = (self.module, &self.module[global].attachments);
        let mut seen = (false, false);
        for (kind, md) in attachments.iter() {
            self.node_id(md)?;
            let is_function = matches!(global, Global::Func(_));
            match kind {
                MdKind::ASSOCIATED => {
                    let [MdOperand::Value(target)] = *self.members(kind, md)? else { continue };
                    let is_valid = self.constant(target);
                    ensure!(is_valid.as_ref().map_or(true, |&ty| module.is_ptr(ty)), "`!associated` takes a pointer");
                    ensure!(
                        is_valid.is_err() || self.strip_casts(target) != global.into(),
                        "a global cannot be `!associated` with itself"
                    );
                }
                MdKind::ABSOLUTE_SYMBOL => {
                    let space = module.address_space(module[global].address_type).unwrap_or(0);
                    self.ranges(kind, md, module.int_type(module.data_layout.pointer_bits(space)))?;
                }
                MdKind::PROF if is_function => {
                    ensure!(!self.is_declaration(global), "a declaration cannot have a `!prof`");
                    ensure!(!std::mem::replace(&mut seen.0, true), "a function can have only one `!prof`");
                    let fits = match *self.members(kind, md)? {
                        [MdOperand::String(name), ..] if &module[name] == b"unknown" => true,
                        [MdOperand::String(name), MdOperand::Value(_), ..] => {
                            matches!(&module[name], b"function_entry_count" | b"synthetic_function_entry_count")
                        }
                        _ => false,
                    };
                    ensure!(fits, "the `!prof` of a function must be an entry count");
                }
                MdKind::KCFI_TYPE if is_function => {
                    ensure!(!std::mem::replace(&mut seen.1, true), "a function can have only one `!kcfi_type`");
                    ensure!(
                        matches!(*self.members(kind, md)?, [id] if matches!(self.number(id), Some((Type::I32, _)))),
                        "`!kcfi_type` takes one i32"
                    );
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Checks `!range` and its like: pairs of bounds of type `ty`, in order, that neither overlap nor touch.
    fn ranges(&self, kind: MdKind, md: Md, ty: Type) -> Checked {
        let (name, bounds) = (kind.name(self.module).escape_ascii(), self.members(kind, md)?);
        ensure!(!bounds.is_empty() && bounds.len() % 2 == 0, "`!{name}` takes one or more pairs of bounds");
        for bound in bounds {
            let constant = bound.as_value().and_then(|value| self.module.as_constant(value));
            let fits = matches!(constant, Some(&(Constant::Int(own, _) | Constant::WideInt(own, _))) if own == ty);
            ensure!(fits, "the bounds of `!{name}` must be integers of the type that it limits");
        }
        let Some(bits @ ..=128) = self.module.int_bits(ty) else { return Ok(()) };
        let bound = |at: usize| self.number(bounds[at]).map_or(0, |(_, number)| sign_extend(number, bits));
        // Two ranges that may wrap are apart if their ends come in turn on the way round from the first one's start.
        let are_apart = |a: usize, b: usize| {
            let distance = |at| crate::truncate(bound(at).wrapping_sub(bound(a)) as u128, bits);
            distance(a + 1) < distance(b) && distance(b) < distance(b + 1)
        };
        for at in (0..bounds.len()).step_by(2) {
            let is_full = kind == MdKind::ABSOLUTE_SYMBOL && bound(at) == -1;
            ensure!(bound(at) != bound(at + 1) || is_full, "a range of `!{name}` cannot be empty");
            let follows = at == 0 || bound(at - 2) < bound(at) && are_apart(at - 2, at) && are_apart(0, at);
            ensure!(follows, "the ranges of `!{name}` must be in order, and neither overlap nor touch");
        }
        Ok(())
    }

    /// Checks a list of alias scopes.
    pub(super) fn scope_list(&self, list: Md) -> Checked {
        let metadata = &self.module.metadata;
        let is_named = |md: Md, name: MdOperand| name == md.into() || name.as_string().is_some();
        let is_domain =
            |md| matches!(metadata.tuple(md), Some(&([name] | [name, MdOperand::String(_)])) if is_named(md, name));
        let is_scope = |md| match metadata.tuple(md) {
            Some(&([name, MdOperand::Node(domain)] | [name, MdOperand::Node(domain), MdOperand::String(_)])) => {
                is_named(md, name) && is_domain(domain)
            }
            _ => false,
        };
        self.once(NodeRule::Scopes, list, || {
            let fits = metadata
                .tuple(list)
                .is_some_and(|scopes| scopes.iter().all(|scope| scope.as_node().is_some_and(is_scope)));
            ensure!(fits, "a list of scopes must hold scopes, each with a domain");
            Ok(())
        })
    }

    fn access_groups(&self, md: Md) -> Checked {
        let metadata = &self.module.metadata;
        let is_group = |md| metadata.node(md).distinct && metadata.tuple(md) == Some(&[]);
        self.once(NodeRule::AccessGroups, md, || {
            let is_list = || {
                metadata
                    .tuple(md)
                    .is_some_and(|groups| groups.iter().all(|group| group.as_node().is_some_and(is_group)))
            };
            ensure!(is_group(md) || is_list(), "`!llvm.access.group` takes a distinct empty node, or a list of them");
            Ok(())
        })
    }

    fn access_tag(&self, md: Md) -> Checked {
        let tag = self.members(MdKind::TBAA, md)?;
        // LLVM's reader makes a tag of a bare type.
        let [MdOperand::Node(_), access, offset, ref rest @ ..] = *tag else { return Ok(()) };
        let access = access
            .as_node()
            .and_then(|access| self.module.metadata.tuple(access))
            .ok_or("a `!tbaa` tag needs an access type")?;
        let has_size = matches!(access, [MdOperand::Node(_), _, _, ..]);
        let fits = rest.len().checked_sub(has_size.into()).is_some_and(|flags| flags <= 1);
        ensure!(
            fits && rest.iter().chain([&offset]).all(|&number| self.number(number).is_some()),
            "a `!tbaa` tag takes two types, an offset and perhaps a flag"
        );
        Ok(())
    }

    fn call_stack(&self, md: Md) -> Checked {
        self.once(NodeRule::CallStack, md, || {
            let ids = self.module.metadata.tuple(md).unwrap_or_default();
            let fits = !ids.is_empty() && ids.iter().all(|&id| self.number(id).is_some());
            ensure!(fits, "a call stack is one or more integers");
            Ok(())
        })
    }

    fn allocation_contexts(&self, md: Md) -> Checked {
        const SHAPE: &str = "`!memprof` takes nodes that each start with a call stack and a string";
        let contexts = self.members(MdKind::MEMPROF, md)?;
        ensure!(!contexts.is_empty(), "{SHAPE}");
        contexts.iter().try_for_each(|context| match context.as_node().and_then(|md| self.module.metadata.tuple(md)) {
            Some(&[MdOperand::Node(stack), MdOperand::String(_), ref sizes @ ..])
                if sizes.iter().all(|size| size.as_node().is_some()) =>
            {
                self.call_stack(stack)
            }
            _ => Err(SHAPE.into()),
        })
    }
}

impl BodyVerifier<'_, '_> {
    /// Checks one attachment of an instruction that has passed.
    pub(super) fn attachment(&self, inst: Inst, kind: MdKind, md: Md) -> Checked {
        let (verifier, module) = (self.verifier, self.module);
        let (op, ty, name) = (&self.body[inst].op, self.body[inst].ty, || kind.name(module).escape_ascii());
        let (is_load, is_call) = (matches!(op, Op::Load(_)), op.call().is_some());
        let touches_memory =
            || is_load || is_call || matches!(op, Op::Store(_) | Op::AtomicRmw(..) | Op::CmpXchg(..) | Op::VaArg);
        let applies = match kind {
            MdKind::TBAA | MdKind::NOALIAS_ADDRSPACE => touches_memory(),
            MdKind::RANGE => (is_load || is_call) && module.is_int_like(ty),
            MdKind::NONNULL | MdKind::ALIGN => is_load && module.is_ptr(ty),
            MdKind::DEREFERENCEABLE | MdKind::DEREFERENCEABLE_OR_NULL => {
                module.is_ptr(ty) && (is_load || *op == Op::Cast(crate::CastOp::IntToPtr))
            }
            MdKind::INVARIANT_GROUP => is_load || matches!(op, Op::Store(_)),
            MdKind::FPMATH => verifier.module.holds_only_floats(ty),
            MdKind::MEMPROF | MdKind::CALLSITE => is_call,
            MdKind::CAPTURES => matches!(op, Op::Store(_)) && module.is_ptr(self.scratch.types[0]),
            _ => true,
        };
        ensure!(applies, "`!{}` does not apply to this instruction", name());
        let only_i64 = || {
            Ok::<_, super::Fault>(match *verifier.members(kind, md)? {
                [only] => verifier.number(only).filter(|&(ty, _)| ty == Type::I64).map(|(_, number)| number as u64),
                _ => None,
            })
        };
        let (fits, wanted) = match kind {
            MdKind::TBAA => return verifier.once(NodeRule::AccessTag, md, || verifier.access_tag(md)),
            MdKind::ALIAS_SCOPE | MdKind::NOALIAS => return verifier.scope_list(md),
            MdKind::ACCESS_GROUP => return verifier.access_groups(md),
            MdKind::PROF => return self.profile(inst, verifier.members(kind, md)?),
            MdKind::RANGE | MdKind::NOALIAS_ADDRSPACE => {
                let ty = if kind == MdKind::RANGE { module.scalar_type(ty) } else { Type::I32 };
                return verifier.passed.once(Rule::Ranges, [md.index(), ty.index()], || verifier.ranges(kind, md, ty));
            }
            MdKind::NONNULL => (verifier.members(kind, md)?.is_empty(), "an empty node"),
            MdKind::ALIGN => (only_i64()?.and_then(Align::new).is_some(), "one i64, a power of two up to 2^32"),
            MdKind::DEREFERENCEABLE | MdKind::DEREFERENCEABLE_OR_NULL => (only_i64()?.is_some(), "one i64"),
            MdKind::FPMATH => {
                let accuracy = if let [MdOperand::Value(only)] = *verifier.members(kind, md)? {
                    module.as_constant(only)
                } else {
                    None
                };
                let is_positive =
                    |bits: u128| f32::from_bits(bits as u32).is_finite() && f32::from_bits(bits as u32) > 0.0;
                (
                    matches!(accuracy, Some(&Constant::Float(Type::FLOAT, bits)) if is_positive(bits)),
                    "one positive float",
                )
            }
            MdKind::CALLSITE => return verifier.call_stack(md),
            MdKind::MEMPROF => return verifier.once(NodeRule::Contexts, md, || verifier.allocation_contexts(md)),
            _ => return Ok(()),
        };
        ensure!(fits, "`!{}` takes {wanted}", name());
        Ok(())
    }

    fn profile(&self, inst: Inst, members: &[MdOperand]) -> Checked {
        let (module, op) = (self.module, &self.body[inst].op);
        let [MdOperand::String(name), ref weights @ ..] = *members else {
            return Err("a `!prof` starts with its name".into());
        };
        if &module[name] != b"branch_weights" {
            return Ok(());
        }
        let has_origin = matches!(weights.first(), Some(MdOperand::String(_)));
        let weights = &weights[has_origin.into()..];
        let labels = || self.body.operands(inst).iter().filter_map(|&operand| Value::as_block(operand)).count();
        let fits = match op {
            Op::Invoke(_) => (1..=2).contains(&weights.len()),
            Op::Call(_) => weights.len() == 1,
            Op::Select => weights.len() == 2,
            Op::Br | Op::CondBr | Op::Switch | Op::IndirectBr | Op::CallBr(_) => weights.len() == labels(),
            _ => return Err("branch weights do not apply to this instruction".into()),
        };
        ensure!(
            fits && weights.iter().all(|&weight| self.verifier.number(weight).is_some()),
            "branch weights are one integer for each outcome"
        );
        Ok(())
    }
}
